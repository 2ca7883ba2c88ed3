package sim

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"
)

// Checksum returns a hash of every field. It is taken from their encoding and
// not from memory, so it is the same whatever the byte order and padding.
func (s *State) Checksum() uint64 {
	w := walker{job: hashing}
	s.walk(&w)
	return xxh3.Hash(w.block[:w.used])
}

// AppendBinary appends the state's encoding to b: its fields in order,
// little-endian. It never fails.
func (s *State) AppendBinary(b []byte) ([]byte, error) {
	w := walker{job: encoding, bytes: b}
	s.walk(&w)
	return append(w.bytes, w.block[:w.used]...), nil
}

// UnmarshalBinary reads what AppendBinary wrote. Call Validate before stepping
// a state that came from outside. On an error the state is left as it was.
func (s *State) UnmarshalBinary(data []byte) error {
	var read State
	w := walker{job: decoding, bytes: data}
	read.walk(&w)
	switch {
	case read.Version > Version:
		return fmt.Errorf("state is of sim version %d, and this release knows up to %d", read.Version, Version)
	case w.used > len(data):
		return fmt.Errorf("state is cut off after %d bytes", len(data))
	case w.used < len(data):
		return fmt.Errorf("state has %d bytes too many", len(data)-w.used)
	}
	if err := read.checkCounts(); err != nil {
		return err
	}
	read.CopyTo(s)
	return nil
}

// Difference is a field that two states disagree on, with its value in each.
type Difference struct {
	// Field is a name such as "fighter[1].vel.x". Indexes count from 0.
	Field string `json:"field"`
	// A value is "none" where its state lacks the fighter or the entity.
	A string `json:"a"`
	B string `json:"b"`
}

// Diff returns the fields in which two states differ.
func Diff(a, b *State) (differences []Difference) {
	const missing = "none"
	inA, inB := a.fields(), b.fields()
	// Both lists are in walk order, so they merge.
	for len(inA) > 0 || len(inB) > 0 {
		switch {
		case len(inB) == 0 || len(inA) > 0 && inA[0].record < inB[0].record:
			differences = append(differences, Difference{inA[0].name, inA[0].value, missing})
			inA = inA[1:]
		case len(inA) == 0 || inB[0].record < inA[0].record:
			differences = append(differences, Difference{inB[0].name, missing, inB[0].value})
			inB = inB[1:]
		default:
			if inA[0].raw != inB[0].raw {
				differences = append(differences, Difference{inA[0].name, inA[0].value, inB[0].value})
			}
			inA, inB = inA[1:], inB[1:]
		}
	}
	return differences
}

func (s *State) fields() []field {
	w := walker{job: listing}
	s.walk(&w)
	return w.fields
}

// job is what a walker does with the fields that it is shown.
type job uint8

const (
	hashing job = iota
	encoding
	decoding
	listing
)

const (
	// A walker encodes into a block on the stack, and empties it once it holds
	// blockFull bytes, which leaves room for any one record. When hashing, the
	// next block begins with the hash of the last.
	blockFull = 512
	blockSize = blockFull + 256
)

type walker struct {
	job   job
	used  int // bytes of block written, or of bytes read
	bytes []byte
	block [blockSize]byte

	record int
	prefix string
	fields []field
}

type field struct {
	record      int // counts up through the match, each fighter and their entities
	name, value string
	raw         int64
}

// enter begins the record of a slot's fighter, of World, or past that of a slot's
// gear. If entity is not negative, it begins that of one of their entities.
func (w *walker) enter(slot, entity int) {
	switch {
	case w.job == listing:
		w.record = slot*(PoolSize+1) + entity + 2
		if w.prefix = "arena."; slot != World {
			w.prefix = fmt.Sprintf("fighter[%d].", slot%(World+1))
		}
		if entity >= 0 {
			w.prefix += fmt.Sprintf("entity[%d].", entity)
		}
	case w.job == decoding || w.used < blockFull:
	case w.job == hashing:
		binary.LittleEndian.PutUint64(w.block[:], xxh3.Hash(w.block[:w.used]))
		w.used = 8
	default:
		w.bytes, w.used = append(w.bytes, w.block[:w.used]...), 0
	}
}

func walk8[T ~uint8 | ~int8](w *walker, name string, value *T) {
	if w.job > encoding {
		visit(w, name, value, 1)
		return
	}
	w.block[w.used] = byte(*value)
	w.used++
}

func walk16[T ~uint16 | ~int16](w *walker, name string, value *T) {
	if w.job > encoding {
		visit(w, name, value, 2)
		return
	}
	binary.LittleEndian.PutUint16(w.block[w.used:], uint16(*value))
	w.used += 2
}

func walk32[T ~uint32 | ~int32](w *walker, name string, value *T) {
	if w.job > encoding {
		visit(w, name, value, 4)
		return
	}
	binary.LittleEndian.PutUint32(w.block[w.used:], uint32(*value))
	w.used += 4
}

func walkBytes(w *walker, name string, values []uint8) {
	if w.job > encoding {
		visitAll(w, name, values, 1)
		return
	}
	w.used += copy(w.block[w.used:], values)
}

func walkTrail(w *walker, name string, values *[TrailFrames]int16) {
	if w.job > encoding {
		visitAll(w, name, values[:], 2)
		return
	}
	out := (*[2 * TrailFrames]byte)(w.block[w.used:])
	for i := 0; i < TrailFrames-1; i += 2 {
		binary.LittleEndian.PutUint32(out[2*i:], uint32(uint16(values[i]))|uint32(uint16(values[i+1]))<<16)
	}
	w.used += len(out)
}

type leaf interface {
	~uint8 | ~int8 | ~uint16 | ~int16 | ~uint32 | ~int32
}

// visit decodes or lists one field of the given size in bytes.
func visit[T leaf](w *walker, name string, value *T, size int) {
	if w.job == listing {
		w.fields = append(w.fields, field{w.record, w.prefix + name, fmt.Sprint(*value), int64(*value)})
		return
	}
	var raw [4]byte
	copy(raw[:size], w.bytes[min(w.used, len(w.bytes)):])
	*value = T(binary.LittleEndian.Uint32(raw[:]))
	w.used += size
}

func visitAll[T leaf](w *walker, name string, values []T, size int) {
	for i := range values {
		element := name
		if w.job == listing {
			element = fmt.Sprintf("%s[%d]", name, i)
		}
		visit(w, element, &values[i], size)
	}
}
