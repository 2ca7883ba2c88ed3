package fuzz

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/internal/inputbytes"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/anygame"
	"github.com/backstep-game/backstep/internal/recording/inspector"
	"github.com/backstep-game/backstep/rollback"
)

// The names of the machines that are not players', in reports.
const (
	nameOffline = "offline"
	nameAgain   = "after rollback"
	nameReferee = "referee"
)

// listedFrames is how many have their fields on a page: those up to the failure.
const listedFrames = 900

// Inspect is [WritePage] for a [Game].
func Inspect[G, S any, I comparable](out io.Writer, game Game[G, S, I], c *Case[G]) error {
	w := newWorker(game)
	t, _, err := w.repeat(context.Background(), &c.stored)
	if err != nil {
		return err
	}
	last, fails := t.lead+t.Frames, t.failure != nil
	if fails {
		last = t.lead + t.failure.Frame
	}
	for range mostTries {
		w.witness = &witness[S, I]{players: len(t.Peers), listFrom: last - listedFrames, listTo: last + casefile.MaxWindow}
		if t, err = w.play(&c.stored); err != nil {
			return err
		}
		if t.failure != nil || !fails {
			break
		}
	}
	page := &inspector.Page{Summary: "Every check holds.", OpenAt: last}
	if page.Sides, err = w.witness.read(t.layout); err != nil {
		return err
	}
	if t.failure != nil {
		describeOn(page, t.account())
	}
	_, faults := c.Describe()
	for _, fault := range faults[:min(len(faults), 12)] {
		page.Notes = append(page.Notes, fmt.Sprintf("%s, %s: %s", fault[0], fault[1], fault[2]))
	}
	return page.Write(out, 2*listedFrames)
}

func describeOn(page *inspector.Page, f *Failure) {
	page.Differs, page.Frame, page.OpenAt = true, f.Frame, f.Frame
	page.Summary = fmt.Sprintf("The %s check fails at frame %d: %s.", f.Check, f.Frame, f.Summary)
	if !slices.ContainsFunc(page.Sides, func(side inspector.Side) bool { return side.Name == f.Sides[1] }) {
		for _, field := range f.Fields[:min(len(f.Fields), 8)] {
			page.Notes = append(page.Notes, fmt.Sprintf("%s is %s (%s), and %s (%s).", field.Name, field.Offline, f.Sides[0], field.Other, f.Sides[1]))
		}
	}
	if f.Advice != "" {
		page.Notes = append(page.Notes, f.Advice)
	}
}

// witness records each machine of a trial. The nil witness does nothing.
type witness[S any, I comparable] struct {
	players          int
	listFrom, listTo int
	sides            []*witnessed[S, I]
}

type witnessed[S any, I comparable] struct {
	name   string
	file   bytes.Buffer
	writer *anygame.Writer[S, I]
}

func (w *witness[S, I]) side(name string) *witnessed[S, I] {
	if i := slices.IndexFunc(w.sides, func(s *witnessed[S, I]) bool { return s.name == name }); i >= 0 {
		return w.sides[i]
	}
	w.sides = append(w.sides, &witnessed[S, I]{name: name})
	return w.sides[len(w.sides)-1]
}

// open starts a machine's recording, or starts it again. Writing to memory fails only
// past a recording's limits, and then the page has what came before.
func (w *witness[S, I]) open(name string, game rollback.Game[S, I], slots []int, frame int, state *S) {
	if w == nil {
		return
	}
	side := w.side(name)
	side.file.Reset()
	side.writer, _ = anygame.NewWriter(&side.file, recording.Header{
		Game:  recording.Game{Name: "Fuzz case", Players: w.players, FrameTime: rollback.DefaultFrameTime},
		Maker: recording.Maker{Slots: slots},
	}, game, frame, state)
	if side.writer != nil && frame >= w.listFrom {
		_ = side.writer.Keep(frame, state)
	}
}

// see takes a frame whose number lacks shift.
func (w *witness[S, I]) see(name string, shift int, c rollback.Confirmed[S, I]) {
	if w == nil {
		return
	}
	if writer, frame := w.side(name).writer, c.Frame+shift; writer != nil && frame == writer.Frame()+1 {
		if writer.StatesEvery = 0; w.listFrom <= frame && frame <= w.listTo {
			writer.StatesEvery = 1
		}
		_ = writer.Append(c.Inputs, c.Checksum, c.State)
	}
}

// tracer returns a session's OnTick.
func (w *witness[S, I]) tracer(name string, shift int) func(rollback.Trace) {
	if w == nil {
		return nil
	}
	return func(tick rollback.Trace) {
		tick.Frame, tick.Received = tick.Frame+shift, slices.Clone(tick.Received)
		for slot := range tick.Received {
			tick.Received[slot] += shift
		}
		if writer := w.side(name).writer; writer != nil {
			_ = writer.Tick(recording.Tick(tick))
		}
	}
}

func (w *witness[S, I]) read(layout inputbytes.Layout) (sides []inspector.Side, err error) {
	var word func([]byte) string
	if _, named := any(*new(I)).(fmt.Stringer); named {
		word = func(input []byte) string { return fmt.Sprint(inputbytes.Read[I](&layout, input)) }
	}
	for _, side := range w.sides {
		if side.writer == nil {
			continue
		}
		_ = side.writer.End()
		r, err := recording.Reader{}.Read(&side.file)
		if err != nil {
			return nil, err
		}
		sides = append(sides, inspector.Side{Name: side.name, Recording: r, Word: word})
	}
	if len(sides) == 0 {
		return nil, errors.New("the case has no frame to show")
	}
	return sides, nil
}
