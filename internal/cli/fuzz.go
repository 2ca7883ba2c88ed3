package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/matchfuzz"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/partyfuzz"
)

type fuzzCommand struct {
	Search fuzzSearchCommand `cmd:"" default:"withargs" help:"Play seeded matches over a faulty network until a check fails (the default)."`
	Repro  fuzzReproCommand  `cmd:"" help:"Run a saved failure again."`
}

type fuzzSearchCommand struct {
	Seed    *uint64       `placeholder:"N" help:"Picks every match and fault. Random by default."`
	Time    time.Duration `placeholder:"TIME" help:"Stop after this long. The default is 30s, or no limit with --runs."`
	Runs    int           `placeholder:"N" help:"Stop after this many matches, or scenes."`
	Mode    *sim.Mode     `placeholder:"MODE" help:"${modes} (default ${default_mode})."`
	Referee bool          `help:"Play with a referee, and not peer to peer."`
	Party   bool          `help:"Fuzz what surrounds a match: rooms, crashes, rematches, and what people are told."`
	Plant   string        `placeholder:"NAME" help:"Plant a known bug, to see it caught."`
	Plants  bool          `help:"List the names that --plant takes."`
	Out     string        `placeholder:"DIR" default:"fuzz-failures" help:"Where to save a failure (default fuzz-failures)."`
	Content string        `placeholder:"DIR" help:"Also read the fighter and stage files in this folder."`
	Workers int           `placeholder:"N" help:"Runs at a time. The default is one for each core."`
}

// fuzzResult is the JSON of both commands.
type fuzzResult struct {
	Seed     uint64         `json:"seed"`
	Runs     int64          `json:"runs"`
	Frames   int64          `json:"frames"`
	Failures []fuzzFailure  `json:"failures"`
	Coverage []report.Group `json:"coverage,omitempty"`
}

type fuzzFailure struct {
	File    string      `json:"file"`
	Frame   int         `json:"frame"`
	Frames  int         `json:"frames"`
	Check   string      `json:"check"`
	Summary string      `json:"summary"`
	Fields  []fuzzField `json:"fields"`
	// Timeline is for a scene of the party, whose frames are sixtieths of a second.
	Timeline []timelineEntry `json:"timeline,omitempty"`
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
	return fuzzFailure{file, f.Frame, f.CaseFrames, f.Check, f.Summary, fields, nil}
}

// Run ends with its summary after Ctrl-C too.
func (c *fuzzSearchCommand) Run(ctx context.Context, env *Env) error {
	if c.Plants {
		return c.listPlants(env)
	}
	if err := c.settle(); err != nil {
		return err
	}
	// Little outlives a match, so by default the collector would run for every few.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	if c.Party {
		return c.searchParties(ctx, env)
	}
	return c.searchMatches(ctx, env)
}

// settle checks the flags, and fills in their defaults.
func (c *fuzzSearchCommand) settle() error {
	// A long search must not end with nowhere to put what it found.
	if info, err := os.Stat(c.Out); err == nil && !info.IsDir() {
		return fmt.Errorf("--out: %s is a file, not a folder", c.Out)
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("--out: %w", err)
	}
	c.Party = c.Party || slices.ContainsFunc(partyfuzz.Plants(), func(p partyfuzz.Plant) bool { return strings.EqualFold(p.Name, c.Plant) })
	if c.Party && (c.Mode != nil || c.Referee || c.Content != "") {
		return errors.New("the party's scenes mix every mode and topology by rules of their own, so they take no --mode, --referee or --content")
	}
	c.Workers = cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	if c.Runs == 0 && c.Time == 0 {
		c.Time = 30 * time.Second
	}
	c.Seed = cmp.Or(c.Seed, new(uint64(rand.Uint32())))
	return nil
}

func (c *fuzzSearchCommand) listPlants(env *Env) error {
	var names []string
	if !c.Party {
		for _, plant := range matchfuzz.Plants() {
			names = append(names, plant.Name)
		}
	}
	for _, plant := range partyfuzz.Plants() {
		names = append(names, plant.Name)
	}
	return printResult(env, names, strings.Join(names, "\n")+"\n")
}

