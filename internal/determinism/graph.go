package determinism

import (
	"fmt"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// known is the fact that one package hands to the next: its own summary, last,
// and those of all beneath it, since go vet shows it only its direct imports' facts.
type known struct{ Packages []*summary }

func (*known) AFact() {}

func (k *known) String() string { return fmt.Sprint(len(k.Packages), " packages") }

// summary is one package outside the standard library.
type summary struct {
	Path  string
	Nodes []*node
	Types []methodSet
}

// methodSet is a type's methods, each with the key of its node.
type methodSet struct{ Methods, Keys []string }

// node is a function, a package variable, or a field that holds functions.
type node struct {
	Key, Name string
	Hazards   []hazard
	Uses      []use
}

// place means something only in its own package's pass, and is not handed on.
type place struct {
	pkg *types.Package
	pos token.Pos
}

type hazard struct {
	What, Where, Why string
	place
}

// use names a node by Key, or else calls a Method of any type that has all the
// methods of an Interface.
type use struct {
	Key       string
	Method    string
	Interface []string
	place
}

func imported(pass *analysis.Pass) *known {
	all, seen := new(known), map[string]bool{}
	for _, pkg := range pass.Pkg.Imports() {
		var theirs known
		pass.ImportPackageFact(pkg, &theirs)
		for _, s := range theirs.Packages {
			if !seen[s.Path] {
				seen[s.Path], all.Packages = true, append(all.Packages, s)
			}
		}
	}
	return all
}

func keyOf(function *types.Func) string { return function.Origin().FullName() }

// methodID tells methods apart well enough to match types with interfaces, even
// generic ones.
func methodID(method *types.Func) string {
	return fmt.Sprint(method.Id(), "/", method.Signature().Params().Len(), "/", method.Signature().Results().Len())
}

// graph joins the summaries.
type graph struct {
	nodes map[string]*node
	types map[string][]methodSet // by each of their methods
}

func newGraph(all *known) *graph {
	g := &graph{nodes: map[string]*node{}, types: map[string][]methodSet{}}
	for _, s := range all.Packages {
		for _, n := range s.Nodes {
			joined := *n
			if earlier := g.nodes[n.Key]; earlier != nil { // Any package may set a field.
				joined.Hazards, joined.Uses = slices.Concat(earlier.Hazards, n.Hazards), slices.Concat(earlier.Uses, n.Uses)
			}
			g.nodes[n.Key] = &joined
		}
		for _, set := range s.Types {
			for _, method := range set.Methods {
				g.types[method] = append(g.types[method], set)
			}
		}
	}
	return g
}

func (g *graph) targets(u use) (keys []string) {
	if u.Key != "" {
		return []string{u.Key}
	}
	for _, set := range g.types[u.Method] {
		if !slices.ContainsFunc(u.Interface, func(method string) bool { return !slices.Contains(set.Methods, method) }) {
			keys = append(keys, set.Keys[slices.Index(set.Methods, u.Method)])
		}
	}
	return keys
}

// visit is a node, and the shortest way to it.
type visit struct {
	*node
	from *visit
	by   place // of the use in from
}

// lastUseIn returns where the way to v last leaves a package, in which it began.
func (v *visit) lastUseIn(pkg *types.Package) token.Pos {
	for v.by.pkg != pkg {
		v = v.from
	}
	return v.by.pos
}

func (v *visit) path() string {
	if v.from == nil {
		return v.Name
	}
	return v.from.path() + " → " + v.Name
}

// walk yields each node that the starts lead to, nearest first.
func (g *graph) walk(starts []string) iter.Seq[*visit] {
	return func(yield func(*visit) bool) {
		var queue []*visit
		seen := map[string]bool{}
		add := func(keys []string, from *visit, by place) {
			for _, key := range keys {
				if n := g.nodes[key]; n != nil && !seen[key] {
					seen[key], queue = true, append(queue, &visit{n, from, by})
				}
			}
		}
		add(starts, nil, place{})
		for ; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, u := range queue[0].Uses {
				add(g.targets(u), queue[0], u.place)
			}
		}
	}
}
