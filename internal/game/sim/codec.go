package sim

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"
)

// Checksum returns a hash of every field. It is taken from their encoding and
// not from memory, so it is the same whatever the byte order and padding.
func (s *State) Checksum() uint64 {
	w := walker{job: hashing}
	s.walk(&w)
	return xxh3.Hash(w.block[:w.used]) //determinism:ok xxh3 is the same on every processor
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
	copy(w.record[:], data)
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
	// A value is "none" where its state lacks the fighter, the entity or the field.
	A string `json:"a"`
	B string `json:"b"`
}

// Diff returns the fields in which two states differ.
func Diff(a, b *State) []Difference { return diffFields(a.fields(), b.fields()) }

// diffFields merges two lists that are in walk order. Either may lack a record,
// or a field that a later version added.
func diffFields(inA, inB []field) (differences []Difference) {
	const missing = "none"
	namesA, namesB := sortedNames(inA), sortedNames(inB)
	lacks := func(names []string, name string) bool {
		_, found := slices.BinarySearch(names, name)
		return !found
	}
	for len(inA) > 0 || len(inB) > 0 {
		switch {
		case len(inA) > 0 && lacks(namesB, inA[0].name):
			differences = append(differences, Difference{inA[0].name, fmt.Sprint(inA[0].value), missing})
			inA = inA[1:]
		case lacks(namesA, inB[0].name):
			differences = append(differences, Difference{inB[0].name, missing, fmt.Sprint(inB[0].value)})
			inB = inB[1:]
		default:
			if inA[0].value != inB[0].value {
				differences = append(differences, inA[0].against(inB[0]))
			}
			inA, inB = inA[1:], inB[1:]
		}
	}
	return differences
}

func sortedNames(fields []field) []string {
	names := make([]string, len(fields))
	for i := range fields {
		names[i] = fields[i].name
	}
	slices.Sort(names)
	return names
}

// against adds the numbers if the words for the two values are the same.
func (f field) against(other field) Difference {
	a, b := fmt.Sprint(f.value), fmt.Sprint(other.value)
	if a == b {
		a, b = fmt.Sprintf("%s (%d)", a, f.value), fmt.Sprintf("%s (%d)", b, other.value)
	}
	return Difference{f.name, a, b}
}

func (s *State) fields() []field {
	w := walker{job: listing}
	s.walk(&w)
	return w.fields
}
