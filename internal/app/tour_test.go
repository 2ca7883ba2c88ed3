package app

import (
	"math/bits"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/replays"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// A test whose name begins with TestTour also runs in a real window.

// TestTourAlone is a new player's first sitting.
func TestTourAlone(t *testing.T) {
	p := sit(t, launch.Request{})
	p.wait(200)
	p.look("title")
	rebind(p)
	recording := fightTheCPU(p)
	watchReplay(p, recording)
	p.pick("Quit")
	if p.running {
		t.Error("Quit did not")
	}
}

func rebind(p *player) {
	p.pick("Settings")
	p.look("settings")
	p.pick("Player 1's keys", "Light")
	p.look("bind")
	p.tap(input.KeyEnter, input.KeySpace) // Enter is refused
	p.look("bindings")
	p.tap(input.KeyEscape)

	p.plugIn(0)
	p.push(input.PadDown)
	p.pick("Gamepads", "Heavy")
	p.push(input.PadRT, input.PadB)
	p.pick("Name")
	p.push(input.PadDown, input.PadDown, input.PadA, input.PadDown, input.PadA, input.PadA, input.PadX)
	p.look("name")
	p.push(input.PadStart)
	p.pick("Reduce shake")
	p.push(input.PadB)

	saved, err := settings.Read(filepath.Join(p.home, "settings.toml"))
	light, heavy := saved.Bindings.Keys[0][input.Light], saved.Bindings.Pad[input.Heavy]
	if err != nil || !slices.Equal(light, []input.Key{input.KeySpace}) || heavy[0] != input.PadRT || saved.Name != "AO" || !saved.ReduceShake {
		p.Fatalf("the file has %+v, %v", saved, err)
	}
}

// fightTheCPU plays a match by keys and then by pad, with the bindings as they now are.
func fightTheCPU(p *player) *replay.Replay {
	p.tap(input.KeyArrowUp)
	p.pick("Play the CPU")
	p.look("level")
	p.pick("Easy")
	p.wait(30)
	p.look("select")
	p.enter(1)
	p.tap(input.KeyD, input.KeyEnter, input.KeyD)
	p.wait(30)
	p.sharpen()
	thumbnail := ui.Rect{X: 210, Y: 394, W: 168, H: 94}
	p.look("stage", thumbnail)
	p.enter(1)

	m := at[*fight.Screen](p).Match
	if setup := m.Setup(); setup.Players[0].Character != 0 || setup.Players[1].Character != 2 || setup.Stage != 1 {
		p.Fatalf("the set-up is %+v", setup)
	}
	start := int(m.State().Frame)
	held := []sim.Input{sim.Light, sim.Heavy} // which the CPU may never think of
	for _, in := range held {
		p.holdKeys(in)
		p.frame()
	}
	held = append(held, p.spar(m, 0, 500, p.holdKeys)...)
	p.look("fight")
	held = append(held, p.spar(m, 0, 500, p.holdPad)...)

	p.push(input.PadStart)
	paused := m.State().Frame
	p.look("pause")
	p.pick("Move list")
	p.look("moves")
	p.push(input.PadB)
	p.pick("Debug overlay")
	if m.State().Frame != paused {
		p.Error("the match went on while paused")
	}
	p.push(input.PadStart)
	p.spar(m, 0, 300, p.holdPad)
	p.look("debug")
	p.tap(input.KeyF3)
	p.spar(m, 0, 1<<20, p.holdPad)

	p.wait(40)
	p.look("results")
	if winners := m.Confirmed().Winners; winners == 0 {
		p.sees("Draw")
	} else {
		p.seesWinner(bits.TrailingZeros8(uint8(winners)))
	}
	recording, err := replay.Open(m.Result().Recording)
	if err != nil {
		p.Fatal(err)
	}
	var used sim.Input
	for i, want := range held {
		if got := recording.Inputs(start + 1 + i)[0]; got != want {
			p.Fatalf("frame %d was played with %v, and the player held %v", start+1+i, got, want)
		}
		used |= want
	}
	if used&sim.Light == 0 || used&sim.Heavy == 0 {
		p.Errorf("the rebound buttons were not tried: %v", used)
	}

	p.push(input.PadA)
	if again := at[*fight.Screen](p).Match; again == m || !slices.Equal(again.Setup().Players, m.Setup().Players) {
		p.Errorf("the rematch has %+v", again.Setup())
	}
	p.tap(input.KeyEscape)
	p.pick("Title screen")
	return recording
}

func watchReplay(p *player, recording *replay.Replay) {
	p.pick("Replays")
	p.await(" long")
	rows := slices.DeleteFunc(p.read(), func(words ui.Words) bool { return !strings.Contains(words.Text, "  vs  ") })
	if len(rows) != 2 {
		p.Fatalf("%d replays are listed", len(rows))
	}
	// The other is the rematch, which was hardly begun.
	longer := 0
	if p.shows("Unfinished") {
		longer = 1
		p.tap(input.KeyArrowDown)
	}
	p.look("replays")
	p.clickAt(rows[longer].At.X, rows[longer].At.Y)
	w := at[*replays.Player](p)
	p.load()
	wantFrame := func(after string, want int) {
		p.Helper()
		if p.wait(3); w.Cursor.Frame() != want || w.Cursor.State().Checksum() != recording.Checksum(want) {
			p.Fatalf("after %s the replay is at frame %d, want %d", after, w.Cursor.Frame(), want)
		}
	}
	p.tap(input.KeySpace, input.KeyHome, input.KeyPageDown, input.KeyPageDown, input.KeyArrowLeft)
	wantFrame("seeking", 599)
	p.push(input.PadRight, input.PadRight, input.PadLB)
	p.tap(input.KeyI, input.KeyB)
	wantFrame("stepping", 301)
	p.look("watch")
	p.clickAt(385, 494) // the middle of the timeline
	wantFrame("a click", recording.Last()/2)
	p.tap(input.KeyArrowUp, input.KeyEnter)
	from := w.Cursor.Frame()
	if p.wait(100); w.Cursor.Frame() < from+199 || w.Cursor.Frame() > from+201 { // a step may be owed either way
		p.Errorf("100 frames at double speed played %d", w.Cursor.Frame()-from)
	}
	p.await("■")
	wantFrame("playing", recording.Last())
	p.tap(input.KeyEscape, input.KeyEscape)
}
