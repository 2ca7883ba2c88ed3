package replay

import (
	"errors"
	"io"
	"time"

	"github.com/backstep-game/backstep/internal/game/opaque"
	"github.com/backstep-game/backstep/internal/game/replay"
	inner "github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/sim"
)

// Writer records a match as a replay that the game can show. It writes each frame
// as it comes, so a crash leaves a file that plays.
type Writer struct{ writer *replay.Writer }

var (
	errNoState  = errors.New("there is no state to record: get one from sim.NewState or a recording")
	errNoWriter = errors.New("this is the zero Writer: get one from NewWriter")
)

// NewWriter starts a replay, dated now, at a state of any frame. The players'
// names are by slot, and may be left out.
func NewWriter(out io.Writer, start *sim.State, names ...string) (*Writer, error) {
	if start == nil || start.Players() == 0 {
		return nil, errNoState
	}
	parts := opaque.Open((*opaque.State)(start))
	header := replay.Header{Rules: parts.Rules, Setup: *parts.Setup, Names: names, Date: time.Now()}
	if start.Frame() > 0 {
		header.Start = &parts.State
	}
	writer, err := replay.NewWriter(out, header)
	if err != nil {
		return nil, err
	}
	return &Writer{writer}, nil
}

// Append records the next frame: its state, and the inputs of the step that led
// to it. It does not play the step again, so wrong inputs show only in
// [Replay.Verify].
func (w *Writer) Append(state *sim.State, inputs ...sim.Input) error {
	if w.writer == nil {
		return errNoWriter
	}
	if state == nil || state.Players() == 0 {
		return errNoState
	}
	converted := opaque.Inputs(make([]inner.Input, 0, inner.MaxPlayers), inputs)
	return w.writer.Append(converted, state.Checksum(), &opaque.Open((*opaque.State)(state)).State)
}

// End marks the replay as complete. It does not close out.
func (w *Writer) End() error {
	if w.writer == nil {
		return errNoWriter
	}
	return w.writer.End()
}
