package fields

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unsafe"
)

// maxFound is the most differences that a Comparer reports.
const maxFound = 50

// Comparer compares the states of one game in depth, which finds what its checksum
// misses. If a state has a method Equal(*S) bool, fields are compared only when it returns false.
//
// A game may leave the dead entries of a pool as they lie, and not copy them. So an
// element is passed over if Copy leaves it out, though it has been seen to fill that array.
type Comparer[S any] struct {
	copy   func(dst, src *S)
	filled S // has only ever been copied to
	fresh  [2]S
	walk   walk
}

// NewComparer takes the game's way of copying a state.
func NewComparer[S any](copy func(dst, src *S)) *Comparer[S] {
	// All that a comparison needs is allocated now.
	learn(reflect.TypeFor[S](), map[reflect.Type]bool{})
	return &Comparer[S]{copy: copy, walk: walk{path: make([]step, 0, 16), followed: make(map[[2]pointer]bool, 16)}}
}

func learn(t reflect.Type, known map[reflect.Type]bool) {
	if known[t] {
		return
	}
	switch known[t] = true; t.Kind() {
	case reflect.Struct:
		for _, m := range membersOf(t) {
			learn(t.Field(m.index).Type, known)
		}
	case reflect.Pointer, reflect.Array, reflect.Slice:
		learn(t.Elem(), known)
	}
}

// Note must be shown each frame, to learn which arrays are pools.
func (c *Comparer[S]) Note(state *S) {
	if _, own := any(state).(equaler[S]); !own {
		c.copy(&c.filled, state)
	}
}

type equaler[S any] interface{ Equal(*S) bool }

// Finding is how two states differ.
type Finding struct {
	Differences []Difference
	// Uncopied is the first of those fields that the game's Copy leaves out, if any is.
	Uncopied string
}

// Compare finds nothing if the states are the same, and then seldom allocates.
func (c *Comparer[S]) Compare(a, b *S) Finding {
	v := views{reflect.ValueOf(a), reflect.ValueOf(b)}
	if own, ok := any(a).(equaler[S]); ok && own.Equal(b) || !ok && !c.walk.run(v, false) {
		return Finding{}
	}
	if _, own := any(a).(Lister); own {
		if found := Compare(List(a), List(b)); found != nil {
			return Finding{Differences: found}
		}
	}
	clear(c.fresh[:])
	c.copy(&c.fresh[0], a)
	c.copy(&c.fresh[1], b)
	v[copyOfA], v[copyOfB], v[filled] = reflect.ValueOf(&c.fresh[0]), reflect.ValueOf(&c.fresh[1]), reflect.ValueOf(&c.filled)
	c.walk.run(v, true)
	return c.walk.found
}

// views is one place in several states. It is not valid in those that lack it.
type views [5]reflect.Value

const (
	stateA = iota
	stateB
	copyOfA // made on a zero state
	copyOfB
	filled
)

// step leads from a value to a part of it: a member if it has a name, or else an element.
type step struct {
	name  string
	index int
}

func (v views) at(s step) (parts views) {
	for i, whole := range v {
		switch kind := whole.Kind(); {
		case kind == reflect.Struct && whole.Type() == v[stateA].Type():
			parts[i] = whole.Field(s.index)
		case kind == reflect.Pointer, kind == reflect.Interface:
			parts[i] = whole.Elem()
		case (kind == reflect.Array || kind == reflect.Slice) && s.index < whole.Len():
			parts[i] = whole.Index(s.index)
		}
	}
	return parts
}

func (v views) blank(i int) bool { return !v[i].IsValid() || v[i].IsZero() }

type walk struct {
	naming   bool // or else it stops at the first difference
	differs  bool
	found    Finding
	path     []step
	followed map[[2]pointer]bool
}

func (w *walk) run(v views, naming bool) (differs bool) {
	w.naming, w.differs, w.found = naming, false, Finding{}
	clear(w.followed)
	w.compare(v)
	return w.differs
}

func (w *walk) done() bool { return w.differs && !w.naming || len(w.found.Differences) >= maxFound }

func (w *walk) enter(v views, s step) {
	w.path = append(w.path, s)
	w.compare(v)
	w.path = w.path[:len(w.path)-1]
}

