package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/matchfuzz"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
)

type fuzzCommand struct {
	Search fuzzSearchCommand `cmd:"" default:"withargs" help:"Play seeded matches over a faulty network until a check fails (the default)."`
	Repro  fuzzReproCommand  `cmd:"" help:"Run a saved failure again."`
}

type fuzzSearchCommand struct {
	Seed    *uint64       `placeholder:"N" help:"Picks every match and fault. Random by default."`
	Time    time.Duration `placeholder:"TIME" help:"Stop after this long. The default is 30s, or no limit with --runs."`
	Runs    int           `placeholder:"N" help:"Stop after this many matches."`
	Mode    sim.Mode      `placeholder:"MODE" help:"${modes} (default ${default_mode})."`
	Referee bool          `help:"Play with a referee, and not peer to peer."`
	Plant   string        `placeholder:"NAME" help:"Plant a known bug, to see it caught."`
	Plants  bool          `help:"List the names that --plant takes."`
	Out     string        `placeholder:"DIR" default:"fuzz-failures" help:"Where to save a failure (default fuzz-failures)."`
	Content string        `placeholder:"DIR" help:"Also read the fighter and stage files in this folder."`
	Workers int           `placeholder:"N" help:"Matches at a time. The default is one for each core."`
}

// fuzzResult is the JSON of both commands.
type fuzzResult struct {
	Seed     uint64            `json:"seed"`
	Runs     int64             `json:"runs"`
	Frames   int64             `json:"frames"`
	Failures []fuzzFailure     `json:"failures"`
	Coverage []report.Group `json:"coverage,omitempty"`
}

type fuzzFailure struct {
	File    string      `json:"file"`
	Frame   int         `json:"frame"`
	Frames  int         `json:"frames"`
	Check   string      `json:"check"`
	Summary string      `json:"summary"`
	Fields  []fuzzField `json:"fields"`
}

type fuzzField struct {
	Name string `json:"field"`
	A    string `json:"a"`
	B    string `json:"b"`
}

func newFuzzFailure(file string, f *fuzz.Failure) fuzzFailure {
	fields := []fuzzField{}
	for _, field := range f.Fields {
		fields = append(fields, fuzzField{field.Name, field.Offline, field.Other})
	}
	return fuzzFailure{file, f.Frame, f.CaseFrames, f.Check, f.Summary, fields}
}

// Run ends with its summary after Ctrl-C too.
func (c *fuzzSearchCommand) Run(ctx context.Context, env *Env) error {
	if c.Plants {
		return listPlants(env)
	}
	options, err := c.options()
	if err != nil {
		return err
	}
	// Little outlives a match, so by default the collector would run for every few.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	began := time.Now()
	finish := showFuzzProgress(env, &options)
	found, err := matchfuzz.Search(ctx, options)
	if finish(); err != nil {
		return err
	}
	result := fuzzResult{options.Seed, found.Runs, found.Frames, []fuzzFailure{}, found.Coverage}
	if found.Failure == nil {
		return cmp.Or(printResult(env, result, describeSearch(options, found, time.Since(began))), ctx.Err())
	}

	saved, err := fuzz.ReadCase[matchfuzz.Setup](bytes.NewReader(found.Failure.Case))
	if err != nil {
		return err
	}
	text := matchfuzz.Explain(saved, found.Failure) + "\n" + found.Failure.Origin + "\n"
	file, errSave := saveCase(c.Out, cmp.Or(saved.Setup().Plant, found.Failure.Check), options.Seed, found.Failure.Case)
	if errSave == nil {
		text += "Run it again with: " + report.Bold.Paint("backstep fuzz repro "+file) + "\n"
	}
	result.Failures = append(result.Failures, newFuzzFailure(file, found.Failure))
	return cmp.Or(printResult(env, result, text), errSave, error(exitStatus(statusDifferent)))
}

func (c *fuzzSearchCommand) options() (options matchfuzz.Options, err error) {
	// A long search must not end with nowhere to put what it found.
	if info, err := os.Stat(c.Out); err == nil && !info.IsDir() {
		return options, fmt.Errorf("--out: %s is a file, not a folder", c.Out)
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return options, fmt.Errorf("--out: %w", err)
	}
	options.Plant, options.Workers = c.Plant, cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	options.Refereed, options.Mode, options.Runs, options.Time = c.Referee, c.Mode, c.Runs, c.Time
	if c.Runs == 0 && c.Time == 0 {
		options.Time = 30 * time.Second
	}
	if options.Seed = uint64(rand.Uint32()); c.Seed != nil {
		options.Seed = *c.Seed
	}
	options.Rules, err = content.Load(c.Content)
	return options, err
}

func listPlants(env *Env) error {
	var names []string
	var text string
	for _, plant := range matchfuzz.Plants() {
		names, text = append(names, plant.Name), text+plant.Name+"\n"
	}
	return printResult(env, names, text)
}

