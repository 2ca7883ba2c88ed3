package fixed

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Checksum returns a hash of every field of a state, exported or not, which is
// the same on every processor: byte order, padding and the size of an int do not
// reach it. It is made for the Checksum method of a rollback game. Only the first
// call for each type allocates, and any goroutine may call it.
//
// A state may hold integers, bools, floats, strings, arrays, slices, structs and
// pointers. A field named _ or tagged `checksum:"-"` is left out. Checksum panics,
// naming the field, on any other kind, such as a map or an interface. It also
// panics on pointers or slices that lie over 1,000 deep, as those in a circle do.
//
// The hash is the 64-bit XXH3 of the values in order, little-endian. An int takes
// 8 bytes, and all NaNs are alike. A string or a slice starts with its length in 8
// bytes, and a pointer with one byte: 0 for nil, or else 1.
//
//determinism:ok it reads memory and keeps layouts, but only values reach the hash
func Checksum[S any](state *S) uint64 {
	if state == nil {
		panic("fixed: Checksum of a nil state")
	}
	var h hasher
	h.add(layoutOf(reflect.TypeFor[S]()), unsafe.Pointer(state), 1)
	h.flush()
	return h.hash.Sum64()
}

// maxDepth is how many pointers and slices may lie within one another. A browser's
// stack has room for few more.
const maxDepth = 1000

// hasher gathers small values in a block, since each write to the hash is costly.
type hasher struct {
	hash  xxh3.Hasher
	block [1024]byte
	used  int
	depth int
}

// add hashes count values that lie side by side.
func (h *hasher) add(l *layout, first unsafe.Pointer, count int) {
	if l.isVerbatim() {
		h.addBytes(unsafe.Slice((*byte)(first), count*l.size))
		return
	}
	for i := range count {
		for j := range l.parts {
			p := &l.parts[j]
			at := unsafe.Add(first, i*l.size+p.offset)
			if p.kind == verbatim {
				h.addBytes(unsafe.Slice((*byte)(at), p.count))
			} else {
				h.addPart(p, at)
			}
		}
	}
}

func (h *hasher) addPart(p *part, at unsafe.Pointer) {
	switch p.kind {
	case reflect.Uint16:
		h.addNumber(uint64(*(*uint16)(at)), 2)
	case reflect.Uint32:
		h.addNumber(uint64(*(*uint32)(at)), 4)
	case reflect.Uint64:
		h.addNumber(*(*uint64)(at), 8)
	case reflect.Int:
		h.addNumber(uint64(*(*int)(at)), 8)
	case reflect.Uint:
		h.addNumber(uint64(*(*uint)(at)), 8)
	case reflect.Float32:
		h.addFloat(uint64(*(*uint32)(at)), 4, math.IsNaN(float64(*(*float32)(at))))
	case reflect.Float64:
		h.addFloat(*(*uint64)(at), 8, math.IsNaN(*(*float64)(at)))
	case reflect.String:
		text := *(*string)(at)
		h.addNumber(uint64(len(text)), 8)
		h.addBytes(unsafe.Slice(unsafe.StringData(text), len(text)))
	case reflect.Array:
		h.add(p.element, at, p.count)
	case reflect.Slice:
		slice := *(*[]struct{})(at) // every slice's header is alike
		h.addNumber(uint64(len(slice)), 8)
		h.follow(p, unsafe.Pointer(unsafe.SliceData(slice)), len(slice))
	case reflect.Pointer:
		if target := *(*unsafe.Pointer)(at); target == nil {
			h.addNumber(0, 1)
		} else {
			h.addNumber(1, 1)
			h.follow(p, target, 1)
		}
	}
}

func (h *hasher) follow(p *part, first unsafe.Pointer, count int) {
	if h.depth++; h.depth > maxDepth {
		panic(fmt.Sprintf("fixed: Checksum: %s leads round in a circle, or over %d deep; keep an index instead, or tag the field `checksum:\"-\"`", p.name, maxDepth))
	}
	h.add(p.element, first, count)
	h.depth--
}

// addFloat hides which NaN it was given, since processors make different ones.
func (h *hasher) addFloat(bits uint64, size int, isNaN bool) {
	if isNaN {
		bits = math.MaxUint64
	}
	h.addNumber(bits, size)
}

func (h *hasher) addNumber(n uint64, size int) {
	if h.used+8 > len(h.block) {
		h.flush()
	}
	binary.LittleEndian.PutUint64(h.block[h.used:], n)
	h.used += size
}

func (h *hasher) addBytes(bytes []byte) {
	if len(bytes) <= len(h.block)-h.used {
		h.used += copy(h.block[h.used:], bytes)
		return
	}
	h.flush()
	_, _ = h.hash.Write(bytes) // it never fails
}

func (h *hasher) flush() {
	_, _ = h.hash.Write(h.block[:h.used])
	h.used = 0
}
