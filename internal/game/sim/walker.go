package sim

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/cpu"
)

// job is what a walker does with the fields that it is shown.
type job uint8

const (
	hashing job = iota
	encoding
	decoding
	listing
)

const (
	// recordSize is room for any one record: the match's, a fighter's or an entity's.
	recordSize = 256
	// A walker gathers records in a block on the stack, and empties it once it
	// holds blockFull bytes. When hashing, the next block begins with the hash of
	// the last, so stored checksums depend on this figure.
	blockFull = 512
)

type walker struct {
	job     job
	version uint16 // of the state
	used    int    // bytes of block written, or of bytes read
	bytes   []byte
	record  [recordSize]byte
	block   [blockFull + recordSize]byte

	prefix string
	fields []field
}

type field struct {
	name  string
	value any // an integer of the field's own type, which knows how to print it
}

// since reports whether the state has the fields that a Version added.
func (w *walker) since(version uint16) bool { return w.version >= version }

// enter begins the record of a slot's fighter, of World, or past that of a slot's
// gear. If entity is not negative, it begins that of one of their entities.
func (w *walker) enter(slot, entity int) {
	switch {
	case w.job == listing:
		if w.prefix = "arena."; slot != World {
			w.prefix = fmt.Sprintf("fighter[%d].", slot%(World+1))
		}
		if entity >= 0 {
			w.prefix += fmt.Sprintf("entity[%d].", entity)
		}
	case w.job == decoding:
		copy(w.record[:], w.bytes[min(w.used, len(w.bytes)):])
	case w.used < blockFull:
	case w.job == hashing:
		binary.LittleEndian.PutUint64(w.block[:], xxh3.Hash(w.block[:w.used])) //determinism:ok xxh3 is the same on every processor
		w.used = 8
	default:
		w.bytes, w.used = append(w.bytes, w.block[:w.used]...), 0
	}
}

// leave ends a record of the given size.
func (w *walker) leave(size int) {
	if w.job <= encoding {
		copy(w.block[w.used:], w.record[:size])
	}
	w.used += size
}

// Each of these takes where in the record a field goes, and returns where the
// next does. The first three make no calls, so they are inlined and the places
// become constants, which makes a checksum several times faster.

func walk8[T ~uint8 | ~int8](w *walker, at int, name string, value *T) int {
	if w.job > encoding {
		if w.job == decoding {
			*value = T(w.record[at])
		} else {
			w.fields = append(w.fields, field{w.prefix + name, *value})
		}
	}
	w.record[at] = byte(*value)
	return at + 1
}

func walk16[T ~uint16 | ~int16](w *walker, at int, name string, value *T) int {
	if w.job > encoding {
		if w.job == decoding {
			*value = T(binary.LittleEndian.Uint16(w.record[at:]))
		} else {
			w.fields = append(w.fields, field{w.prefix + name, *value})
		}
	}
	binary.LittleEndian.PutUint16(w.record[at:], uint16(*value))
	return at + 2
}

func walk32[T ~uint32 | ~int32](w *walker, at int, name string, value *T) int {
	if w.job > encoding {
		if w.job == decoding {
			*value = T(binary.LittleEndian.Uint32(w.record[at:]))
		} else {
			w.fields = append(w.fields, field{w.prefix + name, *value})
		}
	}
	binary.LittleEndian.PutUint32(w.record[at:], uint32(*value))
	return at + 4
}

func walkBytes(w *walker, at int, name string, values []uint8) int {
	if w.job <= encoding {
		return at + copy(w.record[at:], values)
	}
	for i := range values {
		at = walk8(w, at, w.element(name, i), &values[i])
	}
	return at
}

//determinism:ok its memory is taken only where that is its encoding
func walkTrail(w *walker, at int, name string, values *[trailFrames]int16) int {
	if w.job <= encoding && !cpu.IsBigEndian {
		*(*[2 * trailFrames]byte)(w.record[at:]) = *(*[2 * trailFrames]byte)(unsafe.Pointer(values))
		return at + 2*trailFrames
	}
	for i := range values {
		at = walk16(w, at, w.element(name, i), &values[i])
	}
	return at
}

func (w *walker) element(name string, index int) string {
	if w.job != listing {
		return name
	}
	return fmt.Sprintf("%s[%d]", name, index)
}