// showFuzzProgress draws a bar if standard error is a terminal, and returns a
// function that clears it.
func showFuzzProgress(env *Env, options *matchfuzz.Options) (finish func()) {
	const whole = 1000
	file, ok := env.Stderr.(*os.File)
	bar := progressbar.NewOptions(whole,
		progressbar.OptionSetWriter(env.Stderr), progressbar.OptionSetVisibility(ok && term.IsTerminal(int(file.Fd()))),
		progressbar.OptionSetWidth(24), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
	)
	began := time.Now()
	finish = func() { _ = bar.Finish() }
	options.Progress = func(t fuzz.Result) {
		if f := t.Failure; f != nil {
			finish()
			fmt.Fprintf(env.Stderr, "Seed %d failed the %s check at frame %d. Shrinking...\n", options.Seed, f.Check, f.Frame)
			return
		}
		var done float64
		if options.Runs > 0 {
			done = float64(t.Runs) / float64(options.Runs)
		}
		if options.Time > 0 {
			done = max(done, float64(time.Since(began))/float64(options.Time))
		}
		bar.Describe(fmt.Sprintf("seed %d: %d matches, %s of play", options.Seed, t.Runs, playTime(t.Frames)))
		_ = bar.Set(min(int(done*whole), whole-1)) // The search matters more than its bar.
	}
	return finish
}

func playTime(frames int64) time.Duration { return time.Duration(frames/sim.FrameRate) * time.Second }

func describeSearch(options matchfuzz.Options, found matchfuzz.Result, took time.Duration) string {
	headline := report.Good.Paint("No failures")
	if options.Plant != "" {
		headline = report.Yellow.Paint("The plant was not caught")
	}
	network := fmt.Sprintf("%d packets; %d ticks stalled", found.Packets, found.StalledTicks)
	if options.Refereed {
		network += fmt.Sprintf("; %d inputs overruled; %d repairs", found.Overruled, found.Repairs)
	}
	return fmt.Sprintf("%s in %d matches of seed %d.\n", headline, found.Runs, options.Seed) + report.Table("  ", [][]string{
		{"played", fmt.Sprintf("%d frames (%v) in %v: %.0f times real time, %d at a time", found.Frames, playTime(found.Frames),
			took.Round(100*time.Millisecond), float64(found.Frames)/sim.FrameRate/took.Seconds(), options.Workers)},
		{"rollbacks", fmt.Sprintf("%d, of up to %d frames; %d frames stepped again", found.Rollbacks, found.MaxRollback, found.Resimulated)},
		{"network", network},
	}) + report.Coverage(found.Coverage)
}

// saveCase names the file by what is in it, so that it replaces no other case.
func saveCase(folder, name string, seed uint64, data []byte) (string, error) {
	file := filepath.Join(folder, fmt.Sprintf("%s-%08x.json", name, crc32.ChecksumIEEE(data)))
	if err := cmp.Or(os.MkdirAll(folder, 0o777), os.WriteFile(file, data, 0o666)); err != nil {
		return "", fmt.Errorf("saving the failure (--seed %d finds it again): %w", seed, err)
	}
	return file, nil
}

type fuzzReproCommand struct {
	File   string `arg:"" help:"A case that fuzz saved."`
	Record string `placeholder:"FILE" help:"Also write a replay of the case's inputs, to watch. It must be a new file."`
}

// Run exits with status 1 for as long as the case fails.
func (c *fuzzReproCommand) Run(env *Env) error {
	in, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer in.Close() //nolint:errcheck // It was only read.
	var played fuzz.Result
	saved, err := fuzz.ReadCase[matchfuzz.Setup](in)
	if err == nil {
		played, err = matchfuzz.Play(saved)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if c.Record != "" {
		if err := recordCase(c.Record, saved); err != nil {
			return fmt.Errorf("--record: %w", err)
		}
	}

	failure := played.Failure
	seed, check, frame := saved.Found()
	result := fuzzResult{Seed: seed, Runs: played.Runs, Frames: played.Frames, Failures: []fuzzFailure{}}
	was := report.Safe(fmt.Sprintf("When it was saved, it failed the %.20s check at frame %d.", check, frame)) + "\n"
	if failure == nil {
		return printResult(env, result, fmt.Sprintf("%s through all %d frames.\n%s", report.Good.Paint("Every check holds"), played.Frames, was))
	}
	if failure.Check == check && failure.Frame == frame {
		was = "This is the failure that was saved.\n"
	}
	result.Failures = append(result.Failures, newFuzzFailure(c.File, failure))
	return cmp.Or(printResult(env, result, matchfuzz.Explain(saved, failure)+"\n"+was), error(exitStatus(statusDifferent)))
}

func recordCase(file string, c *matchfuzz.Case) error {
	var recording bytes.Buffer
	if err := matchfuzz.Record(&recording, c); err != nil {
		return err
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = recording.WriteTo(out)
	return errors.Join(err, out.Close())
}
