package fight

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Standings returns the slots from first to last. Team-mates are together.
func Standings(final *sim.State) []int {
	slots := []int{0, 1, 2, 3}[:final.Players]
	won := func(slot int) int { return int(final.Winners >> slot & 1) }
	slices.SortStableFunc(slots, func(x, y int) int {
		return cmp.Or(won(y)-won(x), final.Score(y)-final.Score(x),
			cmp.Compare(final.Team(x), final.Team(y)),
			cmp.Compare(final.Fighters[y].Marks, final.Fighters[x].Marks),
			cmp.Compare(final.Arena.Gear[x].Falls, final.Arena.Gear[y].Falls))
	})
	return slots
}

// Score gives each side's rounds or KOs, the winner's first.
func Score(final *sim.State) string {
	var scores []string
	var counted sim.Slots
	for _, slot := range Standings(final) {
		if !counted.Has(slot) {
			scores, counted = append(scores, strconv.Itoa(final.Score(slot))), counted|^final.Foes(slot)
		}
	}
	return strings.Join(scores, " - ")
}

// SideColour is a slot's colour, which in a team is the team's, as in the fight.
func SideColour(slot int, team uint8) paint.Colour {
	if team != 0 {
		return paint.Player(int(team) - 1)
	}
	return paint.Player(slot)
}

// WinningSide names the winner's team, if they had team-mates, and otherwise is empty.
func WinningSide(final *sim.State, winner int) string {
	if final.Winners == 1<<winner {
		return ""
	}
	return TeamName(final.Team(winner))
}

// drawScoreboard lists the players from y down.
func (r *Results) drawScoreboard(b *ui.Batch, y float64) {
	const left, width, pitch, kosX, fallsX = 520, 410, 33, 820, 886
	m := r.fight.Match
	final := m.Confirmed()
	head := ui.Style{Face: ui.Bold, Size: 13, Align: ui.Centre, Outline: true}
	byKOs := final.Mode.Has(sim.Respawns)
	if byKOs {
		b.Text("KOs", kosX, y, head)
		b.Text("Falls", fallsX, y, head)
	} else {
		b.Text("Rounds", kosX, y, head)
	}
	for place, slot := range r.standings {
		row := ui.Rect{X: left, Y: y + 12 + pitch*float64(place), W: width, H: pitch - 5}
		_, middle := row.Centre()
		f, gear, style := &final.Fighters[slot], &final.Arena.Gear[slot], ui.Style{Face: ui.Bold, Size: 17, Fit: 150}
		if final.Winners.Has(slot) {
			style.Colour = paint.Gold
		}
		b.Slab(row, ui.Lean, paint.Ink.Fade(0.85))
		r.shell.Art.Portrait(b, &m.Rules().Characters[f.Character], r.fight.View.Palette(final, slot), ui.Rect{X: left, Y: row.Y, W: 36, H: row.H}, ui.Lean, SideColour(slot, final.Team(slot)))
		b.Text(r.name(slot), left+48, middle, style)
		note := ui.Style{Size: 14, Colour: paint.Mist, Align: ui.Right}
		if f.Control.Held&sim.Gone != 0 {
			b.Text("left", kosX-34, middle, note)
		} else if final.Team(slot) != 0 {
			b.Text(TeamName(final.Team(slot)), kosX-34, middle, note)
		}
		style.Align = ui.Centre
		b.Number(int(f.Marks), kosX, middle, style)
		if byKOs {
			b.Number(int(gear.Falls), fallsX, middle, style)
		}
	}
}

// TeamName is what the screens call a team.
func TeamName(team uint8) string { return "Team " + string(rune('A'+(team-1)%26)) }

// PlayerLabel is what they call a player with no name.
func PlayerLabel(slot int) string { return "Player " + strconv.Itoa(slot+1) }
