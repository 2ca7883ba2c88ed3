package app

import (
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// set moves to a choice and steps it to a value.
func (p *player) set(m *menu.Menu, label, value string) {
	p.Helper()
	for range 40 {
		switch {
		case m.Focused().Label != label:
			p.tap(input.KeyArrowDown)
		case m.Focused().Value() != value:
			p.tap(input.KeyArrowRight)
		default:
			return
		}
	}
	p.Fatalf("%q cannot be set to %q", label, value)
}

func TestTourArena(t *testing.T) {
	p := sit(t, launch.Request{})
	p.plugIn(0)
	p.pick(&at[*title](p).menu, "Arena")
	plan := &at[*arenaScreen](p).menu
	p.set(plan, "Player 2", "Player 1's keys")
	p.look("arena")
	if p.pick(plan, "Start"); at[*arenaScreen](p).app.arena.problem() == nil {
		t.Error("two players may share the keys")
	}
	p.set(plan, "Player 2", "Gamepad 1")
	p.set(plan, "Teams", "1+3  vs  2+4")
	p.set(plan, "KOs to win", "3")
	p.set(plan, "Time", "2:00")
	p.pick(plan, "Start")
	p.push(input.PadLeft, input.PadA)
	p.wait(30)
	p.look("arena-select")
	p.tap(input.KeyJ, input.KeyEnter, input.KeyEnter, input.KeyD)
	p.wait(30)
	p.look("arena-stage")
	p.enter(1)

	m := at[*fight](p).match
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
	r, final := at[*results](p), m.Confirmed()
	if headline := map[sim.Slots]string{0b0101: "Team A wins", 0b1010: "Team B wins", 0: "Draw"}[final.Winners]; r.headline != headline || strings.Count(r.detail, "-") != 1 {
		t.Errorf("with winners %04b the screen says %q, %q", final.Winners, r.headline, r.detail)
	}
	p.pick(&r.menu, "Watch the replay")
	p.tap(input.KeyI, input.KeyEnd)
	if w := at[*watch](p); w.cursor.State().Checksum() != m.Checksum() {
		t.Errorf("the replay ends at frame %d, and the match at %d", w.cursor.Frame(), final.Frame)
	}
	p.tap(input.KeyPageUp)
	p.look("arena-watch")
	p.tap(input.KeyEscape)
	p.pick(&r.menu, "Title screen")
	p.pick(&at[*title](p).menu, "Replays")
	p.look("arena-replays")
	if label := at[*replayBrowser](p).menu.Items[0].Label; !strings.HasPrefix(label, "Arena for 4") {
		t.Errorf("the replay is listed as %q", label)
	}
}

func TestStandings(t *testing.T) {
	final, err := sim.NewState(builtin, sim.Brawl(builtin.StagesFor(sim.ModeArena)[0], sim.Player{Team: 1}, sim.Player{}, sim.Player{Team: 1}, sim.Player{}))
	if err != nil {
		t.Fatal(err)
	}
	// The last player led, but left.
	for slot, kos := range []uint8{1, 2, 3, 6} {
		final.Fighters[slot].Marks = kos
	}
	final.Winners = 0b0101
	if got := standings(final); !slices.Equal(got, []int{2, 0, 3, 1}) || score(final) != "4 - 6 - 2" {
		t.Errorf("the standings are %v, and the score %q", got, score(final))
	}
}
