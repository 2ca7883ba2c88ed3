package fixed

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"sync"
)

// layout says where in memory the values of one type lie, for Checksum.
type layout struct {
	size  int
	parts []part
}

type part struct {
	kind    reflect.Kind // verbatim, or the one value that is here
	offset  int
	count   int     // of verbatim bytes, or of an array's elements
	element *layout // of an array, a slice or a pointer
	name    string
}

// verbatim is a run of bytes that are in memory as they are to be hashed. On a
// little-endian processor, that is all the integers between one gap and the next.
const verbatim = reflect.Uint8

func (l *layout) isVerbatim() bool {
	return len(l.parts) == 1 && l.parts[0].kind == verbatim && l.parts[0].count == l.size
}

var layouts sync.Map // from reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := survey{}.layout(t, t.String())
	layouts.Store(t, l)
	return l
}

// survey holds the layouts that have been begun, since a type may lead to itself.
type survey map[reflect.Type]*layout

func (s survey) layout(t reflect.Type, name string) *layout {
	if s[t] == nil {
		s[t] = &layout{size: int(t.Size())}
		s.add(s[t], t, 0, name)
	}
	return s[t]
}

func (s survey) add(l *layout, t reflect.Type, offset int, name string) {
	p := part{kind: t.Kind(), offset: offset, name: name}
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Name != "_" && field.Tag.Get("checksum") != "-" {
				s.add(l, field.Type, offset+int(field.Offset), name+"."+field.Name)
			}
		}
		return
	case reflect.Array:
		// The element's layout is made afresh: one in the survey may be unfinished.
		p.count, p.element = t.Len(), &layout{size: int(t.Elem().Size())}
		s.add(p.element, t.Elem(), 0, name+"[i]")
		if p.element.isVerbatim() {
			p.kind, p.count = verbatim, int(t.Size())
		}
	case reflect.Slice:
		p.element = s.layout(t.Elem(), name+"[i]")
	case reflect.Pointer:
		p.element = s.layout(t.Elem(), name)
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		p.kind, p.count = verbatim, 1
	case reflect.Int16, reflect.Uint16:
		p.kind = reflect.Uint16
	case reflect.Int32, reflect.Uint32:
		p.kind = reflect.Uint32
	case reflect.Int64, reflect.Uint64:
		p.kind = reflect.Uint64
	case reflect.Int, reflect.Uint, reflect.Float32, reflect.Float64, reflect.String:
	default:
		panic(fmt.Sprintf("fixed: Checksum cannot hash %s, which is of kind %s; store it another way, or tag the field `checksum:\"-\"`", name, t.Kind()))
	}
	if p.isLittleEndian(t) {
		p.kind, p.count = verbatim, int(t.Size())
	}
	if t.Size() > 0 {
		l.append(p)
	}
}

// isLittleEndian reports whether p, of type t, is an integer that needs no conversion.
func (p part) isLittleEndian(t reflect.Type) bool {
	sized := p.kind == reflect.Uint16 || p.kind == reflect.Uint32 || p.kind == reflect.Uint64
	wide := (p.kind == reflect.Int || p.kind == reflect.Uint) && t.Size() == 8
	return (sized || wide) && binary.NativeEndian.Uint16([]byte{1, 0}) == 1
}

func (l *layout) append(p part) {
	if n := len(l.parts); n > 0 && p.kind == verbatim {
		if last := &l.parts[n-1]; last.kind == verbatim && last.offset+last.count == p.offset {
			last.count += p.count
			return
		}
	}
	l.parts = append(l.parts, p)
}
