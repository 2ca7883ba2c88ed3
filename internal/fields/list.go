// Package fields sees any game's state as named values, to say where two states
// differ. It reads by reflection, unexported fields too, and never changes a state.
// A field that is named _ or tagged `checksum:"-"` is no part of one.
package fields

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Field is one value in a state.
type Field struct {
	Name, Value string // such as "fighter[1].action" and "walk"
	// Number is what lies behind a Value that its type has put into words, or empty.
	Number string
}

// Lister is a state that names its own fields.
type Lister interface{ Fields() []Field }

// Difference is a field that two states disagree on, with its value in each.
type Difference struct {
	// Field is a name such as "fighter[1].vel.x". Indexes count from 0.
	Field string `json:"field"`
	// A value is "none" where its state lacks the field.
	A string `json:"a"`
	B string `json:"b"`
}

const (
	missing = "none"
	// MaxListed is the most fields that a list holds.
	MaxListed = 1 << 19
	// An array longer than this is taken for a pool, whose unused end is not listed.
	shortArray = 16
)

// List returns a state's fields, in order.
func List[S any](state *S) []Field {
	if own, ok := any(state).(Lister); ok {
		return own.Fields()
	}
	l := lister{followed: map[pointer]string{}}
	l.add("", reflect.ValueOf(state))
	return l.fields
}

type lister struct {
	fields   []Field
	followed map[pointer]string // a state may point back into itself
}

// pointer includes its type, since a struct and its first field share an address.
type pointer struct {
	address uintptr
	to      reflect.Type
}

func (l *lister) add(name string, v reflect.Value) {
	switch kind := v.Kind(); {
	case len(l.fields) >= MaxListed, isCode(kind):
	case kind == reflect.Pointer && !v.IsNil():
		p := pointer{v.Pointer(), v.Type()}
		if first, seen := l.followed[p]; seen {
			l.fields = append(l.fields, Field{Name: tidy(name), Value: "the same as " + tidy(first)})
			return
		}
		l.followed[p] = name
		l.add(name, v.Elem())
	case kind == reflect.Interface && !v.IsNil():
		l.add(name, v.Elem())
	case kind == reflect.Struct:
		for _, m := range membersOf(v.Type()) {
			l.add(name+"."+m.name, v.Field(m.index))
		}
	case kind == reflect.Array, kind == reflect.Slice:
		l.addElements(name, v)
	case kind == reflect.Map:
		l.add(name+".len", reflect.ValueOf(v.Len()))
		keys := v.MapKeys()
		sortByText(keys)
		for _, key := range keys {
			l.add(name+"["+fmt.Sprint(key)+"]", v.MapIndex(key))
		}
	default:
		l.fields = append(l.fields, leaf(name, v))
	}
}

func (l *lister) addElements(name string, v reflect.Value) {
	used := v.Len()
	if v.Kind() == reflect.Slice {
		l.add(name+".len", reflect.ValueOf(used))
	}
	for v.Len() > shortArray && used > 0 && v.Index(used-1).IsZero() {
		used--
	}
	for i := range used {
		l.add(name+"["+strconv.Itoa(i)+"]", v.Index(i))
	}
}

func isCode(kind reflect.Kind) bool {
	return kind == reflect.Func || kind == reflect.Chan || kind == reflect.UnsafePointer
}

func tidy(name string) string { return cmp.Or(strings.TrimPrefix(name, "."), "state") }

func sortByText(keys []reflect.Value) {
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
}

// Of returns the field of a number, a bool or a string.
func Of[T comparable](name string, value T) Field { return leaf(name, reflect.ValueOf(value)) }

func leaf(name string, v reflect.Value) Field {
	f := Field{Name: tidy(name)}
	switch {
	case !v.IsValid():
		f.Value = missing
		return f
	case v.Kind() == reflect.Pointer && v.IsNil(), v.Kind() == reflect.Interface && v.IsNil():
		f.Value = "nil"
		return f
	case v.Kind() == reflect.String:
		f.Value = strconv.Quote(v.String())
		return f
	case v.CanInt():
		f.Number = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		f.Number = strconv.FormatUint(v.Uint(), 10)
	}
	if f.Value = f.Number; f.Number == "" || v.NumMethod() > 0 {
		f.Value = fmt.Sprint(exported(v))
	}
	if f.Value == f.Number {
		f.Number = ""
	}
	return f
}

// exported lets fmt call the String method of an unexported field.
func exported(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	return v
}

type member struct {
	name  string
	index int
}

var members sync.Map // from a struct's type

// membersOf returns those of a struct's fields that are part of a state.
func membersOf(t reflect.Type) []member {
	if known, ok := members.Load(t); ok {
		return known.([]member)
	}
	var found []member
	for f := range t.Fields() {
		if f.Name != "_" && f.Tag.Get("checksum") != "-" {
			found = append(found, member{f.Name, f.Index[0]})
		}
	}
	members.Store(t, found)
	return found
}

// Compare returns the fields in which two lists differ. Either may lack some.
func Compare(a, b []Field) (differences []Difference) {
	inA, inB := places(a), places(b)
	next := 0 // the first of b that has not been passed
	passTo := func(end int) {
		for ; next < end; next++ {
			if _, both := inA[b[next].Name]; !both {
				differences = append(differences, Difference{b[next].Name, missing, b[next].Value})
			}
		}
	}
	for _, f := range a {
		at, both := inB[f.Name]
		if !both {
			differences = append(differences, Difference{f.Name, f.Value, missing})
			continue
		}
		passTo(at)
		if f != b[at] {
			differences = append(differences, f.against(b[at]))
		}
	}
	passTo(len(b))
	return differences
}

func places(list []Field) map[string]int {
	at := make(map[string]int, len(list))
	for i, f := range list {
		at[f.Name] = i
	}
	return at
}

// against adds the numbers if the words for the two values are the same.
func (f Field) against(other Field) Difference {
	if f.Value == other.Value {
		return Difference{f.Name, f.Value + " (" + cmp.Or(f.Number, f.Value) + ")", other.Value + " (" + cmp.Or(other.Number, other.Value) + ")"}
	}
	return Difference{f.Name, f.Value, other.Value}
}