func (c *fuzzSearchCommand) searchMatches(ctx context.Context, env *Env) error {
	rules, err := content.Load(c.Content)
	if err != nil {
		return err
	}
	bar := c.newBar(env)
	options := matchfuzz.Options{
		Options: fuzz.Options{Seed: *c.Seed, Runs: c.Runs, Time: c.Time, Workers: c.Workers, Refereed: c.Referee},
		Rules:   rules, Mode: *cmp.Or(c.Mode, new(sim.Mode)), Plant: c.Plant,
		Progress: func(so fuzz.Result) {
			if f := so.Failure; f != nil {
				bar.shrinking(f.Check, fmt.Sprint("frame ", f.Frame))
			} else {
				bar.show(so.Runs, "matches", playTime(so.Frames))
			}
		},
	}
	found, err := matchfuzz.Search(ctx, options)
	bar.finish()
	if err != nil {
		return err
	}
	result := fuzzResult{options.Seed, found.Runs, found.Frames, []fuzzFailure{}, found.Coverage}
	if found.Failure == nil {
		return cmp.Or(printResult(env, result, c.describeSearch(found, time.Since(bar.began))), ctx.Err())
	}
	saved, err := fuzz.ReadCase[matchfuzz.Setup](bytes.NewReader(found.Failure.Case))
	if err != nil {
		return err
	}
	text := matchfuzz.Explain(saved, found.Failure) + "\n" + found.Failure.Origin + "\n"
	result.Failures = append(result.Failures, newFuzzFailure("", found.Failure))
	return c.reportFailure(env, result, text, found.Failure.Case)
}

// reportFailure saves the case of the result's one failure.
func (c *fuzzSearchCommand) reportFailure(env *Env, result fuzzResult, text string, saved []byte) error {
	failure := &result.Failures[0]
	file, errSave := saveCase(c.Out, cmp.Or(strings.ToLower(c.Plant), failure.Check), *c.Seed, saved)
	if errSave == nil {
		failure.File = file
		text += "Run it again with: " + report.Bold.Paint("backstep fuzz repro "+file) + "\n"
	}
	return cmp.Or(printResult(env, result, text), errSave, error(exitStatus(statusDifferent)))
}

// fuzzBar is a search's progress, which is drawn if standard error is a terminal.
type fuzzBar struct {
	*fuzzSearchCommand
	bar    *progressbar.ProgressBar
	stderr io.Writer
	began  time.Time
}

const wholeBar = 1000

func (c *fuzzSearchCommand) newBar(env *Env) fuzzBar {
	file, ok := env.Stderr.(*os.File)
	return fuzzBar{c, progressbar.NewOptions(wholeBar,
		progressbar.OptionSetWriter(env.Stderr), progressbar.OptionSetVisibility(ok && term.IsTerminal(int(file.Fd()))),
		progressbar.OptionSetWidth(24), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
	), env.Stderr, time.Now()}
}

func (b fuzzBar) show(runs int64, ofWhat string, played time.Duration) {
	var done float64
	if b.Runs > 0 {
		done = float64(runs) / float64(b.Runs)
	}
	if b.Time > 0 {
		done = max(done, float64(time.Since(b.began))/float64(b.Time))
	}
	b.bar.Describe(fmt.Sprintf("seed %d: %d %s, %s of play", *b.Seed, runs, ofWhat, played))
	_ = b.bar.Set(min(int(done*wholeBar), wholeBar-1)) // The search matters more than its bar.
}

func (b fuzzBar) finish() { _ = b.bar.Finish() }

func (b fuzzBar) shrinking(check, where string) {
	b.finish()
	fmt.Fprintf(b.stderr, "Seed %d failed the %s check at %s. Shrinking...\n", *b.Seed, check, where)
}

func (c *fuzzSearchCommand) headline() string {
	if c.Plant != "" {
		return report.Yellow.Paint("The plant was not caught")
	}
	return report.Good.Paint("No failures")
}

func playTime(frames int64) time.Duration { return time.Duration(frames/sim.FrameRate) * time.Second }

func (c *fuzzSearchCommand) describeSearch(found matchfuzz.Result, took time.Duration) string {
	network := fmt.Sprintf("%d packets; %d ticks stalled", found.Packets, found.StalledTicks)
	if c.Referee {
		network += fmt.Sprintf("; %d inputs overruled; %d repairs", found.Overruled, found.Repairs)
	}
	return fmt.Sprintf("%s in %d matches of seed %d.\n", c.headline(), found.Runs, *c.Seed) + report.Table("  ", [][]string{
		{"played", fmt.Sprintf("%d frames (%v) in %v: %.0f times real time, %d at a time", found.Frames, playTime(found.Frames),
			took.Round(100*time.Millisecond), float64(found.Frames)/sim.FrameRate/took.Seconds(), c.Workers)},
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
	head, err := io.ReadAll(io.LimitReader(in, partyfuzz.MaxCaseBytes+1))
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if partyfuzz.IsCase(head) {
		return c.replayScene(env, head)
	}
	return c.replayMatch(env, io.MultiReader(bytes.NewReader(head), in))
}

func (c *fuzzReproCommand) replayMatch(env *Env, in io.Reader) error {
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
