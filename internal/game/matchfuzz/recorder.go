package matchfuzz

import (
	"bytes"
	"fmt"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

// codec writes and reads back one ruleset's replays, one at a time.
type codec struct {
	writer replay.Writer
	reader replay.Reader
	file   bytes.Buffer
}

// recorder writes a real replay to memory.
type recorder struct {
	*codec
	plant  Plant
	inputs []sim.Input
	frames int
	err    error
}

func (t *target) record(setup Setup, start *sim.State, plant Plant) *recorder {
	r := &recorder{codec: t.codecs[setup.Rules], plant: plant}
	r.file.Reset()
	r.err = r.writer.Reset(&r.file, setup.header(start))
	return r
}

func (s *Setup) header(start *sim.State) replay.Header {
	h := replay.Header{Rules: s.Rules, Setup: s.Match}
	if len(s.Openings) > 0 || len(s.State) > 0 || start.Frame > 0 {
		h.Start = start
	}
	return h
}

func (r *recorder) add(c rollback.Confirmed[world, sim.Input]) {
	r.inputs, r.frames = append(r.inputs[:0], c.Inputs...), c.Frame
	if r.plant.record != nil {
		for slot, in := range r.inputs {
			r.inputs[slot] = r.plant.record(in)
		}
	}
	if r.err == nil {
		r.err = r.writer.Append(r.inputs, c.Checksum, &c.State.State)
	}
}

func (r *recorder) verify() *fuzz.Failure {
	var read *replay.Replay
	if r.err == nil {
		r.err = r.writer.End()
	}
	if r.err == nil {
		read, r.err = r.reader.Read(&r.file)
	}
	failure := &fuzz.Failure{Check: "recording", Frame: r.frames}
	switch {
	case r.err != nil:
		failure.Summary = "the match cannot be recorded and read back: " + r.err.Error()
	case !read.Complete || read.Last()-read.First() != r.frames:
		failure.Summary = fmt.Sprintf("the recording reads back with %d frames", read.Last()-read.First())
	case r.plant.step != nil: // A replay is played by sim.Step, which a plant cannot wrap.
		return nil
	default:
		d := read.Verify()
		if d == nil {
			return nil
		}
		failure.Frame, failure.Summary = d.Frame-read.First(), "the recording plays back as another match"
		if d.FieldsFrame == d.Frame {
			failure.Sides, failure.Fields = [2]string{"recorded", "played back"}, fieldsOf(d.Fields)
		}
	}
	return failure
}
