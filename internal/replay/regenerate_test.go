package replay_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/bot"
	"github.com/backstep-game/backstep/internal/content"
	"github.com/backstep-game/backstep/internal/replay"
	"github.com/backstep-game/backstep/internal/sim"
)

var regenerate = flag.Bool("regenerate", false, "record the golden replays again; never after the first release")

// The golden replays are checked in internal/cross, which imports less.
func TestRegenerate(t *testing.T) {
	if !*regenerate {
		t.Skip("only with -regenerate")
	}
	const folder = "testdata/golden"
	must(t, os.RemoveAll(folder))
	must(t, os.MkdirAll(folder, 0o755))
	rules := content.Builtin()
	// Each fighter plays the next in the cast, and so plays from both sides.
	cast := []string{"rook", "vesper", "brick", "halo"}
	index := func(id string) uint8 {
		return uint8(slices.IndexFunc(rules.Characters, func(c sim.Character) bool { return c.ID == id }))
	}
	for i, first := range cast {
		second := cast[(i+1)%len(cast)]
		setup := sim.Duel(index(first), index(second))
		setup.Seed, setup.Stage = uint32(i+1), rules.StagesFor(sim.ModeDuel)[i%3]
		file := botMatch(t, replay.Header{Rules: rules, Setup: setup, Names: []string{"CPU 1", "CPU 2"}}, 0)
		must(t, os.WriteFile(filepath.Join(folder, first+"-"+second+".bsr"), file, 0o644))
	}
	// Each arena has a match: all four for themselves, two teams, and three players.
	players := []sim.Player{{Character: 0}, {Character: 1}, {Character: 2}, {Character: 3}}
	teams := []sim.Player{{Character: 3, Team: 1}, {Character: 2, Team: 2}, {Character: 1, Team: 1}, {Character: 0, Team: 2}}
	for i, stage := range rules.StagesFor(sim.ModeArena) {
		setup := sim.Brawl(stage, [][]sim.Player{players, teams, players[1:]}[i]...)
		setup.Seed = uint32(i + 1)
		file := botMatch(t, replay.Header{Rules: rules, Setup: setup}, 0)
		must(t, os.WriteFile(filepath.Join(folder, "arena-"+rules.Stages[stage].ID+".bsr"), file, 0o644))
	}
	// The log is of a late start, so that it holds a state too.
	late := botMatch(t, replay.Header{Rules: rules, Setup: sim.Duel(index("halo"), index("vesper"))}, 1000)
	r, err := replay.Read(bytes.NewReader(late))
	must(t, err)
	var log bytes.Buffer
	must(t, r.WriteLog(&log))
	must(t, os.WriteFile(filepath.Join(folder, "halo-vesper-late.log"), log.Bytes(), 0o644))
}

func botMatch(t *testing.T, h replay.Header, from uint32) []byte {
	s, err := sim.NewState(h.Rules, h.Setup)
	must(t, err)
	var bots []*bot.Bot
	for slot := range s.Slots() {
		bots = append(bots, bot.New(h.Rules, slot, uint64(slot+1), bot.Hard))
	}
	inputs, scratch := make([]sim.Input, len(bots)), new(sim.Scratch)
	step := func() {
		for slot, b := range bots {
			inputs[slot] = b.Input(s)
		}
		sim.Step(h.Rules, s, inputs, scratch)
	}
	for s.Frame < from {
		step()
		h.Start = s
	}
	var file bytes.Buffer
	w, err := replay.NewWriter(&file, h)
	must(t, err)
	for s.Phase != sim.Over {
		step()
		must(t, w.Append(inputs, s.Checksum(), s))
	}
	must(t, w.End())
	return file.Bytes()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
