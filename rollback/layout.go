package rollback

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"
)

// layout says where the bytes of an input lie in memory. In a packet they come
// field by field, each low byte first and with no padding, on every processor.
type layout struct {
	offsets []int  // by byte of the packet
	bools   uint64 // the bytes that may only be 0 or 1
}

// layoutOf fails if I cannot be an input.
func layoutOf[I comparable]() (layout, error) {
	var l layout
	t := reflect.TypeFor[I]()
	if err := l.add(t, 0, "it"); err != nil {
		return layout{}, fmt.Errorf("rollback: %v cannot be an input: %w", t, err)
	}
	return l, nil
}

// add appends the bytes of a value that lies at offset, and that errors call name.
func (l *layout) add(t reflect.Type, offset int, name string) error {
	switch t.Kind() {
	case reflect.Bool:
		l.bools |= 1 << len(l.offsets)
		return l.addInteger(offset, 1)
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return l.addInteger(offset, int(t.Size()))
	case reflect.Array:
		for i := range t.Len() {
			if err := l.add(t.Elem(), offset+i*int(t.Elem().Size()), "each element of "+name); err != nil {
				return err
			}
		}
		return nil
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Name == "_" {
				continue // padding, which == ignores too
			}
			if err := l.add(field.Type, offset+int(field.Offset), "field "+field.Name); err != nil {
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

func (l *layout) addInteger(offset, size int) error {
	if len(l.offsets)+size > maxInputBytes {
		return fmt.Errorf("it is over %d bytes", maxInputBytes)
	}
	bigEndian := binary.NativeEndian.Uint16([]byte{0, 1}) == 1
	for i := range size {
		if bigEndian {
			i = size - 1 - i
		}
		l.offsets = append(l.offsets, offset+i)
	}
	return nil
}

// memoryOf returns the bytes of an input, which layoutOf has found to hold no pointer.
func memoryOf[I comparable](input *I) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(input)), unsafe.Sizeof(*input))
}
