package determinism

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// Why each kind of hazard matters, and what to do instead.
const (
	whyFloat     = "processors round floats differently; use fixed.Num"
	whyMap       = "a map's order is random; use a slice, or sort the keys"
	whyClock     = "no two machines agree on the time; count frames"
	whyChance    = "it differs on every run; keep a fixed.Rand in the state"
	whySystem    = "it depends on the machine; put what it gives in the inputs or the first state"
	whyScheduler = "goroutines run in no fixed order; do the work in the step itself"
	whyShared    = "other goroutines change what it guards; read only the state and the inputs"
	whyVariable  = "a rollback does not restore it; move it into the state, or make it a constant or a private table"
)

// construct returns the hazard in a piece of syntax itself, if it has one.
func construct(info *types.Info, syntax ast.Node) (what, why string) {
	switch syntax := syntax.(type) {
	case *ast.GoStmt:
		return "starts a goroutine", whyScheduler
	case *ast.SelectStmt, *ast.SendStmt:
		return "uses a channel", whyScheduler
	case *ast.UnaryExpr:
		if syntax.Op == token.ARROW {
			return "uses a channel", whyScheduler
		}
	case *ast.RangeStmt:
		if over := info.TypeOf(syntax.X); mayBe[*types.Chan](over) {
			return "uses a channel", whyScheduler
		} else if mayBe[*types.Map](over) && syntax.Key != nil {
			return "ranges over a map", whyMap
		}
	}
	// The compiler works out a constant exactly, and alike for every processor.
	if expression, ok := syntax.(ast.Expr); ok {
		if value := info.Types[expression]; value.IsValue() && value.Value == nil && isFloat(value.Type) {
			return "uses a float", whyFloat
		}
	}
	return "", ""
}

func isFloat(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0
}

// mayBe reports whether t is of kind K, or is a type parameter that allows one.
func mayBe[K types.Type](t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), mayBe[K])
	case *types.Union:
		return slices.ContainsFunc(slices.Collect(t.Terms()), func(term *types.Term) bool { return mayBe[K](term.Type()) })
	case K:
		return true
	}
	return false
}

// standardHazard says why a step must not use a name from the standard library,
// or returns "" if it may.
func standardHazard(object types.Object) (why string) {
	path, name := object.Pkg().Path(), object.Name()
	switch path + "." + name {
	case "math.MaxInt", "math.MinInt", "math.MaxUint", "math/bits.UintSize", "strconv.IntSize", "encoding/binary.NativeEndian",
		"runtime.GOOS", "runtime.GOARCH", "unsafe.Pointer", "fmt.Scan", "fmt.Scanf", "fmt.Scanln":
		return whySystem
	case "maps.All", "maps.Keys", "maps.Values", "reflect.MapKeys", "reflect.MapRange":
		return whyMap
	}
	isMethod := false
	switch object := object.(type) {
	case *types.Const, *types.TypeName:
		return ""
	case *types.Var:
		if object.IsField() || isError(object.Type()) {
			return ""
		}
	case *types.Func:
		isMethod = object.Signature().Recv() != nil
	}
	switch root := rootOf(path); {
	case path == "time" && !isMethod && slices.Contains([]string{"Now", "Since", "Until", "Sleep", "After", "AfterFunc", "Tick", "NewTicker", "NewTimer", "Local"}, name):
		return whyClock
	case strings.HasPrefix(path, "math/rand") && !isMethod && !strings.HasPrefix(name, "New"), path == "crypto/rand", path == "hash/maphash":
		return whyChance
	case root == "sync", root == "context":
		return whyShared
	case slices.Contains([]string{"os", "net", "syscall", "runtime", "unsafe", "flag", "weak"}, root):
		return whySystem
	}
	return ""
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// isSorted reports whether a name is in the place of Keys in slices.Sorted(maps.Keys(m)).
func isSorted(info *types.Info, name inspector.Cursor) bool {
	call := name.Parent().Parent().Parent()
	return slices.Contains([]string{"slices.Sorted", "slices.SortedFunc"}, calleeName(info, call.Node()))
}

// calleeName returns "len" or "slices.Index" for a call of either, and "" for
// what is not the call of a named function.
func calleeName(info *types.Info, syntax ast.Node) string {
	if call, ok := syntax.(*ast.CallExpr); ok {
		switch callee := typeutil.Callee(info, call).(type) {
		case *types.Builtin:
			return callee.Name()
		case *types.Func:
			return callee.FullName()
		}
	}
	return ""
}
