package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
)

type replayCommand struct {
	Verify replayVerifyCommand `cmd:"" help:"Play replays or checksum logs again and compare every checksum."`
	Log    replayLogCommand    `cmd:"" help:"Print a replay's checksum log."`
	Diff   replayDiffCommand   `cmd:"" help:"Find the first frame at which two replays or logs part."`
	Watch  replayWatchCommand  `cmd:"" help:"Play a replay or a log in the window."`
}

type replayVerifyCommand struct {
	Files []string `arg:"" name:"file" help:"Replays or checksum logs."`
}

// verifyResult is one line of verify's JSON. Frames and Checksum are those of
// the last frame recorded.
type verifyResult struct {
	File     string    `json:"file"`
	OK       bool      `json:"ok"`
	Frames   int       `json:"frames"`
	Checksum string    `json:"checksum"`
	Complete bool      `json:"complete"`
	Start    int       `json:"start,omitzero"`
	Mismatch *mismatch `json:"mismatch,omitzero"`
	Error    string    `json:"error,omitzero"`
}

// mismatch is a replay.Difference in JSON. Its zero value is no difference.
type mismatch struct {
	Frame       *int             `json:"frame"`
	Cause       *replay.Cause    `json:"cause"`
	Fields      []sim.Difference `json:"fields"`
	FieldsFrame int              `json:"fields_frame,omitzero"`
	Header      []sim.Difference `json:"header,omitzero"`
}

func newMismatch(d *replay.Difference) *mismatch {
	m := &mismatch{Fields: []sim.Difference{}}
	if d != nil {
		m.Frame, m.Cause, m.FieldsFrame, m.Header = &d.Frame, &d.Cause, d.FieldsFrame, d.Header
		m.Fields = append(m.Fields, d.Fields...)
	}
	return m
}

// Run goes on to the next file after a bad one, and exits with the worst status.
func (c *replayVerifyCommand) Run(ctx context.Context, env *Env) error {
	status := statusFine
	for _, file := range c.Files {
		if err := ctx.Err(); err != nil {
			return err
		}
		result, text := verifyResult{File: file}, ""
		r, err := replay.Open(file)
		if err != nil {
			status, result.Error = statusBadInput, err.Error()
			env.warn(err.Error())
		} else {
			d := r.Verify()
			result.OK, result.Start, result.Frames, result.Complete = d == nil, r.First(), r.Last(), r.Complete
			result.Checksum = report.Checksum(r.Checksum(r.Last()))
			if d != nil {
				status, result.Mismatch = max(status, statusDifferent), newMismatch(d)
			}
			text = describeVerify(file, r, d)
		}
		if err := printResult(env, result, text); err != nil {
			return err
		}
	}
	if status != statusFine {
		return exitStatus(status)
	}
	return nil
}

func describeVerify(file string, r *replay.Replay, d *replay.Difference) string {
	about := "      " + report.Faint.Paint(describeMatch(r)) + "\n"
	if d != nil {
		return fmt.Sprintf("%s  %s  plays differently from %s\n%s%s\n", report.Bad.Paint("FAIL"), report.Bold.Paint(file),
			report.Moment(d.Frame), about, report.Details(d, "recorded", "played now"))
	}
	return fmt.Sprintf("%s    %s  %s, checksum %s\n%s", report.Good.Paint("ok"), report.Bold.Paint(file),
		describeLength(r), report.Checksum(r.Checksum(r.Last())), about)
}

func describeLength(r *replay.Replay) string {
	text := fmt.Sprintf("%d frames (%s)", r.Last(), report.Clock(r.Last()))
	if r.First() > 0 {
		text = fmt.Sprintf("frames %d to %d (%s to %s)", r.First(), r.Last(), report.Clock(r.First()), report.Clock(r.Last()))
	}
	if !r.Complete {
		text += ", " + report.Yellow.Paint("cut off there")
	}
	return text
}

func describeMatch(r *replay.Replay) string {
	var sides []string
	for slot, player := range r.Setup.Players {
		side := r.Rules.Characters[player.Character].Name
		if name := r.Names[slot]; name != "" {
			side += " (" + name + ")"
		}
		sides = append(sides, side)
	}
	text := strings.Join(sides, " v ") + ", " + r.Rules.Stages[r.Setup.Stage].Name
	if !r.Date.IsZero() {
		text += ", " + r.Date.Local().Format("2 Jan 2006 15:04")
	}
	return text
}

type replayLogCommand struct {
	File string `arg:"" help:"A replay, or a log to tidy."`
}

func (c *replayLogCommand) Run(env *Env) error {
	if env.json {
		return errors.New("a checksum log is text, so replay log does not take --json")
	}
	r, err := replay.Open(c.File)
	if err != nil {
		return err
	}
	if !r.Complete {
		env.warn(fmt.Sprintf("%s is cut off after frame %d", c.File, r.Last()))
	}
	return r.WriteLog(env.Stdout)
}

type replayDiffCommand struct {
	A string `arg:"" help:"A replay or a checksum log."`
	B string `arg:"" help:"Another."`
}

type diffResult struct {
	Same bool `json:"same"`
	*mismatch
	// LastFrames is each file's. Only the frames that both hold are compared.
	LastFrames [2]int `json:"last_frames"`
}

func (c *replayDiffCommand) Run(env *Env) error {
	a, err := replay.Open(c.A)
	if err != nil {
		return err
	}
	b, err := replay.Open(c.B)
	if err != nil {
		return err
	}
	d, err := replay.Diff(a, b)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", c.A, c.B, err)
	}
	result := diffResult{d == nil, newMismatch(d), [2]int{a.Last(), b.Last()}}
	if d == nil {
		return printResult(env, result, c.describeSame(a, b))
	}
	if err := printResult(env, result, report.Diff(d, c.A, c.B)); err != nil {
		return err
	}
	return exitStatus(statusDifferent)
}

func (c *replayDiffCommand) describeSame(a, b *replay.Replay) string {
	text := report.Good.Paint("The same") + ": the rules, the inputs and the checksums agree"
	if a.First() == b.First() && a.Last() == b.Last() && a.Complete == b.Complete {
		return text + " over " + describeLength(a) + ".\n"
	}
	return text + " wherever both have frames.\n\n" + report.Table("  ", [][]string{
		{report.Bold.Paint(c.A), describeLength(a)},
		{report.Bold.Paint(c.B), describeLength(b)},
	})
}

type replayWatchCommand struct {
	File string `arg:"" help:"A replay or a checksum log."`
}

func (c *replayWatchCommand) Run(ctx context.Context, env *Env) error {
	// A bad file is bad input, and is refused before any window opens.
	r, err := replay.Open(c.File)
	if err != nil {
		return err
	}
	request := launch.Request{Screen: launch.Replay, File: c.File}
	request.Options.Rules = r.Rules
	return env.open(ctx, request)
}
