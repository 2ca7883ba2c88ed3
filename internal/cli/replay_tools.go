package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/matchfuzz"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/inspector"
	"github.com/backstep-game/backstep/internal/text/report"
)

// This file is the replay commands for whoever gets a bug report.

type replayStateCommand struct {
	File  string `arg:"" help:"A replay or a checksum log of any game, or - for standard input."`
	Frame *int   `placeholder:"N" help:"Which frame. The default is the last."`
}

type stateResult struct {
	Frame    int          `json:"frame"`
	Checksum string       `json:"checksum"`
	Fields   []stateField `json:"fields"`
}

type stateField struct {
	Name  string `json:"field"`
	Value string `json:"value"`
}

// frameIn returns a flag's frame, which must be one of a recording's, or else the last.
func frameIn(r *recording.Recording, flag *int) (int, error) {
	if flag == nil {
		return r.Last(), nil
	}
	return *flag, recording.CheckFrame(*flag, r.First(), r.Last())
}

func (c *replayStateCommand) Run(env *Env) error {
	r, err := env.readRecording(c.File)
	if err != nil {
		return err
	}
	frame, err := frameIn(r, c.Frame)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	list := r.Code.NewLister()(frame)
	if list == nil {
		return fmt.Errorf("%s: the state of frame %d is not stored, and cannot be played to here; %s", c.File, frame, describeStored(r, frame))
	}
	result := stateResult{Frame: frame, Checksum: report.Checksum(r.Checksum(frame))}
	rows := [][]string{{report.Bold.Paint(report.MomentAt(frame, r.Game.FrameTime))}, {"checksum", result.Checksum}}
	for _, f := range list {
		result.Fields, rows = append(result.Fields, stateField{f.Name, f.Value}), append(rows, []string{report.Safe(f.Name), report.Safe(f.Value)})
	}
	return printResult(env, result, report.Table("", rows))
}

// describeStored names the stored states on either side of a frame.
func describeStored(r *recording.Recording, frame int) string {
	after := recording.StatesThrough(r.States, frame)
	var near []string
	for _, state := range r.States[max(after-1, 0):min(after+1, len(r.States))] {
		near = append(near, strconv.Itoa(state.Frame))
	}
	if near == nil {
		return "the file has no stored state"
	}
	return "try frame " + strings.Join(near, " or ")
}

// writtenResult is the JSON of a command that makes a file.
type writtenResult struct {
	File string `json:"file"`
}

type replaySalvageCommand struct {
	File string `arg:"" help:"A replay or a checksum log of any game, or - for standard input."`
	New  string `arg:"" help:"The replay to write. It must be a new file."`
}

type salvageResult struct {
	writtenResult
	Frames int    `json:"frames"`
	Damage string `json:"damage,omitzero"`
}

func (c *replaySalvageCommand) Run(env *Env) error {
	result, text := salvageResult{writtenResult: writtenResult{c.New}}, "Nothing is damaged.\n"
	r, err := readFile(env, c.File, new(replay.Reader).ReadAny)
	if damage, ok := errors.AsType[*recording.Damage](err); ok {
		r, result.Damage, text = damage.Salvaged, damage.Error(), report.Safe(err.Error())+"\n"
	} else if err != nil {
		return err
	}
	if err := writeNew(c.New, r.WriteReplay); err != nil {
		return err
	}
	result.Frames = r.Last()
	return printResult(env, result, fmt.Sprintf("%s%s has %s.\n", text, report.Bold.Paint(c.New), describeLength(r)))
}

type replayInspectCommand struct {
	Files []string `arg:"" name:"file" help:"Each player's replay or log of one match, a desync's folder, or one fuzz case."`
	Out   string   `placeholder:"FILE" default:"inspector.html" help:"The page to write (default inspector.html)."`
	Frame *int     `placeholder:"N" help:"Open on this frame, and not on the first difference."`
}

func (c *replayInspectCommand) Run(env *Env) error {
	files, err := filesIn(c.Files, recordingExtensions...)
	if err != nil {
		return err
	}
	if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(c.Out))) {
		return fmt.Errorf("--out: %s does not end in .html, and would be replaced by a page", c.Out)
	}
	var page bytes.Buffer
	if len(files) == 1 && strings.EqualFold(filepath.Ext(files[0]), ".json") {
		err = inspectCase(env, &page, files[0])
	} else {
		err = c.inspectRecordings(env, &page, files)
	}
	if err != nil {
		return err
	}
	if err := os.WriteFile(c.Out, page.Bytes(), 0o666); err != nil {
		return err
	}
	return printResult(env, writtenResult{c.Out}, "Open "+report.Bold.Paint(c.Out)+" in a browser.\n")
}

func inspectCase(env *Env, out io.Writer, file string) error {
	saved, err := readFile(env, file, fuzz.ReadCase[matchfuzz.Setup])
	if err != nil {
		return err
	}
	return matchfuzz.Inspect(out, saved)
}

func (c *replayInspectCommand) inspectRecordings(env *Env, out io.Writer, files []string) error {
	if len(files) > inspector.MaxSides {
		return fmt.Errorf("a page shows up to %d recordings, of one match, and these are %d", inspector.MaxSides, len(files))
	}
	var sides []inspector.Side
	for _, file := range files {
		r, err := env.readRecording(file)
		if err != nil {
			return err
		}
		// The page is for sending on, so it has no more of a path than it needs.
		name := filepath.Base(file)
		if slices.ContainsFunc(files, func(other string) bool { return other != file && filepath.Base(other) == name }) {
			name = filepath.Join(filepath.Base(filepath.Dir(file)), name)
		}
		sides = append(sides, inspector.Side{Name: name, Recording: r})
	}
	page, err := inspector.Compare(sides)
	if err != nil {
		return err
	}
	if c.Frame != nil {
		longest := slices.MaxFunc(sides, func(a, b inspector.Side) int { return a.Last() - b.Last() })
		if page.OpenAt, err = frameIn(longest.Recording, c.Frame); err != nil {
			return fmt.Errorf("--frame: %w", err)
		}
	}
	return page.Write(out, inspector.Frames)
}
