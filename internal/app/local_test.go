package app

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/title"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

var refreshRates = []float64{30, 59.94, 60, 144, 240}

// versusCPU is what "local --player keys --player bot:1" asks for.
func versusCPU(frames int) launch.Request {
	return launch.Request{
		Screen: launch.Local, Setup: sim.Duel(0, 1), Options: netplay.Options{Options: match.Options{Frames: frames}},
		Players: []launch.Player{{Device: launch.Keys}, {Bot: &match.Bot{Seed: 1}}},
	}
}

// playAt plays a match to its end on a display of some rate, and returns its recording.
func playAt(t *testing.T, hz float64, frames int, beforeFrame func(p *player, m *match.Match, since time.Duration)) *replay.Replay {
	t.Helper()
	p := sit(t, versusCPU(frames))
	m, start := at[*fight.Screen](p).Match, p.shell.Now
	since := time.Duration(0)
	for drawn := 1.0; p.running; drawn++ {
		since = time.Duration(drawn/hz*float64(time.Second)) + time.Microsecond
		beforeFrame(p, m, since)
		p.tick(start.Add(since))
	}
	if off := since - time.Duration(frames)*match.Frame; off.Abs() > 2*match.Frame {
		t.Errorf("at %v Hz the match took %v too long", hz, off)
	}
	recording, err := replay.Open(m.Result().Recording)
	if err != nil {
		t.Fatal(err)
	}
	return recording
}

func TestSameInputsGiveSameChecksumsAtAnyRate(t *testing.T) {
	// Each input is held for a tenth of a second, which every rate can deliver.
	const frames, hold = 1800, 6
	random := rand.New(rand.NewPCG(3, 4))
	script := make([]sim.Input, frames/hold)
	for i := range script {
		script[i] = sim.FromNumpad(uint8(1+random.IntN(9)), 1) | sim.ButtonFor(rune("LHSTB---"[random.IntN(8)]))
	}
	request := versusCPU(frames)
	request.Options.Rules = builtin
	straight, err := match.NewLocal(request.Options.Options, request.Setup, []*match.Bot{nil, request.Players[1].Bot})
	if err != nil {
		t.Fatal(err)
	}
	var want []uint64
	for frame := range frames {
		straight.Tick(time.Time{}, script[frame/hold:][:1])
		want = append(want, straight.Checksum())
	}
	for _, hz := range refreshRates {
		recording := playAt(t, hz, frames, func(p *player, m *match.Match, _ time.Duration) { p.holdKeys(script[m.State().Frame/hold]) })
		for i, checksum := range want {
			if recording.Checksum(i+1) != checksum {
				t.Fatalf("at %v Hz frame %d differs; its input is %v, want %v", hz, i+1, recording.Inputs(i + 1)[0], script[i/hold])
			}
		}
	}
}

func TestNoPressIsLostOrDoubledAtAnyRate(t *testing.T) {
	// Presses by the clock, from 1 ms to 80 ms long, that owe nothing to any frame.
	type press struct {
		action   input.Action
		down, up time.Duration
	}
	random := rand.New(rand.NewPCG(5, 6))
	var presses []press
	var want []sim.Input
	for now := time.Duration(0); now < 19*time.Second; {
		down := now + time.Duration(70+random.IntN(60))*time.Millisecond
		now = down + time.Duration(1+random.IntN(80))*time.Millisecond
		presses = append(presses, press{input.Action(random.IntN(int(input.ActionCount))), down, now})
		want = append(want, presses[len(presses)-1].action.Input())
	}
	for _, hz := range refreshRates {
		var last time.Duration
		recording := playAt(t, hz, 1200, func(p *player, _ *match.Match, now time.Duration) {
			p.reading = input.Reading{}
			for _, press := range presses {
				key := p.shell.Settings.Bindings.Keys[0][press.action][0]
				p.reading.Struck[key] = p.reading.Struck[key] || last < press.down && press.down <= now
				p.reading.Held[key] = p.reading.Held[key] || press.down <= now && now < press.up
			}
			last = now
		})
		var got []sim.Input
		var held sim.Input
		for frame := 1; frame <= recording.Last(); frame++ {
			in := recording.Inputs(frame)[0]
			if in&^held != 0 {
				got = append(got, in&^held)
			}
			held = in
		}
		if !slices.Equal(got, want) {
			t.Errorf("at %v Hz the match saw\n%v, want\n%v", hz, got, want)
		}
	}
}

