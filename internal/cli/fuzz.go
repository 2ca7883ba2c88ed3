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
	"slices"
	"strings"
	"time"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/matchfuzz"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/partyfuzz"
	"github.com/backstep-game/backstep/internal/text/report"
)

type fuzzCommand struct {
	Search fuzzSearchCommand `cmd:"" default:"withargs" help:"Play seeded matches over a faulty network until a check fails (the default)."`
	Repro  fuzzReproCommand  `cmd:"" help:"Run saved failures again."`
}

type fuzzSearchCommand struct {
	Seed       *uint64       `placeholder:"N" help:"Picks every match and fault. Random by default."`
	Time       time.Duration `placeholder:"TIME" help:"Stop after this long. The default is 30s, or no limit with --runs."`
	Runs       int           `placeholder:"N" help:"Stop after this many matches, or scenes."`
	Mode       *sim.Mode     `placeholder:"MODE" help:"Play only ${modes}. By default it mixes every mode, peers, referees and the party."`
	Referee    bool          `help:"Play only with a referee."`
	Party      bool          `help:"Fuzz only what surrounds a match: rooms, crashes, rematches, and what people are told."`
	Plant      string        `placeholder:"NAME" help:"Plant a known bug, to see it caught."`
	Plants     bool          `help:"List the names that --plant takes."`
	Out        string        `placeholder:"DIR" default:"fuzz-failures" help:"Where to save a failure (default fuzz-failures)."`
	Corpus     string        `placeholder:"DIR" help:"Keep the matches that reach something new in this folder, and go on from those in it."`
	Blind      bool          `help:"Start every match afresh, and not from states that reached something new."`
	From       string        `placeholder:"FILE" help:"Start matches from the states of this replay or log."`
	Frame      *int          `placeholder:"N" help:"With --from, start them all from this frame."`
	ShrinkTime time.Duration `placeholder:"TIME" help:"The longest to spend shrinking a failure (default 1m)."`
	Content    string        `placeholder:"DIR" help:"Also read the fighter and stage files in this folder."`
	Workers    int           `placeholder:"N" help:"Runs at a time. The default is one for each core."`
}

// fuzzResult is the JSON of both commands.
type fuzzResult struct {
	Seed   uint64 `json:"seed"`
	Runs   int64  `json:"runs"`
	Frames int64  `json:"frames"`
	// Scenes is how many of the party were played among the matches.
	Scenes   int64          `json:"scenes,omitzero"`
	Failures []fuzzFailure  `json:"failures"`
	Coverage []report.Group `json:"coverage,omitempty"`
	// File is the case that repro played.
	File string `json:"file,omitzero"`
}

type fuzzFailure struct {
	File    string      `json:"file"`
	Frame   int         `json:"frame"`
	Frames  int         `json:"frames"`
	Check   string      `json:"check"`
	Summary string      `json:"summary"`
	Fields  []fuzzField `json:"fields"`
	// A match failed so many of so many tries.
	Failed int    `json:"failed,omitzero"`
	Tries  int    `json:"tries,omitzero"`
	Advice string `json:"advice,omitzero"`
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
	return fuzzFailure{file, f.Frame, f.CaseFrames, f.Check, f.Summary, fields, f.Failed, f.Tries, f.Advice, nil}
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
	switch narrowed := c.Mode != nil || c.Referee || c.Content != "" || c.From != ""; {
	case (c.Party || c.plantIsPartys()) && narrowed, c.Party && (c.Corpus != "" || c.Blind):
		return errors.New("the party's scenes mix every mode and topology by rules of their own, so they take no --mode, --referee, --content, --from, --corpus or --blind")
	case c.From != "" && (c.Mode != nil || c.Content != ""):
		return errors.New("a recording has its own mode and rules, so --from takes no --mode or --content")
	case c.From == "" && c.Frame != nil:
		return errors.New("--frame needs --from")
	case c.Blind && c.Corpus != "":
		return errors.New("a --blind search keeps no --corpus")
	}
	c.Workers = cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	if c.Runs == 0 && c.Time == 0 {
		c.Time = 30 * time.Second
	}
	c.Seed = cmp.Or(c.Seed, new(uint64(rand.Uint32())))
	return nil
}

