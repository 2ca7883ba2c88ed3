package rollback

import (
	"encoding/binary"
	"time"
)

// The most that a client is sent depends on the clock, and never on how much it asks.
const (
	// quietAfter is the silence after which a client's acknowledgement is taken
	// to be out of date. It is then sent just the last quietFrames, which is
	// enough to follow the match if only its own packets are being lost.
	quietAfter  = 250 * time.Millisecond
	quietFrames = 16
	// backlogTicks is the time between rounds of old frames, of up to
	// backlogRulings times a tick's worth each, for a client that is catching up.
	backlogTicks   = 4
	backlogRulings = 4
	// snapshotTicks is the least time between two snapshots for one client.
	snapshotTicks = 15
	// A snapshot goes no faster than to take chunkTicks, nor than maxTickChunks a tick.
	chunkTicks    = 64
	maxTickChunks = 16
)

// snapshots is the referee's side of one client's snapshots.
type snapshots struct {
	ask    ask
	asking bool

	base, latest []byte // encoded states: the last that it acknowledged, and the last sent
	answer       []byte // for ask, or empty
	chunk        int    // the next to send
	// credit is how many chunks may be sent: one for each tick, and one for each that
	// has arrived. So the rate grows until the link loses about a chunk a tick.
	credit, arrived int
	nextAt          int // the flush from which another may be made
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
	if held := a.held.count(); len(s.answer) > 0 && held > s.arrived {
		s.credit, s.arrived = s.credit+held-s.arrived, held
	}
}

// rulingRoom returns how many frames go in one ruling, and how many in a tick's rulings.
func (r *Referee[S, I]) rulingRoom() (room, reach int) {
	room = min(maxRuling, r.line.pieceRoom())
	return room, room * packetsToReach(room)
}

// flush makes this tick's packets.
func (r *Referee[S, I]) flush() []Packet {
	r.out.reset()
	r.flushes++
	done := r.Status() == StatusDone
	_, reach := r.rulingRoom()
	for slot := range r.seats {
		s := &r.seats[slot]
		if s.uploads = 0; !r.isAddress(slot) || s.left != 0 && !s.owed {
			continue
		}
		s.owed = false
		frame := r.line.frame
		listening := s.left == 0 && s.heard && r.now-s.heardAt < quietAfter
		after := s.have
		if !listening || frame-after > reach {
			after = max(after, frame-quietFrames)
		}
		if listening && after > s.have && r.flushes%backlogTicks == 0 && r.line.holdsAfter(s.have) {
			for from := s.have; from < min(after, s.have+backlogRulings*reach); from += reach {
				r.sendRulings(slot, from, min(from+reach, frame))
			}
		}
		r.sendRulings(slot, after, frame)
		// The caller may stop once it is done, so that packet may be the last.
		if done {
			r.out.repeat(changeCopies)
		}
		if listening && s.snapshots.asking {
			r.sendChunks(slot)
		}
	}
	return r.out.packets
}

// sendRulings sends some frames, in one ruling or as many as they need.
func (r *Referee[S, I]) sendRulings(slot, after, last int) {
	room, _ := r.rulingRoom()
	for ; last-after > room; after += room {
		r.sendRuling(slot, after, after+room)
	}
	r.sendRuling(slot, after, last)
}

func (r *Referee[S, I]) sendRuling(slot, after, last int) {
	s, flags := &r.seats[slot], uint8(0)
	if s.atEnd {
		flags = atEnd
	}
	if s.left != 0 {
		flags = isOut
	}
	b := binary.AppendUvarint(append(r.out.begin(), flags), uint64(r.line.frame))
	b = binary.AppendVarint(b, int64(s.head-r.line.frame))
	r.out.send(slot, r.line.appendPiece(s.appendTiming(b, r.now), after, last), s.epoch)
}

// sendChunks sends some of the chunks that the client lacks, each in its turn.
func (r *Referee[S, I]) sendChunks(slot int) {
	s := &r.seats[slot].snapshots
	if len(s.answer) == 0 && r.flushes >= s.nextAt {
		r.takeSnapshot(slot)
	}
	chunks := chunksOf(s.answer)
	most := min((chunks+chunkTicks-1)/chunkTicks, maxTickChunks)
	s.credit = min(s.credit+1, 2*most)
	for tried, sent := 0, 0; tried < chunks && sent < most && s.credit > 0; tried++ {
		index := s.chunk
		s.chunk = (index + 1) % chunks
		if s.ask.held.has(index) {
			continue
		}
		b := append(r.out.begin(), isChunk, s.ask.serial)
		b = binary.AppendUvarint(b, uint64(len(s.answer)))
		b = binary.AppendUvarint(b, uint64(index))
		b = append(b, s.answer[index*chunkBytes:min((index+1)*chunkBytes, len(s.answer))]...)
		r.out.send(slot, b, r.seats[slot].epoch)
		s.credit--
		sent++
	}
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
	s.latest, s.nextAt = r.game.Encode(nil, state), r.flushes+snapshotTicks
	s.chunk, s.credit, s.arrived = 0, 0, 0
	if len(s.latest) > maxState {
		r.Drop(slot) // it could never play again
		return
	}
	le := binary.LittleEndian
	b := binary.AppendUvarint(s.answer[:0], uint64(r.line.frame))
	b = le.AppendUint64(le.AppendUint64(b, r.line.chain), r.game.Checksum(state))
	s.answer = appendDelta(le.AppendUint32(b, nameOf(s.base)), s.base, s.latest)
}
