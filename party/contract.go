package party

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/backstep-game/backstep/internal/background"
	core "github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/rollback"
)

// delayEvery is how often the input delay follows the round trip.
const delayEvery = 5 * time.Second

// contract makes a Game into what the party's state machine asks of any game.
type contract[S any, I comparable] struct {
	Game[S, I]
	config     Config[S, I]
	inputs     [protocol.MaxCouch]I
	latest     *match[S, I]
	ended      []*match[S, I] // that OnEnd has yet to hear of
	now        time.Time
	self       func() protocol.Person
	background background.Start
	leaving    bool
}

func (*contract[S, I]) Differences(json.RawMessage) string     { return "" }
func (*contract[S, I]) CheckFormat(json.RawMessage, int) error { return nil }
func (*contract[S, I]) CheckPick(uint16) error                 { return nil }

func (*contract[S, I]) Setup(_ json.RawMessage, picks []uint16, seed uint32) json.RawMessage {
	setup, _ := json.Marshal(Match{Seed: seed, Picks: picks}) // It holds only numbers.
	return setup
}

func (c *contract[S, I]) NewMatch(start *protocol.Start, _ core.Role, _ []int) (core.Match[S, I], core.Opening[S, I], error) {
	var agreed Match
	opening := core.Opening[S, I]{State: new(S), DroppedInput: c.config.EmptyInput}
	if json.Unmarshal(start.Setup, &agreed) != nil || len(agreed.Picks) != len(start.Seats) {
		return nil, opening, errors.New("it does not suit the room")
	}
	agreed.Number = start.Number
	c.Start(opening.State, agreed)
	return &match[S, I]{contract: c, start: start}, opening, nil
}

// report calls OnEnd from outside the state machine, so that it may use the Party. A
// result waits a while for its files.
func (c *contract[S, I]) report() {
	for len(c.ended) > 0 {
		m := c.ended[0]
		if c.leaving {
			m.recorder.Wait()
		} else if !m.recorder.Finished() && c.now.Sub(m.endedAt) < recorder.DiskWait {
			return
		}
		c.ended = c.ended[1:]
		m.noteFiles()
		if c.config.OnEnd != nil {
			c.config.OnEnd(m.result)
		}
	}
}

// match is one of a contract's.
type match[S any, I comparable] struct {
	*contract[S, I]
	start    *protocol.Start
	live     core.Live[S]
	frame    int  // the last that was confirmed
	finished bool // by the rules
	over     bool
	endedAt  time.Time
	result   Result

	recorder *recorder.Recorder[S, I]
	evidence []byte // ours, after a desync
}

func (m *match[S, I]) Begin(live core.Live[S], first *S) {
	m.live, m.latest = live, m
	m.record(first)
}

func (m *match[S, I]) Drive(live core.Live[S])         { m.live = live }
func (m *match[S, I]) Input(local int, _ *S, _ bool) I { return m.inputs[local] }

func (*match[S, I]) Winners() protocol.SeatSet { return 0 }
func (m *match[S, I]) Resting(*S) bool {
	return m.frame%int(max(delayEvery/m.config.FrameTime, 2)) == 0
}

func (m *match[S, I]) Confirm(frame rollback.Confirmed[S, I]) bool {
	// The frame that a Past ends on comes with no inputs.
	if frame.Inputs == nil || frame.Frame > m.frame+1 {
		m.recorder.Begin(frame.Frame, frame.State)
	} else if frame.Frame > m.frame {
		m.recorder.Append(frame.Inputs, frame.Checksum, frame.State)
	}
	if m.config.OnConfirm != nil && frame.Inputs != nil {
		m.config.OnConfirm(frame)
	}
	m.frame, m.finished = max(m.frame, frame.Frame), m.Over(frame.State)
	return m.finished
}

func (m *match[S, I]) End(outcome core.Outcome) {
	at, last := m.live.Checkpoint()
	result := Result{Match: m.start.Number, Frame: at.Frame, Checksum: m.Checksum(last)}
	switch {
	case outcome.Desync != nil:
		result.Report, result.Err = m.explain(outcome.Desync)
	case outcome.Failure != nil:
		result.Err = outcome.Failure
	case m.leaving && !m.finished:
		result.Err = ErrLeft
	}
	if at.Frame == m.frame {
		m.recorder.Keep(m.frame, last)
	}
	m.recorder.Close()
	m.over, m.endedAt, m.result, m.ended = true, m.now, result, append(m.ended, m)
}

// Encode packs the game's own bytes, most of which are usually zeros.
func (m *match[S, I]) Encode(dst []byte, state *S) []byte {
	packed := bytes.NewBuffer(dst)
	w, _ := flate.NewWriter(packed, flate.BestSpeed) // The level exists, and a Buffer takes all.
	_, _ = w.Write(m.Game.Encode(nil, state))
	_ = w.Close()
	return packed.Bytes()
}

func (m *match[S, I]) Decode(state *S, packed []byte) error {
	limit := rollback.MaxStateBytes()
	data, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), int64(limit)+1))
	if err != nil {
		return fmt.Errorf("its state cannot be unpacked: %w", err)
	}
	if len(data) > limit {
		return fmt.Errorf("its state has more than %d bytes", limit)
	}
	return m.Game.Decode(state, data)
}

// A Past is the last confirmed state, after this. A match may last for hours, and
// whoever dropped in has not seen its start.
type pastHeader struct {
	Frame int32
	Chain uint64
}

func (m *match[S, I]) Past() []byte {
	at, state := m.live.Checkpoint()
	header, _ := binary.Append(nil, binary.LittleEndian, pastHeader{int32(at.Frame), at.Chain}) // It holds only numbers.
	return m.Encode(header, state)
}

func (m *match[S, I]) Replay(past []byte, each func(rollback.Confirmed[S, I])) error {
	var header pastHeader
	read, err := binary.Decode(past, binary.LittleEndian, &header)
	if err != nil || header.Frame < 0 {
		return errors.New("its state cannot be read")
	}
	state := new(S)
	if err := m.Decode(state, past[read:]); err != nil {
		return err
	}
	if header.Frame > 0 {
		each(rollback.Confirmed[S, I]{Frame: int(header.Frame), State: state, Checksum: m.Checksum(state), Chain: header.Chain})
	}
	return nil
}
