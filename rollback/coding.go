package rollback

import (
	"encoding/binary"
	"math/bits"
)

// maxBlock is the most frames of one slot's inputs that a packet carries.
const maxBlock = 128

// width is the size of an input in bytes.
func width[I Input]() int { return bits.Len64(uint64(^I(0))) / 8 }

// blockRoom returns how many frames of each of some slots are sure to fit in a
// packet.
func blockRoom[I Input](blocks int) int {
	return min(maxBlock, (MaxPacketBytes-maxHeader)/(blocks*(1+width[I]())))
}

// appendRuns codes the inputs of frames first to last, at least one, as runs.
// A run is a varint, twice its length plus 1 if another run follows, and then
// the input, low byte first. A frame takes at most 1 + width bytes.
func appendRuns[I Input](b []byte, inputs *[history]I, first, last int) []byte {
	for first <= last {
		input, next := inputs[ring(first)], first+1
		for next <= last && inputs[ring(next)] == input {
			next++
		}
		head := uint64(next-first) << 1
		if next <= last {
			head |= 1
		}
		b = binary.AppendUvarint(b, head)
		for i := range width[I]() {
			b = append(b, byte(uint64(input)>>(8*i)))
		}
		first = next
	}
	return b
}

// readRuns decodes what appendRuns wrote into dst, and returns the count.
func readRuns[I Input](r *reader, dst *[maxBlock]I) int {
	for n := 0; ; {
		head := r.uvarint()
		input := I(r.fixed(width[I]()))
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
