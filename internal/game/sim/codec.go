package sim

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/backstep-game/backstep/internal/fields"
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
type Difference = fields.Difference

// Diff returns the fields in which two states differ.
//
//determinism:ok it is for reports, and no step calls it
func Diff(a, b *State) []Difference { return fields.Compare(a.Fields(), b.Fields()) }

// Fields lists the state, in the order of its encoding.
func (s *State) Fields() []fields.Field {
	w := walker{job: listing}
	s.walk(&w)
	return w.listed()
}

//determinism:ok it is for reports, and no step calls it
func (w *walker) listed() []fields.Field {
	list := make([]fields.Field, len(w.fields))
	for i, f := range w.fields {
		list[i] = fields.Of(f.name, f.value)
	}
	return list
}
