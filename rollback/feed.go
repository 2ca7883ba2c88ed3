package rollback

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrSpectatorBehind says that a [Spectator] needs frames that are not to be had.
// It must start again from a new [Checkpoint].
var ErrSpectatorBehind = errors.New("rollback: the spectator is too far behind")

// A piece of the feed:
//
//	seal    2 bytes   as in a packet, with the epoch's bits inverted
//	after   varint    the frame before its first
//	count   varint    frames<<1, plus 1 if they end the match
//	chain   4         of its last frame
//	runs              for each slot, unless count is 0

// AppendFeed appends to dst one piece of the confirmed match for a [Spectator]: the
// frames that follow after, as many as fit in [MaxPacketBytes]. It returns the last
// of them, which is the next call's after; the first call's is the Frame of the
// spectator's [Checkpoint]. With nothing new to say it returns dst and after
// unchanged, and there is nothing to send.
//
// The session keeps nothing for a spectator, so none can hold up the match. It has
// about the last 400 frames; for older ones the error is [ErrSpectatorBehind].
func (s *Session[S, I]) AppendFeed(dst []byte, after int) (data []byte, last int, err error) {
	return s.line.feed(dst, after, s.epoch)
}

func (t *timeline[S, I]) feed(dst []byte, after int, epoch uint16) (data []byte, last int, err error) {
	if err := t.misuse(); err != nil {
		return dst, after, err
	}
	if after > t.confirmed {
		return dst, after, fmt.Errorf("rollback: feeding from frame %d, but only %d are confirmed", after, t.confirmed)
	}
	if !t.holdsAfter(after) {
		return dst, after, ErrSpectatorBehind
	}
	last = min(t.confirmed, after+t.pieceRoom())
	if last == after && last != t.end {
		return dst, after, nil
	}
	data = t.appendPiece(append(dst, 0, 0), after, last)
	seal(data[len(dst):], ^epoch)
	return data, last, nil
}

// pieceRoom returns how many frames are sure to fit in a packet that holds a piece.
func (t *timeline[S, I]) pieceRoom() int {
	return t.log.layout.room(t.log.players, maxHeader(t.log.players))
}

// holdsAfter reports whether every confirmed frame after the given one is still held.
func (t *timeline[S, I]) holdsAfter(after int) bool {
	for slot := range t.log.players {
		if after+1 < t.log.oldest(slot) {
			return false
		}
	}
	return after > t.confirmed-history
}

// appendPiece writes all of a piece but its seal.
func (t *timeline[S, I]) appendPiece(b []byte, after, last int) []byte {
	count := uint64(last-after) << 1
	if last == t.end {
		count |= 1
	}
	b = binary.AppendUvarint(b, uint64(after))
	b = binary.AppendUvarint(b, count)
	b = binary.LittleEndian.AppendUint32(b, t.chains[ring(last)])
	var inputs [history]I // the log's own ring lacks the inputs of those who left
	for slot := range t.log.players {
		for f := after + 1; f <= last; f++ {
			inputs[ring(f)] = t.log.at(slot, f)
		}
		b = appendRuns(b, &t.log.layout, &inputs, after+1, last)
	}
	return b
}

// piece is a decoded piece of the feed.
type piece[I comparable] struct {
	after  int
	check  check
	inputs [maxPlayers][maxBlock]I
}

func (p *piece[I]) decode(data []byte, log *inputLog[I], epoch uint16) error {
	r, err := unseal(data, ^epoch)
	if err != nil {
		return err
	}
	return p.read(&r, log)
}

// read takes a piece that fills the rest of a packet.
func (p *piece[I]) read(r *reader, log *inputLog[I]) error {
	p.after = r.uvarint()
	count := r.uvarint()
	frames := count >> 1
	p.check = check{frame: p.after + frames, chain: uint32(r.fixed(4))}
	if count&1 != 0 {
		p.check.verdict = lastFrame
	}
	for slot := 0; slot < log.players && frames > 0; slot++ {
		if readRuns(r, &log.layout, &p.inputs[slot]) != frames {
			return ErrInvalidPacket
		}
	}
	if r.bad || len(r.rest) > 0 {
		return ErrInvalidPacket
	}
	return nil
}

// extend adds the frames that the log lacks. The piece must start within the
// log, or right after it.
func (p *piece[I]) extend(log *inputLog[I]) {
	for slot := range log.players {
		for f := log.have[slot] + 1; f <= p.check.frame; f++ {
			log.push(slot, p.inputs[slot][f-p.after-1])
		}
	}
}
