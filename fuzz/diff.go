package fuzz

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
)

const maxFields = 50

// diff names the fields, exported or not, in which two states differ.
func diff[S any](a, b *S) []Field {
	d := differ{followed: map[uintptr]bool{}}
	d.compare("", reflect.ValueOf(a), reflect.ValueOf(b))
	return d.fields
}

type differ struct {
	fields   []Field
	followed map[uintptr]bool // a state may point back into itself
}

func (d *differ) compare(name string, a, b reflect.Value) {
	switch kind := a.Kind(); {
	case len(d.fields) == maxFields:
	case !a.IsValid() || !b.IsValid() || a.Type() != b.Type():
		d.note(name, a, b)
	case kind == reflect.Pointer:
		if !d.followed[a.Pointer()] {
			d.followed[a.Pointer()] = !a.IsNil()
			d.compare(name, a.Elem(), b.Elem())
		}
	case kind == reflect.Interface:
		d.compare(name, a.Elem(), b.Elem())
	case kind == reflect.Struct:
		for i := range a.NumField() {
			d.compare(name+"."+a.Type().Field(i).Name, a.Field(i), b.Field(i))
		}
	case kind == reflect.Array || kind == reflect.Slice:
		d.note(name+".len", reflect.ValueOf(a.Len()), reflect.ValueOf(b.Len()))
		for i := range min(a.Len(), b.Len()) {
			d.compare(fmt.Sprintf("%s[%d]", name, i), a.Index(i), b.Index(i))
		}
	default:
		d.note(name, a, b)
	}
}

func (d *differ) note(name string, a, b reflect.Value) {
	if textA, textB := text(a), text(b); textA != textB {
		d.fields = append(d.fields, Field{Name: cmp.Or(strings.TrimPrefix(name, "."), "state"), Offline: textA, Other: textB})
	}
}

func text(v reflect.Value) string {
	if !v.IsValid() {
		return "nil"
	}
	return fmt.Sprint(v)
}
