package stats

import (
	"bytes"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// record plays a match in which only the last slot presses anything, and counts its events of a kind.
func record(t *testing.T, h replay.Header, kind sim.EventKind, press func(*sim.State) sim.Input) (r *replay.Replay, events int) {
	var file bytes.Buffer
	var scratch sim.Scratch
	s, err := sim.NewState(h.Rules, h.Setup)
	must(t, err)
	w, err := replay.NewWriter(&file, h)
	must(t, err)
	for inputs := make([]sim.Input, s.Players); s.Phase != sim.Over; {
		inputs[s.Players-1] = press(s)
		sim.Step(h.Rules, s, inputs, &scratch)
		must(t, w.Append(inputs, s.Checksum(), s))
		if slices.ContainsFunc(scratch.Events(), func(e sim.Event) bool { return e.Kind == kind }) {
			events++
		}
	}
	must(t, w.End())
	r, err = replay.Read(&file)
	must(t, err)
	return r, events
}

func TestAMoveThatSwapsPlacesIsNoBackstep(t *testing.T) {
	rules := content.Builtin()
	encore := slices.IndexFunc(rules.Characters, func(c sim.Character) bool { return c.ID == "encore" })
	setup := sim.Duel(0, uint8(encore))
	setup.RoundSeconds = 5
	r, swaps := record(t, replay.Header{Rules: rules, Setup: setup}, sim.EventBackstep, func(s *sim.State) sim.Input {
		if s.Frame%60 == 0 {
			return sim.Right | sim.Special
		}
		return 0
	})
	if counted := Of(r).Players[1].Backsteps; swaps == 0 || counted != 0 {
		t.Errorf("%d swaps count as %d Backsteps", swaps, counted)
	}
}

func TestAThirdPlayersWinIsNoDrawAndABotIsNoRival(t *testing.T) {
	rules := content.Builtin()
	setup := sim.Setup{Stage: rules.StagesFor(sim.ModeArena)[0], Players: make([]sim.Player, 3), RoundsToWin: 1, RoundSeconds: 120}
	winner := bot.New(rules, 2, 1, bot.Hard)
	r, _ := record(t, replay.Header{Rules: rules, Setup: setup, Names: []string{"Ada", "Sam", bot.Name}, Online: []int{0}}, sim.EventKO, winner.Input)
	var rivals Rivals
	if rivals.Add(r); len(rivals) != 1 || rivals[0] != (Rival{Name: "Sam", LastMet: rivals[0].LastMet}) {
		t.Errorf("the record is %+v", rivals)
	}
}