func (c *fuzzSearchCommand) plantIsPartys() bool {
	return slices.ContainsFunc(partyfuzz.Plants(), func(p partyfuzz.Plant) bool { return strings.EqualFold(p.Name, c.Plant) })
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

func (c *fuzzSearchCommand) matchOptions(env *Env) (options matchfuzz.Options, err error) {
	options = matchfuzz.Options{Mode: c.Mode, Options: fuzz.Options{
		Seed: *c.Seed, Runs: c.Runs, Time: c.Time, ShrinkTime: c.ShrinkTime, Workers: c.Workers, Corpus: c.Corpus, Blind: c.Blind, Log: env.Stderr,
	}}
	if c.Referee {
		options.Topology = fuzz.Refereed
	} else if c.Mode == nil {
		options.Topology = fuzz.Mixed
	}
	if !c.plantIsPartys() {
		options.Plant = c.Plant
	}
	if c.From == "" {
		options.Rules, err = content.Load(c.Content)
		return options, err
	}
	options.FromFrame = c.Frame
	options.From, err = env.readReplay(c.From)
	return options, err
}

func (c *fuzzSearchCommand) searchMatches(ctx context.Context, env *Env) error {
	options, err := c.matchOptions(env)
	if err != nil {
		return err
	}
	bar := c.newBar(env)
	scenes, err := c.newInterludes(bar)
	if err != nil {
		return err
	}
	searching, stop := context.WithCancel(ctx)
	defer stop()
	options.Progress = func(so fuzz.Result) {
		if so.Failure != nil {
			bar.finish()
			return
		}
		scenes.follow(ctx, so.Runs)
		if scenes.Failure != nil {
			stop()
		} else {
			bar.show(so.Runs, "matches", playTime(so.Frames))
		}
	}
	found, err := matchfuzz.Search(searching, options)
	if err == nil && found.Failure == nil {
		scenes.catchUp(ctx, found.Runs)
	}
	bar.finish()
	if err != nil {
		return err
	}
	result := fuzzResult{options.Seed, found.Runs, found.Frames, scenes.Runs, []fuzzFailure{}, append(found.Coverage, scenes.groups()...), ""}
	if scenes.Failure != nil {
		return c.reportScene(env, result, scenes.Result)
	}
	if found.Failure == nil {
		return cmp.Or(printResult(env, result, c.describeSearch(found, scenes, time.Since(bar.began))+report.Coverage(result.Coverage)), ctx.Err())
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

func (c *fuzzSearchCommand) headline() string {
	if c.Plant != "" {
		return report.Yellow.Paint("The plant was not caught")
	}
	return report.Good.Paint("No failures")
}

func playTime(frames int64) time.Duration { return time.Duration(frames/sim.FrameRate) * time.Second }

func (c *fuzzSearchCommand) describeSearch(found matchfuzz.Result, scenes *interludes, took time.Duration) string {
	network := fmt.Sprintf("%d packets; %d ticks stalled", found.Packets, found.StalledTicks)
	if c.Referee || c.Mode == nil {
		network += fmt.Sprintf("; %d inputs overruled; %d repairs", found.Overruled, found.Repairs)
	}
	took -= scenes.took
	rows := [][]string{
		{"played", fmt.Sprintf("%d frames (%v) in %v: %.0f times real time, %d at a time", found.Frames, playTime(found.Frames),
			took.Round(100*time.Millisecond), float64(found.Frames)/sim.FrameRate/took.Seconds(), c.Workers)},
		{"rollbacks", fmt.Sprintf("%d, of up to %d frames; %d frames stepped again", found.Rollbacks, found.MaxRollback, found.Resimulated)},
		{"network", network},
	}
	if !c.Blind {
		rows = append(rows, []string{"guided", fmt.Sprintf("%d things were new; %d matches went on from one", found.Novelties, found.Guided)})
	}
	if scenes.Runs > 0 {
		rows = append(rows, []string{"the party", fmt.Sprintf("%d scenes (%v) in %v", scenes.Runs, scenes.Played.Round(time.Second), scenes.took.Round(100*time.Millisecond))})
	}
	return fmt.Sprintf("%s in %d matches of seed %d.\n", c.headline(), found.Runs, *c.Seed) + report.Table("  ", rows)
}

// saveCase names the file by what is in it, so that it replaces no other case.
func saveCase(folder, name string, seed uint64, data []byte) (string, error) {
	file := filepath.Join(folder, fmt.Sprintf("%s-%08x.json", name, crc32.ChecksumIEEE(data)))
	if err := cmp.Or(os.MkdirAll(folder, 0o777), os.WriteFile(file, data, 0o666)); err != nil {
		return "", fmt.Errorf("saving the failure (--seed %d finds it again): %w", seed, err)
	}
	return file, nil
}
