package rollback

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

// RefereedGame is a [Game] whose state can be sent, which a [Referee] does for a
// [Resync].
type RefereedGame[S any, I comparable] interface {
	Game[S, I]
	// Encode appends the state to dst. It must take at most [MaxStateBytes], or the
	// client that needs it is dropped. Only the difference from an earlier state
	// is sent, which is smallest if each field keeps its place.
	Encode(dst []byte, state *S) []byte
	// Decode overwrites state with what Encode wrote, and must not keep data. The
	// bytes come from the network, so it must refuse a state that is not safe to step.
	Decode(state *S, data []byte) error
}

// A snapshot, before it is cut into chunks:
//
//	frame     varint
//	chain     8 bytes
//	checksum  8
//	base      4        names the encoding that the delta is from
//	delta
const (
	chunkBytes  = 1024
	maxChunks   = maxState/chunkBytes + 64 // a delta can be a little longer than its state
	maxSnapshot = maxChunks * chunkBytes
)

// nameOf names an encoded state. That of no bytes is 0.
func nameOf(encoding []byte) uint32 { return crc32.Checksum(encoding, castagnoli) }

func chunksOf(snapshot []byte) int { return (len(snapshot) + chunkBytes - 1) / chunkBytes }

// chunkSet is a set of the chunks of a snapshot.
type chunkSet [maxChunks / 8]byte

func (c *chunkSet) add(index int)      { c[index/8] |= 1 << (index % 8) }
func (c *chunkSet) has(index int) bool { return c[index/8]>>(index%8)&1 != 0 }

func (c *chunkSet) count() (n int) {
	for _, b := range c {
		n += bits.OnesCount8(b)
	}
	return n
}

// appendTo writes the set's bytes up to the last that is not zero, after their count.
func (c *chunkSet) appendTo(b []byte) []byte {
	size := len(c)
	for size > 0 && c[size-1] == 0 {
		size--
	}
	return append(binary.AppendUvarint(b, uint64(size)), c[:size]...)
}

func readChunkSet(r *reader) (c chunkSet) {
	size := r.uvarint()
	if r.bad = r.bad || size > min(len(c), len(r.rest)); !r.bad {
		r.rest = r.rest[copy(c[:size], r.rest):]
	}
	return c
}

// appendDelta writes target as its length and then, in turn, a count of bytes
// that are as in base and a counted stretch of new ones. Past its end, base is zeros.
func appendDelta(b, base, target []byte) []byte {
	// A shorter gap costs more to skip than to spell out.
	const minGap = 4
	same := func(i int) bool {
		return i < len(base) && target[i] == base[i] || i >= len(base) && target[i] == 0
	}
	b = binary.AppendUvarint(b, uint64(len(target)))
	for done := 0; ; {
		start := done
		for start < len(target) && same(start) {
			start++
		}
		if start == len(target) {
			return b
		}
		end := start + 1
		for i := end; i < len(target) && i < end+minGap; i++ {
			if !same(i) {
				end = i + 1
			}
		}
		b = binary.AppendUvarint(b, uint64(start-done))
		b = binary.AppendUvarint(b, uint64(end-start))
		b, done = append(b, target[start:end]...), end
	}
}

// readDelta returns the target that appendDelta was given.
func readDelta(r *reader, base []byte) []byte {
	size := r.uvarint()
	if r.bad = r.bad || size > maxState; r.bad {
		return nil
	}
	target := make([]byte, size)
	copy(target, base)
	for rest := target; len(r.rest) > 0; {
		skip, count := r.uvarint(), r.uvarint()
		if r.bad = r.bad || skip > len(rest) || count > len(rest)-skip || count > len(r.rest); r.bad {
			return nil
		}
		copy(rest[skip:], r.rest[:count])
		rest, r.rest = rest[skip+count:], r.rest[count:]
	}
	return target
}
