// Package determinism is the analyzer of backstep-vet. It reads each package into
// a graph of what its functions use, and walks that from every game's Step. It
// knows nothing of Backstep's own game.
package determinism

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Analyzer reports each hazard that a Step can reach.
var Analyzer = &analysis.Analyzer{
	Name: "determinism",
	Doc: `report what could make a rollback game's Step differ between machines

It follows each method Step(state, inputs, frame, rollback.Pass) through calls and
across packages, and reports floats, the order of a map, clocks, chance, the
system, goroutines and package variables that can change.

//determinism:check above a function, or above a file's package clause, checks
that function or that whole package too. //determinism:ok REASON excuses its own
line, or the function or the line below it.`,
	Run:       run,
	FactTypes: []analysis.Fact{new(known)},
}

const rollbackPath = "github.com/backstep-game/backstep/rollback"

func run(pass *analysis.Pass) (any, error) {
	// The standard library is judged by a table instead: it is full of caches and
	// assembly that change no result.
	if isStandard(pass) {
		return nil, nil
	}
	// A test may well have a game that is broken on purpose.
	files := slices.DeleteFunc(slices.Clone(pass.Files), func(file *ast.File) bool {
		return strings.HasSuffix(pass.Fset.File(file.Pos()).Name(), "_test.go")
	})
	all := imported(pass)
	marks := readDirectives(pass, files)
	own := read(pass, files, marks, all)
	all.Packages = append(all.Packages, own)
	pass.ExportPackageFact(all)

	if starts := findStarts(pass, files, marks); len(starts) > 0 {
		report(pass, newGraph(all), starts)
	}
	return nil, nil
}

func isStandard(pass *analysis.Pass) bool {
	inModule := pass.Module != nil && pass.Module.Path != "" && pass.Module.Path != "std"
	return !inModule && !strings.Contains(rootOf(pass.Pkg.Path()), ".") && pass.Pkg.Path() != "command-line-arguments"
}

func rootOf(path string) string {
	root, _, _ := strings.Cut(path, "/")
	return root
}

// findStarts returns the functions that must be deterministic, Steps first.
func findStarts(pass *analysis.Pass, files []*ast.File, marks directives) []string {
	var steps, marked []string
	for _, file := range files {
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}
			switch object := pass.TypesInfo.Defs[function.Name].(*types.Func); {
			case isStep(object):
				steps = append(steps, keyOf(object))
			case marks.checksPackage || has(function.Doc, check):
				marked = append(marked, keyOf(object))
			}
		}
	}
	return append(steps, marked...)
}

// isStep reports whether the function is the Step of a rollback.Game.
func isStep(function *types.Func) bool {
	signature := function.Signature()
	if function.Name() != "Step" || signature.Recv() == nil || signature.Params().Len() != 4 {
		return false
	}
	return types.Unalias(signature.Params().At(3).Type()).String() == rollbackPath+".Pass"
}

// report tells of each hazard in this package where it is. An analyzer cannot
// point into another package, so hazards there are told of at the call that leaves
// this one: the nearest in full, and the rest as a count.
func report(pass *analysis.Pass, g *graph, starts []string) {
	type finding struct {
		message string
		more    int
	}
	findings := map[token.Pos]*finding{}
	for at := range g.walk(starts) {
		for _, h := range at.Hazards {
			pos, what := h.pos, h.What
			if h.pkg != pass.Pkg {
				pos, what = at.lastUseIn(pass.Pkg), h.What+" at "+h.Where
			}
			if findings[pos] == nil {
				findings[pos] = &finding{message: fmt.Sprintf("%s: %s (%s)", what, h.Why, at.path())}
			} else if h.pkg != pass.Pkg {
				findings[pos].more++
			}
		}
	}
	for _, pos := range slices.Sorted(maps.Keys(findings)) {
		if f := findings[pos]; f.more > 0 {
			pass.Reportf(pos, "%s, and %d more beyond this call", f.message, f.more)
		} else {
			pass.Reportf(pos, "%s", f.message)
		}
	}
}
