package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/anygame"
	"github.com/backstep-game/backstep/rollback"
)

// Config says what is recorded, and where. Only Game must be set, and for a [Writer]
// Out and Players.
type Config struct {
	// Game and Version name the rules. Recordings of two games cannot be compared, and
	// those of two versions differ.
	Game    string
	Version int
	// Names are the players', by slot.
	Names []string
	// Out takes the replay, whose usual extension is .bsr. It is written to from within
	// each tick, so put a buffer in front of anything slow.
	Out io.Writer
	// StatesEvery lists every field of one state in so many frames, which lets two
	// recordings name fields wherever they part. It costs time and memory in that tick.
	// By default only the first and last states are listed, and those around a desync.
	StatesEvery int

	// These are as in [rollback.SessionConfig], from which [NewSession] takes them.
	Players    int
	FrameTime  time.Duration
	FirstFrame int
}

func (c Config) header() (recording.Header, error) {
	if c.Game == "" {
		return recording.Header{}, errors.New("record: the Config has no Game")
	}
	game := recording.Game{Name: c.Game, Version: c.Version, Players: c.Players, FrameTime: cmp.Or(c.FrameTime, rollback.DefaultFrameTime)}
	return recording.Header{Game: game, Names: c.Names, Date: time.Now()}, nil
}

// Writer records a match. Its methods have the types of rollback's callbacks, so they
// return no error: the first is kept for Close, and what was written until then reads
// as a recording that was cut off.
type Writer[S any, I comparable] struct {
	writer *anygame.Writer[S, I]
	err    error
	closed bool
}

// NewWriter starts a recording from the state of [Config.FirstFrame]. If the game is a
// [rollback.RefereedGame], the file holds that state for [Verify].
func NewWriter[S any, I comparable](game rollback.Game[S, I], state *S, config Config) (*Writer[S, I], error) {
	header, err := config.header()
	if err != nil {
		return nil, err
	}
	return newWriter(game, state, config, header)
}

func newWriter[S any, I comparable](game rollback.Game[S, I], state *S, config Config, header recording.Header) (*Writer[S, I], error) {
	if game == nil || state == nil || config.Out == nil {
		return nil, errors.New("record: the game, the first state and Out must not be nil")
	}
	writer, err := anygame.NewWriter(config.Out, header, game, config.FirstFrame, state)
	if err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	writer.StatesEvery = config.StatesEvery
	w := &Writer[S, I]{writer: writer}
	w.Keep(config.FirstFrame, state)
	return w, nil
}

// Confirm adds the next frame, as an OnConfirm. It does not allocate.
func (w *Writer[S, I]) Confirm(frame rollback.Confirmed[S, I]) {
	if w.stopped() {
		return
	}
	if next := w.writer.Frame() + 1; frame.Frame != next {
		w.err = fmt.Errorf("frame %d came where frame %d should be", frame.Frame, next)
	} else {
		w.err = w.writer.Append(frame.Inputs, frame.Checksum, frame.State)
	}
}

// Trace adds to the timeline, as an OnTick.
func (w *Writer[S, I]) Trace(tick rollback.Trace) {
	if !w.stopped() {
		w.err = w.writer.Tick(recording.Tick(tick))
	}
}

// Keep lists every field of the state of any frame so far.
func (w *Writer[S, I]) Keep(frame int, state *S) {
	if !w.stopped() {
		w.err = w.writer.Keep(frame, state)
	}
}

func (w *Writer[S, I]) stopped() bool { return w.writer == nil || w.err != nil || w.closed }

// Close marks the recording as complete, or says why it is not. It does not close Out.
func (w *Writer[S, I]) Close() error {
	if !w.stopped() {
		w.err = w.writer.End()
	}
	if w.closed = true; w.err != nil {
		return fmt.Errorf("record: %w", w.err)
	}
	return nil
}
