package sim_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestStateIsPlainFixedSizeData(t *testing.T) {
	sized := []reflect.Kind{reflect.Int8, reflect.Int16, reflect.Int32, reflect.Uint8, reflect.Uint16, reflect.Uint32}
	leaves("State", reflect.ValueOf(sim.State{}), func(path string, leaf reflect.Value) {
		if !slices.Contains(sized, leaf.Kind()) {
			t.Fatalf("%s is a %v", path, leaf.Kind())
		}
	})
	// A slice would be visited by its elements, of which the zero State has none.
	if !reflect.TypeFor[sim.State]().Comparable() {
		t.Error("State holds a slice or a map")
	}
}

// impurities lists what in a file could make two machines step differently.
func impurities(t *testing.T, name, source string) (found []string) {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, decl := range file.Decls {
		if d, ok := decl.(*ast.GenDecl); ok && d.Tok == token.VAR {
			found = append(found, "a package variable")
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ImportSpec:
			root, _, _ := strings.Cut(strings.Trim(n.Path.Value, `"`), "/")
			if slices.Contains([]string{"time", "os", "sync", "unsafe", "runtime", "maps"}, root) || strings.Contains(n.Path.Value, "rand") {
				found = append(found, "an import of "+n.Path.Value)
			}
		case *ast.SelectorExpr:
			if pkg, ok := n.X.(*ast.Ident); ok && pkg.Name == "math" && !strings.Contains(strings.ToLower(n.Sel.Name), "int") {
				found = append(found, "a float")
			}
		case *ast.Ident:
			if strings.HasPrefix(n.Name, "float") {
				found = append(found, "a float")
			}
		case *ast.BasicLit:
			if n.Kind == token.FLOAT {
				found = append(found, "a float")
			}
		case *ast.MapType:
			found = append(found, "a map")
		case *ast.GoStmt, *ast.ChanType:
			found = append(found, "a goroutine")
		}
		return true
	})
	return found
}

func TestTheRulesCodeIsPure(t *testing.T) {
	bad := `package p; import "time"; var x float64; func f(m map[int]int) { go f(m); _ = math.Sqrt(0.5) }`
	is(t, "impurities found in a file that has each", len(impurities(t, "bad.go", bad)), 7)

	for _, dir := range []string{".", "../../../fixed", "../geom", "../spatial"} {
		names, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		if len(names) == 0 {
			t.Errorf("%s has no source", dir)
		}
		for _, name := range names {
			source, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			if found := impurities(t, name, string(source)); len(found) > 0 && !strings.HasSuffix(name, "_test.go") {
				t.Errorf("%s has %v", name, found)
			}
		}
	}
}