func TestMatchAllocatesNothingAFrame(t *testing.T) {
	arena := versusCPU(0)
	arena.Setup = sim.ModeArena.Setup(builtin.StagesFor(sim.ModeArena)[0], make([]sim.Player, sim.MaxPlayers)...)
	arena.Players = append(arena.Players, arena.Players[1], arena.Players[1])
	t.Run("duel", func(t *testing.T) { countAllocations(t, versusCPU(0)) })
	t.Run("arena", func(t *testing.T) { countAllocations(t, arena) })
}

func countAllocations(t *testing.T, request launch.Request) {
	p := sit(t, request)
	p.plugIn(0)
	m := at[*fight.Screen](p).Match
	p.sharpen() // colours for a third fighter of a kind
	frames := 0
	play := func() {
		for range 600 {
			frames++
			p.holdKeys(sim.Right | sim.ButtonFor(rune("LHSTB--"[frames/9%7])))
			p.frame()
			p.shell.Paint(nil)
		}
	}
	if allocs := alloctest.Count(play); allocs != 0 || m.Over() || m.State().Frame < 1200 {
		t.Errorf("%v allocations in 600 frames, up to frame %d", allocs, m.State().Frame)
	}
}

func TestLosingTheFocusOrAPadPauses(t *testing.T) {
	for name, lose := range map[string]func(*player){
		"focus": func(p *player) { p.reading.Unfocused = true },
		"pad":   func(p *player) { p.reading.Pads[0] = input.PadReading{} },
	} {
		t.Run(name, func(t *testing.T) {
			p := sit(t, versusCPU(0))
			m := at[*fight.Screen](p).Match
			p.plugIn(0)
			if name == "pad" {
				p.holdPad(sim.Left)
			} else {
				p.holdKeys(sim.Left)
			}
			held := func() sim.Input { return m.State().Fighters[0].Control.Held }
			if p.wait(100); held() != sim.Left {
				t.Fatalf("the fighter holds %v", held())
			}
			lose(p)
			p.frame()
			at[fight.PauseMenu](p)
			p.reading.Unfocused = false
			if p.enter(1); held() != 0 {
				t.Errorf("the fighter still holds %v", held())
			}
		})
	}
}

func TestUnknownPadIsBoundInTurn(t *testing.T) {
	p := sit(t, launch.Request{})
	// Its cross is buttons 13 to 16, and its third axis is a trigger.
	pad := &p.reading.Pads[0]
	*pad = input.PadReading{Plugged: true}
	pad.Axes[2] = -1
	p.pick("Settings", "Gamepads", "Set all in turn")
	p.push(12, 14, 15, 13)
	for _, pull := range []float64{1, -1} {
		pad.Axes[2] = pull
		p.frame()
	}
	p.push(0, 1, 2, 3)
	p.push(1, 1) // is still Back
	at[*title.Screen](p)
	p.push(14, 14, 14) // down to Play the CPU
	p.push(0, 0, 0, 0, 0)
	m := at[*fight.Screen](p).Match
	pad.Buttons, pad.Axes[2] = 1<<15|1<<3, 1
	if p.wait(3); m.State().Fighters[0].Control.Held != sim.Left|sim.Light|sim.Backstep {
		t.Errorf("the fighter holds %v, with bindings %v", m.State().Fighters[0].Control.Held, p.shell.Settings.Bindings.Pad)
	}
	p.push(9)
	at[fight.PauseMenu](p)
}

