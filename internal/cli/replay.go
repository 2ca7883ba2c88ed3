package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/text/report"
)

type replayCommand struct {
	Verify  replayVerifyCommand  `cmd:"" help:"Play replays or checksum logs again and compare every checksum."`
	Log     replayLogCommand     `cmd:"" help:"Print a replay's checksum log."`
	Diff    replayDiffCommand    `cmd:"" help:"Find the first frame at which two replays or logs part."`
	State   replayStateCommand   `cmd:"" help:"Print every field of one frame."`
	Inspect replayInspectCommand `cmd:"" help:"Make a web page of some players' recordings side by side, or of a fuzz case."`
	Salvage replaySalvageCommand `cmd:"" help:"Save the good part of a damaged replay or log."`
	Stats   replayStatsCommand   `cmd:"" help:"Print each player's damage, combos, punishes and more, and the highlights."`
	Clip    replayClipCommand    `cmd:"" help:"Save a stretch of a replay as a GIF, which any chat will play."`
	Watch   replayWatchCommand   `cmd:"" help:"Play a replay or a log in the window."`
}

type replayVerifyCommand struct {
	Files  []string `arg:"" name:"file" help:"Replays or checksum logs, folders of them, or - for standard input."`
	Strict bool     `help:"Also fail a file that is cut off, or has no frames."`
}

var recordingExtensions = []string{recording.Extension, ".log"}

// verifyResult is one line of verify's JSON. Frames and Checksum are those of
// the last frame recorded.
type verifyResult struct {
	File     string    `json:"file"`
	OK       bool      `json:"ok"`
	Frames   int       `json:"frames"`
	Checksum string    `json:"checksum"`
	Complete bool      `json:"complete"`
	Start    int       `json:"start,omitzero"`
	Maker    *maker    `json:"maker,omitzero"`
	Mismatch *mismatch `json:"mismatch,omitzero"`
	Error    string    `json:"error,omitzero"`
}

// mismatch is a recording.Difference in JSON. Its zero value is no difference.
type mismatch struct {
	Frame       *int             `json:"frame"`
	Cause       *recording.Cause `json:"cause"`
	Fields      []sim.Difference `json:"fields"`
	FieldsFrame int              `json:"fields_frame,omitzero"`
	Header      []sim.Difference `json:"header,omitzero"`
}

func newMismatch(d *recording.Difference) *mismatch {
	m := &mismatch{Fields: []sim.Difference{}}
	if d != nil {
		m.Frame, m.Cause, m.FieldsFrame, m.Header = &d.Frame, &d.Cause, d.FieldsFrame, d.Header
		m.Fields = append(m.Fields, d.Fields...)
	}
	return m
}

// maker is the program that made a recording.
type maker struct {
	Build     string `json:"build"`
	System    string `json:"system"`
	Processor string `json:"processor"`
}

func makerOf(r *recording.Recording) *maker {
	if m := r.Maker; m.System != "" {
		return &maker{m.Build, m.System, m.Processor}
	}
	return nil
}

// eachReplay is eachFile for replays. One that cannot be read gets a warning, and the result that unread makes.
func eachReplay[R any](ctx context.Context, env *Env, names []string, unread func(file, why string) R, do func(string, *replay.Replay) (int, error)) error {
	files, err := filesIn(names, recordingExtensions...)
	if err != nil {
		return err
	}
	return eachFile(ctx, files, func(file string) (int, error) {
		r, err := env.readReplay(file)
		if err != nil {
			env.warn(err.Error())
			return statusBadInput, printResult(env, unread(file, err.Error()), "")
		}
		return do(file, r)
	})
}

func (c *replayVerifyCommand) Run(ctx context.Context, env *Env) error {
	unread := func(file, why string) verifyResult { return verifyResult{File: file, Error: why} }
	return eachReplay(ctx, env, c.Files, unread, func(file string, r *replay.Replay) (int, error) {
		result, text := c.verify(file, r)
		if !result.OK {
			return statusDifferent, printResult(env, result, text)
		}
		return statusFine, printResult(env, result, text)
	})
}

