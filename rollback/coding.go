package rollback

import (
	"encoding/binary"
	"fmt"

	"github.com/backstep-game/backstep/internal/inputbytes"
)

const (
	// maxBlock is the most frames of one slot's inputs that a packet carries.
	maxBlock = 128
	// minReach is how many frames one tick's packets can always carry between them.
	minReach = 28
	// plainBytes is the size of the largest input that is always written in full.
	plainBytes = 2
)

// layout says how the inputs of one type are written.
type layout struct {
	inputbytes.Layout
	verbatim bool // a packet has an input just as memory does
}

func layoutOf[I comparable]() (layout, error) {
	bytes, err := inputbytes.LayoutOf[I]()
	if err != nil {
		return layout{}, fmt.Errorf("rollback: %w", err)
	}
	size := len(inputbytes.Memory(new(I)))
	l := layout{bytes, size == len(bytes.Offsets) && bytes.Bools == 0}
	for i, offset := range l.Offsets {
		l.verbatim = l.verbatim && offset == i
	}
	return l, nil
}

// maskBytes is the size of the mask that says which bytes of an input are written.
func (l *layout) maskBytes() int {
	if len(l.Offsets) <= plainBytes {
		return 0
	}
	return (len(l.Offsets) + 7) / 8
}

// room returns how many frames of each of some slots are sure to fit in a packet,
// beside so many other bytes.
func (l *layout) room(blocks, header int) int {
	return min(maxBlock, (MaxPacketBytes-header)/(blocks*(1+len(l.Offsets))))
}

// packetsToReach returns how many packets with room for so many frames carry minReach.
func packetsToReach(room int) int { return (minReach + room - 1) / room }

// appendRuns codes the inputs of frames first to last, at least one, as runs.
// A run is a varint, twice its length plus 1 if another run follows, and then
// the input. For one of over plainBytes the varint has one more low bit. If that is set,
// the input is a mask of the bytes that differ from the run before, or from zero, and then
// those bytes.
func appendRuns[I comparable](b []byte, l *layout, inputs *[history]I, first, last int) []byte {
	var zero I
	before := &zero
	for first <= last {
		input, next := &inputs[ring(first)], first+1
		for next <= last && inputs[ring(next)] == *input {
			next++
		}
		head := uint64(next-first) << 1
		if next <= last {
			head |= 1
		}
		was, is, masked := inputbytes.Memory(before), inputbytes.Memory(input), false
		if l.maskBytes() > 0 {
			if head, masked = head<<1, l.masksWell(was, is); masked {
				head |= 1
			}
		}
		b = binary.AppendUvarint(b, head)
		if l.verbatim && !masked {
			b = append(b, is...)
		} else {
			b = l.appendInput(b, was, is, masked)
		}
		before, first = input, next
	}
	return b
}

// masksWell reports whether a mask would make an input shorter.
func (l *layout) masksWell(before, input []byte) bool {
	same := 0
	for _, offset := range l.Offsets {
		if input[offset] == before[offset] {
			same++
		}
	}
	return same > l.maskBytes()
}

func (l *layout) appendInput(b, before, input []byte, masked bool) []byte {
	mask := len(b)
	for masked && len(b) < mask+l.maskBytes() {
		b = append(b, 0)
	}
	for i, offset := range l.Offsets {
		if !masked {
			b = append(b, input[offset])
		} else if input[offset] != before[offset] {
			b[mask+i/8] |= 1 << (i % 8)
			b = append(b, input[offset])
		}
	}
	return b
}

// readRuns decodes what appendRuns wrote into dst, and returns the count.
func readRuns[I comparable](r *reader, l *layout, dst *[maxBlock]I) int {
	var input I
	for n, mayMask := 0, l.maskBytes() > 0; ; {
		head, masked := r.uvarint(), false
		if mayMask {
			head, masked = head>>1, head&1 != 0
		}
		if memory := inputbytes.Memory(&input); l.verbatim && !masked && len(r.rest) >= len(memory) {
			r.rest = r.rest[copy(memory, r.rest[:len(memory)]):]
		} else {
			l.readInput(r, memory, masked)
		}
		length := head >> 1
		if r.bad || length == 0 || length > maxBlock-n {
			r.bad = true
			return 0
		}
		for range length {
			dst[n] = input
			n++
		}
		if head&1 == 0 {
			return n
		}
	}
}

// readInput turns the input of one run into that of the next.
func (l *layout) readInput(r *reader, input []byte, masked bool) {
	written := ^uint64(0)
	if masked {
		written = r.fixed(l.maskBytes())
	}
	for i, offset := range l.Offsets {
		if written>>i&1 == 0 {
			continue
		}
		if b := byte(r.fixed(1)); b <= 1 || l.Bools>>i&1 == 0 {
			input[offset] = b
		} else {
			r.bad = true
		}
	}
}

// reader takes numbers off untrusted bytes. After a failure it is bad, and
// what it returns means nothing.
type reader struct {
	rest []byte
	bad  bool
}

// fixed reads a number of size bytes, low byte first.
func (r *reader) fixed(size int) (v uint64) {
	if len(r.rest) < size {
		r.bad = true
		return 0
	}
	for i, b := range r.rest[:size] {
		v |= uint64(b) << (8 * uint(i))
	}
	r.rest = r.rest[size:]
	return v
}

// uvarint reads a number up to maxFrame.
func (r *reader) uvarint() int {
	if len(r.rest) > 0 && r.rest[0] < 0x80 {
		v := r.rest[0]
		r.rest = r.rest[1:]
		return int(v)
	}
	v, n := binary.Uvarint(r.rest)
	if n <= 0 || v > maxFrame {
		r.bad = true
		return 0
	}
	r.rest = r.rest[n:]
	return int(v)
}

// varint reads what [binary.AppendVarint] wrote.
func (r *reader) varint() int {
	v := r.uvarint()
	return v>>1 ^ -(v & 1)
}