func TestTourTwoPlayers(t *testing.T) {
	p := sit(t, launch.Request{})
	p.pick("Two players")
	p.tap(input.KeyA, input.KeyArrowRight, input.KeyComma)
	p.wait(30)
	p.look("select-two")
	p.tap(input.KeyJ, input.KeyEnter)
	m := at[*fight.Screen](p).Match
	if got := m.Setup().Players; got[0].Character != 5 || got[1].Character != 2 {
		t.Errorf("they picked %v", got)
	}
	p.reading.Held[input.KeyS], p.reading.Held[input.KeyArrowLeft] = true, true
	p.wait(140)
	p.look("fight-two")
	if one, two := m.State().Fighters[0].Control.Held, m.State().Fighters[1].Control.Held; one != sim.Down || two != sim.Left {
		t.Errorf("they hold %v and %v", one, two)
	}
}

func TestEnterAloneStartsEachLocalMode(t *testing.T) {
	for entry, presses := range map[string]int{"Play the CPU": 4, "Two players": 3} {
		p := sit(t, launch.Request{})
		p.pick(entry)
		p.enter(presses)
		at[*fight.Screen](p)
	}
}

func TestMouseAloneStartsAndLeavesAMatch(t *testing.T) {
	p := sit(t, launch.Request{})
	p.click("Play the CPU")
	p.click("Hard")
	p.clickAt(530, 446) // the fourth fighter's tile,
	p.clickAt(430, 446) // the third's,
	p.clickAt(666, 441) // and the third stage's
	if got := at[*fight.Screen](p).Match.Setup(); got.Players[0].Character != 3 || got.Players[1].Character != 2 || got.Stage != 2 {
		t.Errorf("the clicks chose %+v", got)
	}
	p.click("Menu")
	p.click("Title screen")
	at[*title.Screen](p)
}

func TestTourUnreadableFiles(t *testing.T) {
	home := t.TempDir()
	const broken = "fulscreen = true\n"
	path := filepath.Join(home, "settings.toml")
	if err := errors.Join(
		os.WriteFile(path, []byte(broken), 0o600), os.Mkdir(filepath.Join(home, "replays"), 0o700),
		os.WriteFile(filepath.Join(home, "replays", "notes.bsr"), []byte("not a replay"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	p := sitAt(t.Context(), t, home, launch.Request{})
	p.sees("Settings not read", "settings.toml:1")
	p.look("unreadable")
	p.tap(input.KeyEnter, input.KeyF11)
	if kept, _ := os.ReadFile(path); string(kept) != broken || !p.shows("Not saved") {
		t.Errorf("the file holds %q, and the game says %q", kept, p.text())
	}
	again := sitAt(t.Context(), t, home, launch.Request{})
	again.pick("Reset them, and keep a copy")
	again.await("Settings reset")
	if copies, _ := filepath.Glob(path + ".*.old"); len(copies) != 1 {
		t.Errorf("the copies are %q", copies)
	}
	p.pick("Replays")
	p.enter(1)
	p.sees("Cannot watch This is not a replay of Backstep")
	if log := p.shell.Console.Text(); !strings.Contains(log, "notes.bsr") {
		t.Errorf("the console does not name the file:\n%s", log)
	}
}

func TestRulesWithNoDuelStageAreRefused(t *testing.T) {
	rules := *builtin
	rules.Stages = slices.DeleteFunc(slices.Clone(rules.Stages), func(s sim.Stage) bool { return s.Mode == sim.ModeDuel })
	_, err := newGame(t.Context(), launch.Request{Options: netplay.Options{Options: match.Options{Rules: &rules}}}, machine{}, time.Now())
	if err == nil || !strings.Contains(err.Error(), "no duel stage") {
		t.Errorf("the error is %v", err)
	}
}
