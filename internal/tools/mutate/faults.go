package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const switchVariable = "BACKSTEP_FAULT"

// subjects has, by package, the files to change, or nil for all.
var subjects = map[string][]string{
	"./rollback":          nil,
	"./internal/game/sim": {"state.go", "walk.go", "walker.go", "codec.go"},
}

// fault is one small change.
type fault struct {
	number   int
	at       token.Position
	end      int // offset
	was, now string
	// switched is the code that does either, with # for "this fault is on".
	switched string
}

func (f *fault) String() string {
	brief := func(code string) string { return fmt.Sprintf("%.160s", strings.Join(strings.Fields(code), " ")) }
	return fmt.Sprintf("%s:%d: %s  =>  %s", filepath.Base(f.at.Filename), f.at.Line, brief(f.was), brief(f.now))
}

func (f *fault) overlaps(other *fault) bool {
	return f.at.Filename == other.at.Filename && f.at.Offset < other.end && other.at.Offset < f.end
}

// pickFaults picks at random from all that there could be, so that none is inside another.
func pickFaults(count int, seed uint64) (picked []*fault, err error) {
	var all []*fault
	for _, path := range slices.Sorted(maps.Keys(subjects)) {
		loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, path)
		if err != nil {
			return nil, err
		}
		for _, file := range loaded[0].Syntax {
			name := loaded[0].Fset.File(file.Pos()).Name()
			if wanted := subjects[path]; wanted != nil && !slices.Contains(wanted, filepath.Base(name)) {
				continue
			}
			source, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			f := finder{pkg: loaded[0], source: source}
			ast.Inspect(file, f.visit)
			all = append(all, f.found...)
		}
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for _, f := range all {
		if len(picked) < count && !slices.ContainsFunc(picked, f.overlaps) {
			picked = append(picked, f)
			f.number = len(picked)
		}
	}
	return picked, nil
}

type finder struct {
	pkg    *packages.Package
	source []byte
	found  []*fault
}

func (f *finder) text(node ast.Node) string {
	return string(f.source[f.pkg.Fset.Position(node.Pos()).Offset:f.pkg.Fset.Position(node.End()).Offset])
}

func (f *finder) add(node ast.Node, now, switched string) {
	at := f.pkg.Fset.Position(node.Pos())
	f.found = append(f.found, &fault{at: at, end: at.Offset + len(f.text(node)), was: f.text(node), now: now, switched: switched})
}

var swaps = map[token.Token]token.Token{
	token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR, token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LAND: token.LOR, token.LOR: token.LAND, token.ADD: token.SUB, token.SUB: token.ADD,
}

func (f *finder) visit(node ast.Node) bool {
	if expr, ok := node.(ast.Expr); ok && f.pkg.TypesInfo.Types[expr].Value != nil {
		return false // A constant must stay one.
	}
	switch node := node.(type) {
	case *ast.BinaryExpr:
		f.swapOperator(node)
	case *ast.CallExpr:
		if name := f.text(node.Fun); (name == "min" || name == "max") && len(node.Args) == 2 {
			other, args := map[string]string{"min": "max", "max": "min"}[name], f.text(node.Args[0])+", "+f.text(node.Args[1])
			f.add(node, other+"("+args+")", fmt.Sprintf("leastOrMost(# == %t, %s)", name == "min", args))
		}
	case *ast.BlockStmt:
		f.dropStatements(node.List)
	case *ast.CaseClause:
		f.dropStatements(node.Body)
	}
	return true
}

func (f *finder) swapOperator(e *ast.BinaryExpr) {
	other, swappable := swaps[e.Op]
	kind, basic := f.pkg.TypesInfo.TypeOf(e).Underlying().(*types.Basic)
	now := fmt.Sprintf("(%s) %v (%s)", f.text(e.X), other, f.text(e.Y))
	switch shown := fmt.Sprint(f.text(e.X), " ", other, " ", f.text(e.Y)); {
	case !swappable || !basic:
	case kind.Info()&types.IsBoolean != 0:
		f.add(e, shown, fmt.Sprintf("(# && (%s) || !# && (%s))", now, f.text(e)))
	case kind.Info()&types.IsInteger != 0:
		f.add(e, shown, fmt.Sprintf("sumOrDifference(# == %t, %s, %s)", e.Op == token.ADD, f.text(e.X), f.text(e.Y)))
	}
}

func (f *finder) dropStatements(list []ast.Stmt) {
	for _, statement := range list {
		switch s := statement.(type) {
		case *ast.AssignStmt:
			if s.Tok == token.DEFINE {
				continue
			}
		case *ast.ExprStmt, *ast.IncDecStmt:
		default:
			continue
		}
		if !strings.HasPrefix(f.text(statement), "panic(") {
			f.add(statement, "nothing", "if !# { "+f.text(statement)+" }")
		}
	}
}

const switchboard = `package %s

import (
	"cmp"
	"os"
	"strconv"
)

var faultOn, _ = strconv.Atoi(os.Getenv(%q))

func leastOrMost[T cmp.Ordered](most bool, a, b T) T {
	if most {
		return max(a, b)
	}
	return min(a, b)
}

func sumOrDifference[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64](difference bool, a, b T) T {
	if difference {
		return a - b
	}
	return a + b
}
`

// writeOverlay writes the changed files, and returns the list of them for go build.
func writeOverlay(scratch string, faults []*fault) (string, error) {
	changed := map[string][]byte{}
	lastFirst := slices.SortedFunc(slices.Values(faults), func(a, b *fault) int { return b.at.Offset - a.at.Offset })
	for _, f := range lastFirst {
		name, dir := f.at.Filename, filepath.Dir(f.at.Filename)
		if changed[name] == nil {
			source, err := os.ReadFile(name)
			if err != nil {
				return "", err
			}
			changed[name], changed[filepath.Join(dir, "switchboard.go")] = source, fmt.Appendf(nil, switchboard, filepath.Base(dir), switchVariable)
		}
		code := strings.ReplaceAll(f.switched, "#", fmt.Sprintf("(faultOn == %d)", f.number))
		changed[name] = slices.Replace(changed[name], f.at.Offset, f.end, []byte(code)...)
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for name, source := range changed {
		overlay.Replace[name] = filepath.Join(scratch, fmt.Sprint(len(overlay.Replace), ".go"))
		if err := os.WriteFile(overlay.Replace[name], source, 0o600); err != nil {
			return "", err
		}
	}
	list, err := json.Marshal(overlay)
	if err != nil {
		return "", err
	}
	name := filepath.Join(scratch, "overlay.json")
	return name, os.WriteFile(name, list, 0o600)
}