func (w *walk) compare(v views) {
	a, b := v[stateA], v[stateB]
	switch kind := a.Kind(); {
	case w.done(), isCode(kind), !a.IsValid() && !b.IsValid():
	case !a.IsValid() || !b.IsValid() || a.Type() != b.Type():
		w.note(v)
	case sameMemory(a, b):
	case kind == reflect.Pointer:
		if pair := [2]pointer{{a.Pointer(), a.Type()}, {b.Pointer(), b.Type()}}; !w.followed[pair] {
			w.followed[pair] = !a.IsNil() && !b.IsNil()
			w.compare(v.at(step{}))
		}
	case kind == reflect.Interface:
		w.compare(v.at(step{}))
	case kind == reflect.Struct:
		for _, m := range membersOf(a.Type()) {
			w.enter(v.at(step(m)), step(m))
		}
	case kind == reflect.Array, kind == reflect.Slice:
		w.compareElements(v)
	case kind == reflect.Map:
		w.compareEntries(v)
	case !sameLeaf(a, b):
		w.note(v)
	}
}

func (w *walk) compareLengths(v views) {
	if v[stateA].Len() == v[stateB].Len() {
		return
	}
	var lengths views
	for i, whole := range v {
		if whole.Kind() == v[stateA].Kind() {
			lengths[i] = reflect.ValueOf(whole.Len())
		}
	}
	w.enter(lengths, step{name: "len"})
}

func (w *walk) compareElements(v views) {
	w.compareLengths(v)
	pool := !v.blank(filled)
	for i := 0; i < min(v[stateA].Len(), v[stateB].Len()) && !w.done(); i++ {
		element := v.at(step{index: i})
		if dead := pool && element.blank(copyOfA) && element.blank(copyOfB); !dead {
			w.enter(element, step{index: i})
		}
	}
}

func (w *walk) compareEntries(v views) {
	w.compareLengths(v)
	keys := v[stateA].MapKeys()
	for _, key := range v[stateB].MapKeys() {
		if !v[stateA].MapIndex(key).IsValid() {
			keys = append(keys, key)
		}
	}
	sortByText(keys)
	for _, key := range keys {
		var values views
		for i, whole := range v {
			if whole.IsValid() && whole.Type() == v[stateA].Type() {
				values[i] = whole.MapIndex(key)
			}
		}
		w.enter(values, step{name: "[" + fmt.Sprint(key) + "]"})
	}
}

func (w *walk) note(v views) {
	if w.differs = true; !w.naming {
		return
	}
	var name strings.Builder
	for _, s := range w.path {
		switch {
		case s.name == "":
			name.WriteString("[" + strconv.Itoa(s.index) + "]")
		case s.name[0] == '[':
			name.WriteString(s.name)
		default:
			name.WriteString("." + s.name)
		}
	}
	d := leaf(name.String(), v[stateA]).against(leaf("", v[stateB]))
	w.found.Differences = append(w.found.Differences, d)
	if w.found.Uncopied == "" && v.blank(copyOfA) && v.blank(copyOfB) {
		w.found.Uncopied = d.Field
	}
}

// sameMemory is a short cut: values that fail it may yet be the same.
func sameMemory(a, b reflect.Value) bool {
	size := int(a.Type().Size())
	if a.Kind() == reflect.Slice && a.Len() == b.Len() {
		size = a.Len() * int(a.Type().Elem().Size())
		return bytes.Equal(unsafe.Slice((*byte)(a.UnsafePointer()), size), unsafe.Slice((*byte)(b.UnsafePointer()), size))
	}
	return a.CanAddr() && b.CanAddr() &&
		bytes.Equal(unsafe.Slice((*byte)(a.Addr().UnsafePointer()), size), unsafe.Slice((*byte)(b.Addr().UnsafePointer()), size))
}

// sameLeaf takes all NaNs as alike, and the two zeros as not.
func sameLeaf(a, b reflect.Value) bool {
	if a.CanFloat() {
		x, y := a.Float(), b.Float()
		return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
	}
	return a.Equal(b)
}

// Advice says what to do about a difference that the game's checksum did not show.
func (f Finding) Advice() string {
	forgotten := "Checksum leaves out " + f.Differences[0].Field
	if f.Uncopied != "" {
		forgotten = "Copy and Checksum both leave out " + f.Uncopied
	}
	return forgotten + ". If it can never affect the game, tag it `checksum:\"-\"`."
}
