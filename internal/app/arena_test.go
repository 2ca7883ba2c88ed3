package app

import (
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/replays"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestTourArena(t *testing.T) {
	p := sit(t, launch.Request{})
	p.plugIn(0)
	p.pick("Arena")
	p.set("Player 2", "Player 1's keys")
	p.look("arena")
	p.pick("Start")
	p.sees("How it plays", "Two players have Player 1's keys.")
	p.set("Player 2", "Gamepad 1")
	p.set("Teams", "1+3  vs  2+4")
	p.set("KOs to win", "3")
	p.set("Time", "2:00")
	p.pick("Start")
	p.push(input.PadLeft, input.PadA)
	p.wait(30)
	p.look("arena-select")
	p.tap(input.KeyJ, input.KeyEnter, input.KeyEnter, input.KeyD)
	p.wait(30)
	p.look("arena-stage")
	p.enter(1)

	m := at[*fight.Screen](p).Match
	setup, want := m.Setup(), []sim.Player{{Character: 0, Team: 1}, {Character: 0, Team: 2}, {Character: 2, Team: 1}, {Character: 3, Team: 2}}
	if !slices.Equal(setup.Players, want) || setup.Stage != builtin.StagesFor(sim.ModeArena)[1] || setup.RoundsToWin != 3 || setup.RoundSeconds != 120 {
		t.Fatalf("the set-up is %+v", setup)
	}
	p.reading.Pads[0].Axes[0] = -0.6
	if p.wait(100); m.State().Fighters[1].Control.Held != sim.Stick(-2, 0) || m.State().Fighters[0].Control.Held != 0 {
		t.Errorf("a stick half over is %#x", uint16(m.State().Fighters[1].Control.Held))
	}
	p.look("arena-start")
	p.spar(m, 0, 900, p.holdKeys)
	p.look("arena-fight")
	p.spar(m, 0, 1<<20, p.holdKeys)

	p.wait(40)
	p.look("arena-results")
	final := m.Confirmed()
	headline := map[sim.Slots]string{0b0101: "Team A wins", 0b1010: "Team B wins", 0: "Draw"}[final.Winners]
	if p.find(headline+` (\d+ - \d+) Rematch`) == "" {
		t.Errorf("with winners %04b the screen says %q", final.Winners, p.text())
	}
	p.pick("Watch the replay")
	p.tap(input.KeyI, input.KeyEnd)
	if w := at[*replays.Player](p); w.Cursor.State().Checksum() != m.Checksum() {
		t.Errorf("the replay ends at frame %d, and the match at %d", w.Cursor.Frame(), final.Frame)
	}
	p.tap(input.KeyPageUp)
	p.look("arena-watch")
	p.tap(input.KeyEscape)
	p.pick("Title screen", "Replays")
	p.await("Arena for 4")
	p.look("arena-replays")
}
