// Package ladder is the arcade ladder: who is fought, where and how hard, and
// what a win or a loss does to a player's progress. It plays no match and reads
// no file.
package ladder

import (
	"slices"

	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// MaxRungs bounds a ladder, however many fighters there are.
const MaxRungs = 7

// Rung is one match of a ladder.
type Rung struct {
	Opponent, Stage uint8
	Level           bot.Level
}

// Run is one fighter's climb at one level.
type Run struct {
	Rules     *sim.Rules // with the boss
	Level     bot.Level
	Fighter   uint8
	Rungs     []Rung
	Beaten    int // rungs
	Continues int

	id string // the fighter's
}

// New starts a climb through the rest of the cast. Then comes the fighter's own
// afterimage, which plays a level harder if there is one, and at the top the boss.
// The rules must have a stage for a duel.
func New(rules *sim.Rules, fighter uint8, level bot.Level) *Run {
	withBoss, boss := content.WithBoss(rules)
	r := &Run{Rules: withBoss, Level: level, Fighter: fighter, id: rules.Characters[fighter].ID}
	cast, stages := len(rules.Characters), rules.StagesFor(sim.ModeDuel)
	count := min(cast+1, MaxRungs)
	for i := range count {
		rung := Rung{Opponent: uint8((int(fighter) + 1 + i) % cast), Stage: stages[(int(fighter)+1+i)%len(stages)], Level: level}
		switch count - i {
		case 2:
			rung.Opponent, rung.Level = fighter, min(level+1, bot.Master)
		case 1:
			rung.Opponent = boss
		}
		r.Rungs = append(r.Rungs, rung)
	}
	return r
}

// Resume returns the climb under way at a level. There is none if its fighter's
// file has gone; if others' have, the ladder is shorter but the top is still to win.
func Resume(rules *sim.Rules, progress *settings.Progress, level bot.Level) (*Run, bool) {
	saved := progress.Ladders[level.String()]
	fighter := slices.IndexFunc(rules.Characters, func(c sim.Character) bool { return c.ID == saved.Fighter })
	if fighter < 0 {
		return nil, false
	}
	r := New(rules, uint8(fighter), level)
	r.Beaten, r.Continues = min(int(saved.Rung), len(r.Rungs)-1), int(saved.Continues)
	return r, true
}

// Cleared reports whether the top has been reached.
func (r *Run) Cleared() bool { return r.Beaten == len(r.Rungs) }

// Next returns the next match, with the player in the first slot. The run must not be cleared.
func (r *Run) Next(seed uint32) (sim.Setup, bot.Level) {
	rung := r.Rungs[r.Beaten]
	setup := sim.Duel(r.Fighter, rung.Opponent)
	setup.Stage, setup.Seed = rung.Stage, seed
	return setup, rung.Level
}

// Begin counts the next match as lost, which stands if the player never finishes it.
func (r *Run) Begin() { r.Continues++ }

// Score takes the last state of the match that was begun. A win climbs a rung, a loss
// costs a continue, and a draw does neither.
func (r *Run) Score(final *sim.State) (won bool) {
	if won = final.Winners.Has(0); won {
		r.Beaten++
	}
	if won || final.Winners == 0 {
		r.Continues--
	}
	return won
}

// Note writes the run into a player's progress, in place of any at its level.
func (r *Run) Note(progress *settings.Progress) {
	entry := settings.Ladder{Cleared: progress.Ladders[r.Level.String()].Cleared}
	if !r.Cleared() {
		entry.Fighter, entry.Rung, entry.Continues = r.id, uint8(r.Beaten), uint8(min(r.Continues, 255))
	} else {
		entry.Clear(r.id)
	}
	progress.Ladders[r.Level.String()] = entry
}
