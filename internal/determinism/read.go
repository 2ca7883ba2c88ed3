package determinism

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// reader makes one package's summary.
type reader struct {
	pass    *analysis.Pass
	info    *types.Info
	marks   directives
	summary *summary
	nodes   map[string]*node
	read    map[string]bool // the paths of the packages that have summaries
}

func read(pass *analysis.Pass, files []*ast.File, marks directives, beneath *known) *summary {
	r := reader{
		pass: pass, info: pass.TypesInfo, marks: marks, summary: &summary{Path: pass.Pkg.Path()},
		nodes: map[string]*node{}, read: map[string]bool{pass.Pkg.Path(): true},
	}
	for _, s := range beneath.Packages {
		r.read[s.Path] = true
	}
	for at := range inspector.New(files).Root().Preorder() {
		switch syntax := at.Node().(type) {
		case *ast.FuncDecl:
			if syntax.Body != nil && !marks.excuses(syntax.Pos()) {
				r.scan(r.nodeOf(r.info.Defs[syntax.Name]), at.Child(syntax.Body))
			}
		case *ast.ValueSpec:
			r.readVariables(at, syntax)
		case *ast.TypeSpec:
			r.readType(r.info.Defs[syntax.Name].Type())
		case *ast.Ident:
			r.readMention(at, syntax)
		case *ast.AssignStmt:
			r.readAssignment(at, syntax)
		case *ast.CompositeLit:
			r.readLiteral(at, syntax)
		}
	}
	r.summary.Nodes = slices.DeleteFunc(r.summary.Nodes, func(n *node) bool { return n.Hazards == nil && n.Uses == nil })
	return r.summary
}

// identify returns the key and the name of an object's node, or "" if it has none.
func identify(object types.Object) (key, name string) {
	switch object := object.(type) {
	case *types.Func:
		owner := object.Pkg().Name()
		if receiver := object.Signature().Recv(); receiver != nil {
			t := receiver.Type()
			if pointer, ok := t.(*types.Pointer); ok {
				t = pointer.Elem()
			}
			if named, ok := types.Unalias(t).(*types.Named); ok {
				owner += "." + named.Obj().Name()
			}
		}
		return keyOf(object), owner + "." + object.Name()
	case *types.Var:
		if object.Kind() == types.PackageVar {
			return object.Pkg().Path() + "." + object.Name(), object.Pkg().Name() + "." + object.Name()
		}
		// A field does not know its struct, so those of one name and type are one node.
		if object.IsField() && holdsFunctions(object.Type()) {
			return fmt.Sprint(object.Pkg().Path(), " ", object.Name(), " ", object.Origin().Type()), "field " + object.Name()
		}
	}
	return "", ""
}

func holdsFunctions(t types.Type) bool {
	t = t.Underlying()
	if container, ok := t.(interface{ Elem() types.Type }); ok {
		t = container.Elem().Underlying()
	}
	_, ok := t.(*types.Signature)
	return ok
}

func (r *reader) nodeOf(object types.Object) *node {
	key, name := identify(object)
	if r.nodes[key] == nil {
		r.nodes[key] = &node{Key: key, Name: name}
		r.summary.Nodes = append(r.summary.Nodes, r.nodes[key])
	}
	return r.nodes[key]
}

func (r *reader) isStandard(object types.Object) bool {
	return object.Pkg() == nil || !r.read[object.Pkg().Path()]
}

// scan adds all that a piece of code does to a node. To mention a function counts
// as calling it, and a function literal counts as run.
func (r *reader) scan(n *node, code inspector.Cursor) {
	for at := range code.Preorder() {
		if r.marks.excuses(at.Node().Pos()) {
			continue
		}
		// Floats come in flocks, so one report for a function is enough.
		what, why := construct(r.info, at.Node())
		if why != "" && (why != whyFloat || !slices.ContainsFunc(n.Hazards, func(h hazard) bool { return h.Why == whyFloat })) {
			r.addHazard(n, at.Node().Pos(), what, why)
		}
		switch syntax := at.Node().(type) {
		case *ast.Ident:
			r.scanName(n, at, syntax)
		case *ast.CallExpr:
			r.scanCallbacks(n, syntax)
		}
	}
}

func (r *reader) scanName(n *node, at inspector.Cursor, name *ast.Ident) {
	object := r.info.Uses[name]
	if object == nil || object.Pkg() == nil {
		return
	}
	if r.isStandard(object) {
		if why := standardHazard(object); why != "" && (why != whyMap || !isSorted(r.info, at)) {
			r.addHazard(n, name.Pos(), "uses "+object.Pkg().Name()+"."+object.Name(), why)
		}
		return
	}
	u := use{place: place{r.pass.Pkg, name.Pos()}}
	if method, ok := object.(*types.Func); ok && method.Signature().Recv() != nil && types.IsInterface(method.Signature().Recv().Type()) {
		u.Method = methodID(method)
		for other := range r.interfaceOf(at, method).Methods() {
			u.Interface = append(u.Interface, methodID(other))
		}
	} else if u.Key, _ = identify(object); u.Key == "" {
		return
	}
	addUse(n, u)
}

// interfaceOf returns the widest interface that a method is known to be called on.
func (r *reader) interfaceOf(name inspector.Cursor, method *types.Func) *types.Interface {
	if selector, ok := name.Parent().Node().(*ast.SelectorExpr); ok {
		if whole, ok := r.info.TypeOf(selector.X).Underlying().(*types.Interface); ok {
			return whole
		}
	}
	return method.Signature().Recv().Type().Underlying().(*types.Interface)
}

