package determinism

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// access is what one mention does with a package variable. One that is only ever
// read is a table, and does no harm.
type access int

const (
	reads access = iota
	assigns
	lends // hands on a way to change it, which is not followed
)

func accessOf(info *types.Info, mention inspector.Cursor) access {
	// Climb from table to table[i].cost.
	at := mention
	for narrows(info, at) {
		at = at.Parent()
	}
	t := info.TypeOf(at.Node().(ast.Expr))
	switch kind, index := at.ParentEdge(); kind {
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
		return assigns
	case edge.RangeStmt_X, edge.BinaryExpr_X, edge.BinaryExpr_Y:
		return reads
	case edge.UnaryExpr_X:
		if at.Parent().Node().(*ast.UnaryExpr).Op == token.AND {
			return lends
		}
	case edge.SelectorExpr_X:
		method := info.Selections[at.Parent().Node().(*ast.SelectorExpr)].Obj().(*types.Func)
		t = method.Signature().Recv().Type()
	case edge.CallExpr_Args:
		if onlyReads(calleeName(info, at.Parent().Node()), index) {
			return reads
		}
	}
	if isReference(t) {
		return lends
	}
	return reads
}

// narrows reports whether an expression's parent picks out a part of it.
func narrows(info *types.Info, at inspector.Cursor) bool {
	switch kind, _ := at.ParentEdge(); kind {
	case edge.ParenExpr_X, edge.IndexExpr_X, edge.SliceExpr_X, edge.StarExpr_X:
		return true
	case edge.SelectorExpr_X:
		return info.Selections[at.Parent().Node().(*ast.SelectorExpr)].Kind() == types.FieldVal
	}
	return false
}

func onlyReads(function string, argument int) bool {
	if function == "copy" || function == "append" {
		return argument > 0
	}
	return slices.Contains([]string{"len", "cap", "slices.Clone", "slices.Equal", "maps.Keys", "maps.Values"}, function) ||
		strings.HasPrefix(function, "slices.Contains") || strings.HasPrefix(function, "slices.Index") || strings.HasPrefix(function, "slices.BinarySearch")
}

func isReference(t types.Type) bool {
	if t == nil || isError(t) {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Interface:
		return true
	}
	return false
}

// isInInit reports whether the syntax is a direct part of an init function.
func isInInit(at inspector.Cursor) bool {
	for nearest := range at.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		function, ok := nearest.Node().(*ast.FuncDecl)
		return ok && function.Name.Name == "init" && function.Recv == nil
	}
	return false
}
