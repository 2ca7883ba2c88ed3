// Package stats works out from a recording what each player did, and where its
// highlights are. It only plays the recording, so any two copies of a match agree.
package stats

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Match is the figures of one recording. Its JSON form is what replay stats prints.
type Match struct {
	Frames  int      `json:"frames"`
	Winners []int    `json:"winners"` // slots counted from 1
	Players []Player `json:"players"`
	// Highlights are in the order that they begin.
	Highlights []Highlight `json:"highlights"`
}

// Player is what one slot did.
type Player struct {
	Name    string `json:"name"`
	Fighter string `json:"fighter"`
	Score   int    `json:"score"`  // rounds or KOs
	Damage  int    `json:"damage"` // dealt to others, chip included
	// BestCombo is the one that did the most damage.
	BestCombo Combo `json:"best_combo"`
	// Openings are the hits and throws on someone who was not being hit already.
	// Punishes are those on someone who was recovering from a move.
	Openings  int `json:"openings"`
	Punishes  int `json:"punishes"`
	Throws    int `json:"throws"`
	Breaks    int `json:"breaks"` // of others' throws
	Backsteps int `json:"backsteps"`
	// Health has theirs at the first frame, after each second and at the last, in percent.
	Health []int `json:"health"`
}

// Combo is some hits with no gap between.
type Combo struct {
	Hits   int `json:"hits"`
	Damage int `json:"damage"`
}

func (c Combo) String() string {
	if c.Hits < 2 {
		return strconv.Itoa(c.Damage)
	}
	return fmt.Sprintf("%d in %d hits", c.Damage, c.Hits)
}

// Highlight is a KO or a big combo.
type Highlight struct {
	Kind Kind `json:"kind"`
	From int  `json:"from"` // its first hit
	To   int  `json:"to"`   // and its last
	Slot int  `json:"slot"` // who did it, counted from 1
	Combo
}

// Kind is what makes a highlight one.
type Kind string

// The kinds.
const (
	KO       Kind = "ko"
	BigCombo Kind = "combo"
)

// A combo is big with this many hits, or with two that take this much of a full bar.
const bigHits, bigPercent = 4, 20

// counter follows a recording.
type counter struct {
	*Match
	rules *sim.Rules
	// By victim:
	combos  [sim.MaxPlayers]Highlight // the one that they are taking, if it has any hits
	grabbed sim.Slots
}

// Of plays a recording through.
func Of(r *replay.Replay) *Match {
	c := counter{Match: &Match{Frames: r.Last(), Winners: []int{}, Highlights: []Highlight{}}, rules: r.Rules}
	for slot, player := range r.Setup.Players {
		c.Players = append(c.Players, Player{Name: r.Names[slot], Fighter: r.Rules.Characters[player.Character].ID})
	}
	cursor := r.Cursor()
	state := cursor.State()
	for c.noteHealth(state); cursor.Step(); {
		for _, event := range cursor.Events() {
			c.count(&event, state)
		}
		for slot, f := range state.Slots() {
			if f.Combo == 0 && f.Action != sim.Thrown {
				c.endCombo(slot, state)
			}
		}
		if frame := cursor.Frame(); (frame-r.First())%sim.FrameRate == 0 || frame == r.Last() {
			c.noteHealth(state)
		}
	}
	for slot := range state.Slots() {
		c.endCombo(slot, state)
		c.Players[slot].Score = state.Score(slot)
		if state.Phase == sim.Over && state.Winners.Has(slot) {
			c.Winners = append(c.Winners, slot+1)
		}
	}
	slices.SortStableFunc(c.Highlights, func(a, b Highlight) int { return a.From - b.From })
	return c.Match
}

func (c *counter) fullHealth(state *sim.State, slot int) int {
	return int(c.rules.Characters[state.Fighters[slot].Character].Health)
}

// noteHealth rounds up, so that only the fallen have none.
func (c *counter) noteHealth(state *sim.State) {
	for slot, f := range state.Slots() {
		full := c.fullHealth(state, slot)
		c.Players[slot].Health = append(c.Players[slot].Health, (100*max(int(f.Health), 0)+full-1)/full)
	}
}

func (c *counter) count(e *sim.Event, state *sim.State) {
	doer, target := &c.Players[e.Slot], int(e.Target)
	if e.Punish && (e.Kind == sim.EventHit || e.Kind == sim.EventGrab) {
		doer.Punishes++
	}
	if e.IsBackstep() {
		doer.Backsteps++
	}
	switch e.Kind {
	case sim.EventGrab:
		c.grabbed |= 1 << target
	case sim.EventBreak:
		if c.grabbed.Has(int(e.Slot)) {
			doer.Breaks++
		}
		c.grabbed &^= 1 << e.Slot
	case sim.EventKO:
		c.combos[e.Slot].Kind = KO
	case sim.EventSlam:
		doer.Throws++
		c.grabbed &^= 1 << target
	}
	if e.Slot == e.Target {
		return
	}
	switch e.Kind {
	case sim.EventHit, sim.EventSlam:
		doer.Damage += int(e.Damage)
		c.extendCombo(e, state)
	case sim.EventBlock, sim.EventArmour, sim.EventGraze:
		if doer.Damage += int(e.Damage); state.Fighters[target].Health <= 0 {
			c.extendCombo(e, state)
		}
	}
}

func (c *counter) extendCombo(e *sim.Event, state *sim.State) {
	combo, frame := &c.combos[e.Target], int(state.Frame)
	if combo.Hits > 0 && combo.Slot != int(e.Slot)+1 {
		c.endCombo(int(e.Target), state)
	}
	if combo.Hits == 0 {
		combo.From, combo.Slot = frame, int(e.Slot)+1
		c.Players[e.Slot].Openings++
	}
	combo.To, combo.Hits, combo.Damage = frame, combo.Hits+1, combo.Damage+int(e.Damage)
}

func (c *counter) endCombo(victim int, state *sim.State) {
	combo := c.combos[victim]
	if c.combos[victim] = (Highlight{}); combo.Hits == 0 {
		return
	}
	if best := &c.Players[combo.Slot-1].BestCombo; combo.Damage > best.Damage {
		*best = combo.Combo
	}
	if combo.Kind == "" && (combo.Hits >= bigHits || combo.Hits > 1 && 100*combo.Damage >= bigPercent*c.fullHealth(state, victim)) {
		combo.Kind = BigCombo
	}
	if combo.Kind != "" {
		c.Highlights = append(c.Highlights, combo)
	}
}

// Figure is one line of a card of statistics.
type Figure struct {
	Label string
	Of    func(*Player) string
}

// Figures returns the lines that the terminal and the window both show.
func Figures() []Figure {
	return []Figure{
		{"Damage", func(p *Player) string { return strconv.Itoa(p.Damage) }},
		{"Best combo", func(p *Player) string { return p.BestCombo.String() }},
		{"Openings", func(p *Player) string { return strconv.Itoa(p.Openings) }},
		{"Punishes", func(p *Player) string { return strconv.Itoa(p.Punishes) }},
		{"Throws", func(p *Player) string { return strconv.Itoa(p.Throws) }},
		{"Throws broken", func(p *Player) string { return strconv.Itoa(p.Breaks) }},
		{"Backsteps", func(p *Player) string { return strconv.Itoa(p.Backsteps) }},
	}
}

// Stretch returns the frames that show a highlight, with what led to it and a moment after.
func (h Highlight) Stretch() (from, to int) {
	return h.From - 3*sim.FrameRate/2, h.To + 2*sim.FrameRate
}
