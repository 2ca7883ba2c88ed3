package rollback

import (
	"encoding/binary"
	"time"
)

// The packets of a refereed match. An input's sequence number is the frame that
// it is meant for. An upload goes from a client to the referee:
//
//	seal     2 bytes   as between peers
//	flags    1
//	have     varint    the last settled frame that it holds
//	head     varint    its last input frame, less have
//	timing   4         if withTiming: stamp, echo
//	ask                if withAsk: serial 1, base 4, and the set of chunks held
//	runs               if withInputs, for each of its slots: the unacknowledged ones,
//	                   up to head
//
// A ruling comes back:
//
//	seal, flags
//	frame    varint    the last settled
//	ack      varint    the last of this client's inputs to have come, less frame
//	timing   4         if withTiming
//	piece              as in the feed: settled inputs and their chained checksum
//
// and so does a chunk of a snapshot:
//
//	seal, flags        isChunk
//	serial   1         of the ask that it answers
//	size     varint    of the whole
//	index    varint
//	bytes
const (
	withTiming = 1 << iota
	withEcho
	withInputs
	withAsk
	atEnd // an upload's sender has the last frame right; a ruling's knows that
	isOut // the client has been dropped
	isChunk
	isSequel // the upload goes on from one that had no room for all the inputs

	uploadFlags = withTiming | withEcho | withInputs | withAsk | atEnd | isSequel
	rulingFlags = withTiming | withEcho | atEnd | isOut

	// maxRuling is the most frames in one ruling, and so the furthest apart that
	// a client's checksums are compared.
	maxRuling = 64
	// maxUploadHeader bounds all of an upload but its runs.
	maxUploadHeader = 2 + 1 + 5 + 5 + 4 + (1 + 4 + 2 + maxChunks/8)
)

// ask is a client's request for a snapshot.
type ask struct {
	serial uint8    // counts its requests
	base   uint32   // names the snapshot that it holds, to make a delta from
	held   chunkSet // the chunks of the answer that have come
}

type upload[I comparable] struct {
	flags      uint8
	have, head int
	timing     timing
	ask        ask
	count      int                     // of inputs, which end at head
	inputs     [maxPlayers][maxBlock]I // by slot
}

func (p *upload[I]) decode(data []byte, l *layout, from slots, epoch uint16) error {
	r, err := unseal(data, epoch)
	if err != nil {
		return err
	}
	p.flags, p.have = r.byte(), r.uvarint()
	p.head, p.count = p.have+r.varint(), 0
	p.timing = readTiming(&r, p.flags)
	if p.flags&withAsk != 0 {
		p.ask = ask{r.byte(), uint32(r.fixed(4)), readChunkSet(&r)}
	}
	for rest := from; rest != 0 && p.flags&withInputs != 0; rest = rest.rest() {
		count := readRuns(&r, l, &p.inputs[rest.first()])
		r.bad = r.bad || rest != from && count != p.count
		p.count = count
	}
	if r.bad || len(r.rest) > 0 || p.flags&^uploadFlags != 0 || p.head < p.count {
		return ErrInvalidPacket
	}
	return nil
}

// linkEnd is one end of the link between a client and the referee.
type linkEnd struct {
	clock       linkClock
	heardAt     time.Duration
	sinceReport int // ticks
}

func (l *linkEnd) start(now time.Duration) {
	l.heardAt, l.clock.stampAt, l.sinceReport = now, now-maxRoundTrip, reportTicks
}

func (l *linkEnd) hear(now time.Duration, flags uint8, t timing) {
	l.heardAt = now
	if flags&withTiming != 0 {
		l.clock.receive(now, t, flags&withEcho != 0)
	}
}

// appendTiming adds the timing to a packet, and its flags, once in a while.
func (l *linkEnd) appendTiming(packet []byte, now time.Duration) []byte {
	if l.sinceReport++; l.sinceReport < reportTicks {
		return packet
	}
	l.sinceReport = 0
	t, echoed := l.clock.report(now)
	if packet[2] |= withTiming; echoed {
		packet[2] |= withEcho
	}
	return binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(packet, t.stamp), t.echo)
}

func readTiming(r *reader, flags uint8) timing {
	if flags&withTiming == 0 {
		return timing{}
	}
	return timing{stamp: r.short(), echo: r.short()}
}
