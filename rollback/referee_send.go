package rollback

import (
	"encoding/binary"
	"math/bits"
	"time"
)

// What a client is sent depends on the clock, and never on how much it asks.
const (
	// quietAfter is the silence after which a client's acknowledgement is taken
	// to be out of date. It is then sent just the last quietFrames, which is
	// enough to follow the match if only its own packets are being lost.
	quietAfter  = 250 * time.Millisecond
	quietFrames = 16
	// backlogTicks is the time between rounds of old frames, of up to
	// backlogRulings each, for a client that is catching up.
	backlogTicks   = 4
	backlogRulings = 4
	// snapshotTicks is the least time between two snapshots for one client.
	snapshotTicks = 15
	// maxFlush is the most packets that one client gets in a tick.
	maxFlush = changeCopies + backlogRulings + 1
)

// snapshots is the referee's side of one client's snapshots.
type snapshots struct {
	ask    ask
	asking bool

	base, latest []byte // encoded states: the last that it acknowledged, and the last sent
	answer       []byte // for ask, or empty
	chunk        int    // the next to send
	nextAt       int    // the flush from which another may be made
}

func (s *snapshots) hear(asking bool, a ask) {
	age := int8(s.ask.serial - a.serial)
	if s.asking = asking; !asking || age > 0 {
		return
	}
	if age < 0 {
		s.answer = s.answer[:0]
	}
	s.ask = a
}

// flush makes this tick's packets.
func (r *Referee[S, I]) flush() []Packet {
	r.out, r.buffer = r.out[:0], r.buffer[:0]
	r.flushes++
	done := r.Status() == StatusDone
	for slot := range r.seats {
		s := &r.seats[slot]
		if s.pleas = 0; !r.isClient(slot) || s.left != 0 && !s.owed {
			continue
		}
		s.owed = false
		frame, room := r.line.frame, min(maxRuling, blockRoom[I](len(r.seats)))
		listening := s.left == 0 && s.heard && r.now-s.heardAt < quietAfter
		after := s.have
		if !listening || frame-after > room {
			after = max(after, frame-quietFrames)
		}
		if listening && after > s.have && r.flushes%backlogTicks == 0 && r.line.holdsAfter(s.have) {
			for from := s.have; from < min(after, s.have+backlogRulings*room); from += room {
				r.sendRuling(slot, from, min(from+room, frame))
			}
		}
		r.sendRuling(slot, after, frame)
		// The caller may stop once it is done, so that packet may be the last.
		for i := 1; done && i < changeCopies; i++ {
			r.out = append(r.out, r.out[len(r.out)-1])
		}
		if listening && s.snapshots.asking {
			r.sendChunk(slot)
		}
	}
	return r.out
}

// begin starts a packet in the buffer's free space, which is always enough.
func (r *Referee[S, I]) begin(flags uint8) []byte {
	return append(r.buffer[len(r.buffer):], 0, 0, flags)
}

func (r *Referee[S, I]) send(slot int, packet []byte) {
	r.buffer = r.buffer[:len(r.buffer)+len(packet)]
	r.out = append(r.out, Packet{slot, seal(packet, r.seats[slot].epoch)})
}

func (r *Referee[S, I]) sendRuling(slot, after, last int) {
	s, flags := &r.seats[slot], uint8(0)
	if s.atEnd {
		flags = atEnd
	}
	if s.left != 0 {
		flags = isOut
	}
	b := binary.AppendUvarint(r.begin(flags), uint64(r.line.frame))
	b = binary.AppendVarint(b, int64(s.head-r.line.frame))
	r.send(slot, r.line.appendPiece(s.appendTiming(b, r.now), after, last))
}

// sendChunk sends one of the chunks that the client lacks, each in its turn.
func (r *Referee[S, I]) sendChunk(slot int) {
	s := &r.seats[slot].snapshots
	if len(s.answer) == 0 && r.flushes >= s.nextAt {
		r.takeSnapshot(slot)
	}
	lacks := allChunks(len(s.answer)) &^ s.ask.held
	if lacks == 0 {
		return
	}
	index := (s.chunk + bits.TrailingZeros64(bits.RotateLeft64(lacks, -s.chunk))) % 64
	s.chunk = index + 1
	b := append(r.begin(isChunk), s.ask.serial)
	b = binary.AppendUvarint(b, uint64(len(s.answer)))
	b = binary.AppendUvarint(b, uint64(index))
	r.send(slot, append(b, s.answer[index*chunkBytes:min((index+1)*chunkBytes, len(s.answer))]...))
}

func (r *Referee[S, I]) takeSnapshot(slot int) {
	s, state := &r.seats[slot].snapshots, r.line.present()
	switch s.ask.base {
	case nameOf(s.base):
	case nameOf(s.latest):
		s.base = s.latest
	default:
		s.base = nil
	}
	s.latest, s.chunk, s.nextAt = r.game.Encode(nil, state), 0, r.flushes+snapshotTicks
	if len(s.latest) > maxState {
		r.Drop(slot) // it could never play again
		return
	}
	le := binary.LittleEndian
	b := binary.AppendUvarint(s.answer[:0], uint64(r.line.frame))
	b = le.AppendUint64(le.AppendUint64(b, r.line.chain), r.game.Checksum(state))
	s.answer = appendDelta(le.AppendUint32(b, nameOf(s.base)), s.base, s.latest)
}
