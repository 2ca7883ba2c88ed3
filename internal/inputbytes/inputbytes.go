// Package inputbytes sees a game's input, of any type that rollback takes, as bytes
// that are the same on every processor: field by field, each low byte first, with
// no padding. Packets, recordings and fuzz cases all hold inputs so.
package inputbytes

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// Max is the size of the largest input.
const Max = 64

// Layout says where each of those bytes lies in memory.
type Layout struct {
	Offsets []int
	Bools   uint64 // the set of bytes that may only be 0 or 1
	Parts   []Part
}

// Part is one number or bool of an input, as a recording describes it.
type Part struct {
	Name   string `json:"name,omitzero"` // such as "Move.X", or empty if it is the whole input
	Bytes  int    `json:"bytes"`
	Signed bool   `json:"signed,omitzero"`
}

// LayoutOf fails if I cannot be an input.
func LayoutOf[I comparable]() (Layout, error) {
	var l Layout
	t := reflect.TypeFor[I]()
	if err := l.add(t, 0, "it", ""); err != nil {
		return Layout{}, fmt.Errorf("%v cannot be an input: %w", t, err)
	}
	return l, nil
}

// add appends the bytes of a value that lies at offset. Errors call it name, and its Part is named path.
func (l *Layout) add(t reflect.Type, offset int, name, path string) error {
	switch t.Kind() {
	case reflect.Bool:
		l.Bools |= 1 << len(l.Offsets)
		return l.addInteger(offset, Part{path, 1, false})
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return l.addInteger(offset, Part{path, int(t.Size()), t.Kind() <= reflect.Int64})
	case reflect.Array:
		for i := range t.Len() {
			if err := l.add(t.Elem(), offset+i*int(t.Elem().Size()), "each element of "+name, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
		return nil
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Name == "_" {
				continue // padding, which == ignores too
			}
			if err := l.add(field.Type, offset+int(field.Offset), "field "+field.Name, strings.TrimPrefix(path+"."+field.Name, ".")); err != nil {
				return err
			}
		}
		return nil
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		return fmt.Errorf("%s is of type %v, whose size differs between machines; use a sized integer such as int16", name, t)
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return fmt.Errorf("%s is of type %v, whose equal values can differ in their bits; round it to an integer such as int16", name, t)
	}
	return fmt.Errorf("%s is of type %v; use only bools, sized integers, and arrays and structs of them", name, t)
}

func (l *Layout) addInteger(offset int, part Part) error {
	size := part.Bytes
	if len(l.Offsets)+size > Max {
		return fmt.Errorf("it is over %d bytes", Max)
	}
	l.Parts = append(l.Parts, part)
	bigEndian := binary.NativeEndian.Uint16([]byte{0, 1}) == 1
	for i := range size {
		if bigEndian {
			i = size - 1 - i
		}
		l.Offsets = append(l.Offsets, offset+i)
	}
	return nil
}

// Memory returns the memory of an input, whose type LayoutOf must have taken.
func Memory[I comparable](input *I) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(input)), unsafe.Sizeof(*input))
}

// Append adds an input's bytes to b.
func Append[I comparable](b []byte, l *Layout, input *I) []byte {
	memory := Memory(input)
	for _, offset := range l.Offsets {
		b = append(b, memory[offset])
	}
	return b
}

// Read returns the input that b begins with, less any bits that it has no place for.
func Read[I comparable](l *Layout, b []byte) (input I) {
	memory := Memory(&input)
	for i, offset := range l.Offsets {
		if memory[offset] = b[i]; l.Bools>>i&1 != 0 {
			memory[offset] &= 1
		}
	}
	return input
}
