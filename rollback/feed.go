package rollback

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrBehind says that a spectator needs frames that are not to be had. It must
// start again from a new [Session.Checkpoint].
var ErrBehind = errors.New("rollback: the spectator is too far behind")

// A piece of the feed:
//
//	seal    2 bytes   as in a packet, with the epoch's bits inverted
//	after   varint    the frame before its first
//	count   varint    frames<<1, plus 1 if they end the match
//	chain   4         of its last frame
//	runs              for each slot, unless count is 0

// Feed appends to dst one piece of the confirmed match for a [Spectator]: the
// frames that follow after, as many as fit in [MaxPacket]. It returns the last
// of them, which is the next call's after. With nothing new to say it returns
// dst and after unchanged.
//
// The session keeps nothing for a spectator, so none can hold up the match. It
// has the last 7 seconds or so of frames; before those the error is [ErrBehind].
func (s *Session[S, I]) Feed(dst []byte, after int) (data []byte, last int, err error) {
	line, log := &s.line, &s.line.log
	if after > line.confirmed {
		return dst, after, fmt.Errorf("rollback: feeding from frame %d, but only %d are confirmed", after, line.confirmed)
	}
	for slot := range s.players {
		if after+1 < log.oldest(slot) || after <= line.confirmed-history {
			return dst, after, ErrBehind
		}
	}
	last = min(line.confirmed, after+blockRoom[I](s.players))
	count := uint64(last-after) << 1
	if last == line.end {
		count |= 1
	}
	if count == 0 {
		return dst, after, nil
	}
	data = append(dst, 0, 0)
	data = binary.AppendUvarint(data, uint64(after))
	data = binary.AppendUvarint(data, count)
	data = binary.LittleEndian.AppendUint32(data, line.chains[ring(last)])
	var inputs [history]I // the log's own ring lacks the inputs of those who left
	for slot := range s.players {
		for f := after + 1; f <= last; f++ {
			inputs[ring(f)] = log.at(slot, f)
		}
		data = appendRuns(data, &inputs, after+1, last)
	}
	seal(data[len(dst):], ^s.epoch)
	return data, last, nil
}

// piece is a decoded piece of the feed.
type piece[I Input] struct {
	after  int
	check  check
	inputs [MaxPlayers][maxBlock]I
}

func (p *piece[I]) decode(data []byte, players int, epoch uint16) error {
	r, err := unseal(data, ^epoch)
	if err != nil {
		return err
	}
	p.after = r.uvarint()
	count := r.uvarint()
	frames := count >> 1
	p.check = check{frame: p.after + frames, chain: uint32(r.fixed(4))}
	if count&1 != 0 {
		p.check.verdict = lastFrame
	}
	for slot := 0; slot < players && frames > 0; slot++ {
		if readRuns(&r, &p.inputs[slot]) != frames {
			return ErrInvalid
		}
	}
	if r.bad || len(r.rest) > 0 {
		return ErrInvalid
	}
	return nil
}