// scanCallbacks follows the methods that a call such as sort.Sort(byAge(list))
// hands to the standard library.
func (r *reader) scanCallbacks(n *node, call *ast.CallExpr) {
	callee, ok := typeutil.Callee(r.info, call).(*types.Func)
	if !ok || !r.isStandard(callee) {
		return
	}
	parameters := callee.Signature().Params()
	for i, argument := range call.Args[:min(len(call.Args), parameters.Len())] {
		wanted, ok := parameters.At(i).Type().Underlying().(*types.Interface)
		if !ok {
			continue
		}
		for method := range wanted.Methods() {
			if given, _, _ := types.LookupFieldOrMethod(r.info.TypeOf(argument), true, method.Pkg(), method.Name()); given != nil && !r.isStandard(given) {
				key, _ := identify(given)
				addUse(n, use{Key: key, place: place{r.pass.Pkg, argument.Pos()}})
			}
		}
	}
}

func addUse(n *node, u use) {
	if !slices.ContainsFunc(n.Uses, func(old use) bool {
		return old.Key == u.Key && old.Method == u.Method && slices.Equal(old.Interface, u.Interface)
	}) {
		n.Uses = append(n.Uses, u)
	}
}

func (r *reader) addHazard(n *node, pos token.Pos, what, why string) {
	n.Hazards = append(n.Hazards, hazard{What: what, Where: r.where(pos), Why: why, place: place{r.pass.Pkg, pos}})
}

func (r *reader) where(pos token.Pos) string {
	at := r.pass.Fset.Position(pos)
	return fmt.Sprintf("%s/%s:%d", r.pass.Pkg.Name(), filepath.Base(at.Filename), at.Line)
}

func (r *reader) readType(t types.Type) {
	var set methodSet
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		function := method.Obj().(*types.Func)
		set.Methods, set.Keys = append(set.Methods, methodID(function)), append(set.Keys, keyOf(function))
	}
	if set.Methods != nil {
		r.summary.Types = append(r.summary.Types, set)
	}
}

// readVariables makes a package variable as hazardous as its first value.
func (r *reader) readVariables(at inspector.Cursor, spec *ast.ValueSpec) {
	for i, name := range spec.Names {
		variable, ok := r.info.Defs[name].(*types.Var)
		if !ok || variable.Kind() != types.PackageVar || r.marks.excuses(name.Pos()) {
			continue
		}
		n := r.nodeOf(variable)
		if variable.Exported() && r.pass.Pkg.Name() != "main" && !isError(variable.Type()) {
			r.addHazard(n, name.Pos(), "uses the package variable "+name.Name+", which any package may change", whyVariable)
		}
		if len(spec.Values) > 0 {
			r.scan(n, at.Child(spec.Values[min(i, len(spec.Values)-1)]))
		}
	}
}

// readMention looks for a change to one of this package's variables.
func (r *reader) readMention(at inspector.Cursor, name *ast.Ident) {
	variable, ok := r.info.Uses[name].(*types.Var)
	if !ok || variable.Kind() != types.PackageVar || variable.Pkg() != r.pass.Pkg || r.marks.excuses(variable.Pos()) {
		return
	}
	n, how := r.nodeOf(variable), accessOf(r.info, at)
	switch {
	case how == reads, slices.ContainsFunc(n.Hazards, func(h hazard) bool { return h.Why == whyVariable }):
	case how == assigns && isInInit(at): // It is a table that init fills.
		addUse(n, use{Key: r.pass.Pkg.Path() + ".init", place: place{r.pass.Pkg, name.Pos()}})
	case how == assigns:
		r.addHazard(n, variable.Pos(), fmt.Sprintf("uses the package variable %s, which %s changes", name.Name, r.where(name.Pos())), whyVariable)
	default:
		r.addHazard(n, variable.Pos(), fmt.Sprintf("uses the package variable %s, which %s may change through a reference", name.Name, r.where(name.Pos())), whyVariable)
	}
}

// readAssignment and readLiteral note the functions that are stored in fields, so
// that a call through the field leads to each.
func (r *reader) readAssignment(at inspector.Cursor, assignment *ast.AssignStmt) {
	for i, target := range assignment.Lhs {
		if element, ok := target.(*ast.IndexExpr); ok {
			target = element.X
		}
		if selector, ok := target.(*ast.SelectorExpr); ok {
			r.store(r.info.Uses[selector.Sel], at.Child(assignment.Rhs[min(i, len(assignment.Rhs)-1)]))
		}
	}
}

func (r *reader) readLiteral(at inspector.Cursor, literal *ast.CompositeLit) {
	t := r.info.TypeOf(literal).Underlying()
	if pointer, ok := t.(*types.Pointer); ok { // An element of []*T{{…}}.
		t = pointer.Elem().Underlying()
	}
	record, ok := t.(*types.Struct)
	if !ok {
		return
	}
	for i, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			r.store(r.info.Uses[pair.Key.(*ast.Ident)], at.Child(pair).Child(pair.Value))
		} else {
			r.store(record.Field(i), at.Child(element))
		}
	}
}

func (r *reader) store(target types.Object, value inspector.Cursor) {
	if field, ok := target.(*types.Var); ok && field.IsField() && holdsFunctions(field.Type()) && !r.isStandard(field) {
		r.scan(r.nodeOf(field), value)
	}
}
