package ladder

import (
	"reflect"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

var (
	rules           = content.Builtin()
	win, loss, draw = &sim.State{Match: sim.Match{Winners: 1}}, &sim.State{Match: sim.Match{Winners: 2}}, &sim.State{}
)

func TestALadderMeetsEveryoneOnDuelStagesThenAMirrorAndTheBoss(t *testing.T) {
	for fighter := range uint8(len(rules.Characters)) {
		for level, top := range []bot.Level{bot.Normal, bot.Hard, bot.Master, bot.Master} {
			met := map[uint8]bool{}
			for r := New(rules, fighter, bot.Level(level)); !r.Cleared(); r.Score(win) {
				setup, plays := r.Next(1)
				foe, want := setup.Players[1].Character, bot.Level(level)
				mirror := r.Beaten == len(r.Rungs)-2
				if met[foe] = true; mirror {
					want = top
				}
				if _, err := sim.NewState(r.Rules, setup); err != nil || plays != want || (foe == fighter) != mirror || rules.Stages[setup.Stage].Mode != sim.ModeDuel {
					t.Errorf("rung %d is %+v at %v: %v", r.Beaten, setup, plays, err)
				}
			}
			if len(met) != len(rules.Characters)+1 {
				t.Errorf("fighter %d met %v", fighter, met)
			}
		}
	}
}

func TestAClimbSurvivesTheFile(t *testing.T) {
	folder, r := t.TempDir(), New(rules, 2, bot.Normal)
	reopen := func() *settings.Progress {
		store, _ := settings.OpenProgress(folder)
		r.Note(&store.Value)
		if err := store.Save(); err != nil {
			t.Fatal(err)
		}
		store, err := settings.OpenProgress(folder)
		if err != nil {
			t.Fatal(err)
		}
		return &store.Value
	}
	for _, final := range []*sim.State{win, loss, draw, win} {
		r.Begin()
		r.Score(final)
	}
	r.Begin() // and left unfinished
	progress := reopen()
	if got, ok := Resume(rules, progress, bot.Normal); !ok || !reflect.DeepEqual(got, r) || r.Beaten != 2 || r.Continues != 2 {
		t.Errorf("%+v came back as %+v", r, got)
	}
	if _, ok := Resume(rules, progress, bot.Easy); ok {
		t.Error("another level has a climb")
	}
	for !r.Cleared() {
		r.Begin()
		r.Score(win)
	}
	reopen()
	progress = reopen()
	if _, ok := Resume(rules, progress, bot.Normal); ok || !slices.Equal(progress.Ladders["normal"].Cleared, []string{"brick"}) {
		t.Errorf("at the top the file has %+v", progress)
	}
}

func TestProgressFromOtherContent(t *testing.T) {
	progress := &settings.Progress{Ladders: map[string]settings.Ladder{"easy": {Fighter: "gone"}, "hard": {Fighter: "rook", Rung: 200}}}
	if _, ok := Resume(rules, progress, bot.Easy); ok {
		t.Error("a missing fighter's climb goes on")
	}
	if r, ok := Resume(rules, progress, bot.Hard); !ok || r.Beaten != len(r.Rungs)-1 {
		t.Errorf("the climb is %+v", r)
	}
}