func (c *replayVerifyCommand) verify(file string, r *replay.Replay) (result verifyResult, text string) {
	result = verifyResult{
		File: file, Start: r.First(), Frames: r.Last(), Complete: r.Complete,
		Checksum: report.Checksum(r.Checksum(r.Last())), Maker: makerOf(r.Recording),
	}
	about := "      " + report.Faint.Paint(describeMatch(r)) + "\n"
	failed := report.Bad.Paint("FAIL") + "  " + report.Bold.Paint(file) + "  "
	switch d := r.Verify(); {
	case d != nil:
		result.Mismatch = newMismatch(d)
		return result, failed + "plays differently from " + report.Moment(d.Frame) + "\n" + about + report.Details(d, "recorded", "played now") + "\n"
	case c.Strict && r.Last() == r.First():
		return result, failed + "has no frames\n" + about
	case c.Strict && !r.Complete:
		return result, failed + describeLength(r.Recording) + "\n" + about
	}
	result.OK = true
	return result, fmt.Sprintf("%s    %s  %s, checksum %s\n%s", report.Good.Paint("ok"), report.Bold.Paint(file), describeLength(r.Recording), result.Checksum, about)
}

func describeLength(r *recording.Recording) string {
	clock := func(frame int) string { return report.ClockAt(frame, r.Game.FrameTime) }
	text := fmt.Sprintf("%d frames (%s)", r.Last(), clock(r.Last()))
	if r.First() > 0 {
		text = fmt.Sprintf("frames %d to %d (%s to %s)", r.First(), r.Last(), clock(r.First()), clock(r.Last()))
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
	if maker := r.Maker.String(); maker != "" {
		text += ", by " + maker
	}
	return text
}

type replayLogCommand struct {
	File string `arg:"" help:"A replay of any game, a log to tidy, or - for standard input."`
}

func (c *replayLogCommand) Run(env *Env) error {
	if env.json {
		return errors.New("a checksum log is text, so replay log does not take --json")
	}
	r, err := env.readRecording(c.File)
	if err != nil {
		return err
	}
	if !r.Complete {
		env.warn(fmt.Sprintf("%s is cut off after frame %d", c.File, r.Last()))
	}
	return r.WriteLog(env.Stdout)
}

type replayDiffCommand struct {
	A string `arg:"" help:"A replay or a checksum log of any game, or - for standard input."`
	B string `arg:"" help:"Another."`
}

type diffResult struct {
	Same bool `json:"same"`
	*mismatch
	// LastFrames is each file's. Only the frames that both hold are compared.
	LastFrames [2]int `json:"last_frames"`
}

func (c *replayDiffCommand) Run(env *Env) error {
	a, err := env.readRecording(c.A)
	if err != nil {
		return err
	}
	b, err := env.readRecording(c.B)
	if err != nil {
		return err
	}
	d, err := recording.Diff(a, b)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", c.A, c.B, err)
	}
	result := diffResult{d == nil, newMismatch(d), [2]int{a.Last(), b.Last()}}
	if d == nil {
		return printResult(env, result, c.describeSame(a, b))
	}
	if err := printResult(env, result, report.Diff(d, c.A, c.B)+c.describeMakers(a, b)); err != nil {
		return err
	}
	return exitStatus(statusDifferent)
}

// describeMakers says nothing unless the two were made by different programs.
func (c *replayDiffCommand) describeMakers(a, b *recording.Recording) string {
	byA, byB := a.Maker.String(), b.Maker.String()
	if byA == "" || byB == "" || strings.EqualFold(byA, byB) {
		return ""
	}
	return "\n" + report.Table("  ", [][]string{{report.Bold.Paint(c.A), "made by " + report.Safe(byA)}, {report.Bold.Paint(c.B), "made by " + report.Safe(byB)}})
}

func (c *replayDiffCommand) describeSame(a, b *recording.Recording) string {
	text := report.Good.Paint("The same") + ": the rules, the set-up, the inputs and the checksums agree"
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
	if _, err := replay.Open(c.File); err != nil {
		return err
	}
	// The viewer has the file's rules. Whatever is played next has the usual ones, and is recorded.
	request, err := new(gameFlags).request(launch.Replay)
	if err != nil {
		return err
	}
	request.File = c.File
	return env.open(ctx, request)
}
