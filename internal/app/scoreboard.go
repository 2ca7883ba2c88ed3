package app

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/render"
)

// standings returns the slots from first to last. Team-mates are together.
func standings(final *sim.State) []int {
	slots := []int{0, 1, 2, 3}[:final.Players]
	won := func(slot int) int { return int(final.Winners >> slot & 1) }
	slices.SortStableFunc(slots, func(a, b int) int {
		return cmp.Or(won(b)-won(a), final.Score(b)-final.Score(a),
			cmp.Compare(final.Arena.Gear[a].Team, final.Arena.Gear[b].Team),
			cmp.Compare(final.Fighters[b].Marks, final.Fighters[a].Marks),
			cmp.Compare(final.Arena.Gear[a].Falls, final.Arena.Gear[b].Falls))
	})
	return slots
}

// score gives each side's rounds or KOs, the winner's first.
func score(final *sim.State) string {
	var scores []string
	var counted sim.Slots
	for _, slot := range standings(final) {
		if !counted.Has(slot) {
			scores, counted = append(scores, strconv.Itoa(final.Score(slot))), counted|^final.Foes(slot)
		}
	}
	return strings.Join(scores, " - ")
}

// sideColour is a slot's colour, which in a team is the team's, as in the fight.
func sideColour(slot int, team uint8) paint.Colour {
	if team != 0 {
		return paint.Player(int(team) - 1)
	}
	return paint.Player(slot)
}

// winningSide names the winner's team, if they had team-mates, and otherwise is empty.
func winningSide(final *sim.State, winner int) string {
	if final.Winners == 1<<winner {
		return ""
	}
	return teamName(final.Arena.Gear[winner].Team)
}

// drawScoreboard lists an arena's players from y down.
func (r *results) drawScoreboard(b *ui.Batch, y float64) {
	const left, width, pitch, kosX, fallsX = 520, 410, 33, 820, 886
	m := r.fight.match
	final := m.Confirmed()
	head := ui.Style{Face: ui.Bold, Size: 13, Align: ui.Centre, Outline: true}
	b.Text("KOs", kosX, y, head)
	b.Text("Falls", fallsX, y, head)
	for place, slot := range r.standings {
		row := ui.Rect{X: left, Y: y + 12 + pitch*float64(place), W: width, H: pitch - 5}
		_, middle := row.Centre()
		f, gear, style := &final.Fighters[slot], &final.Arena.Gear[slot], ui.Style{Face: ui.Bold, Size: 17, Fit: 150}
		if final.Winners.Has(slot) {
			style.Colour = paint.Gold
		}
		b.Slab(row, ui.Lean, paint.Ink.Fade(0.85))
		r.app.art.Portrait(b, &m.Rules().Characters[f.Character], render.Palette(final, slot), ui.Rect{X: left, Y: row.Y, W: 36, H: row.H}, ui.Lean, sideColour(slot, gear.Team))
		b.Text(r.name(slot), left+48, middle, style)
		note := ui.Style{Size: 14, Colour: paint.Mist, Align: ui.Right}
		if f.Control.Held&sim.Gone != 0 {
			b.Text("left", kosX-34, middle, note)
		} else if gear.Team != 0 {
			b.Text(teamName(gear.Team), kosX-34, middle, note)
		}
		style.Align = ui.Centre
		b.Number(int(f.Marks), kosX, middle, style)
		b.Number(int(gear.Falls), fallsX, middle, style)
	}
}
