package rollback

import (
	"encoding/binary"
	"fmt"
	"math/bits"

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
	verbatim  bool   // a packet has an input just as memory does
	everyByte uint64 // the mask of a whole input
	maskBytes int    // the size of a mask in a packet; 0 if inputs are always written in full
}

func layoutOf[I comparable]() (layout, error) {
	bytes, err := inputbytes.LayoutOf[I]()
	if err != nil {
		return layout{}, fmt.Errorf("rollback: %w", err)
	}
	size := len(inputbytes.Memory(new(I)))
	l := layout{Layout: bytes, verbatim: size == len(bytes.Offsets) && bytes.Bools == 0, everyByte: 1<<len(bytes.Offsets) - 1}
	if len(l.Offsets) > plainBytes {
		l.maskBytes = (len(l.Offsets) + 7) / 8
	}
	for i, offset := range l.Offsets {
		l.verbatim = l.verbatim && offset == i
	}
	return l, nil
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
		for held := *input; next <= last && inputs[ring(next)] == held; {
			next++
		}
		head := uint64(next-first) << 1
		if next <= last {
			head |= 1
		}
		is, written := inputbytes.Memory(input), l.everyByte
		if l.maskBytes > 0 {
			head <<= 1
			// A mask is worth its bytes only if more than as many are the same.
			if changed := l.differences(inputbytes.Memory(before), is); bits.OnesCount64(written^changed) > l.maskBytes {
				head, written = head|1, changed
			}
		}
		b = binary.AppendUvarint(b, head)
		if l.verbatim && written == l.everyByte {
			b = append(b, is...)
		} else {
			b = l.appendInput(b, is, written)
		}
		before, first = input, next
	}
	return b
}

// differences is the mask of the bytes in which two inputs differ.
func (l *layout) differences(before, input []byte) (mask uint64) {
	at := 0
	for le := binary.LittleEndian; l.verbatim && at+8 <= len(input); at += 8 {
		mask |= nonzeroBytes(le.Uint64(before[at:])^le.Uint64(input[at:])) << uint(at)
	}
	for ; at < len(l.Offsets); at++ {
		if offset := l.Offsets[at]; input[offset] != before[offset] {
			mask |= 1 << uint(at)
		}
	}
	return mask
}

// nonzeroBytes has a bit for each byte of a word that is not zero.
func nonzeroBytes(word uint64) uint64 {
	const low7 = 0x7f7f7f7f7f7f7f7f
	tops := (word&low7 + low7 | word) &^ low7
	return tops * 0x0002040810204081 >> 56 // The product gathers them in its highest byte.
}

// appendInput writes some of an input's bytes, after their mask unless they are all of it.
func (l *layout) appendInput(b, input []byte, written uint64) []byte {
	if written != l.everyByte {
		for i := range l.maskBytes {
			b = append(b, byte(written>>(8*i)))
		}
	}
	for ; written != 0; written &= written - 1 {
		b = append(b, input[l.Offsets[bits.TrailingZeros64(written)]])
	}
	return b
}

// readRuns decodes what appendRuns wrote into dst, and returns the count.
func readRuns[I comparable](r *reader, l *layout, dst *[maxBlock]I) int {
	var input I
	for n, mayMask := 0, l.maskBytes > 0; ; {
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
		for i, run := 0, dst[n:n+length]; i < len(run); i++ {
			run[i] = input
		}
		if n += length; head&1 == 0 {
			return n
		}
	}
}

// readInput turns the input of one run into that of the next.
func (l *layout) readInput(r *reader, input []byte, masked bool) {
	written := l.everyByte
	if masked {
		written &= r.fixed(l.maskBytes)
	}
	rest := r.rest
	for ; written != 0; written &= written - 1 {
		i := bits.TrailingZeros64(written)
		if len(rest) == 0 || l.Bools>>i&1 != 0 && rest[0] > 1 {
			r.bad = true
			return
		}
		input[l.Offsets[i]], rest = rest[0], rest[1:]
	}
	r.rest = rest
}

// reader takes numbers off untrusted bytes. After a failure it is bad, and
// what it returns means nothing.
type reader struct {
	rest []byte
	bad  bool
}

// byte and short are quicker forms of fixed(1) and fixed(2).
func (r *reader) byte() (v uint8) {
	if len(r.rest) < 1 {
		r.bad = true
		return 0
	}
	v, r.rest = r.rest[0], r.rest[1:]
	return v
}

func (r *reader) short() (v uint16) {
	if len(r.rest) < 2 {
		r.bad = true
		return 0
	}
	v, r.rest = binary.LittleEndian.Uint16(r.rest), r.rest[2:]
	return v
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
