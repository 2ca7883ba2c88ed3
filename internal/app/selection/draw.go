package selection

import (
	"math"
	"strings"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// strip is a row of tiles across the middle of the screen. With more than there
// is room for, it scrolls to keep the cursor in view.
type strip struct {
	y, width, height, gap float64
	room                  int
}

var (
	rosterStrip = strip{y: 404, width: 88, height: 84, gap: 12, room: 8}
	stageStrip  = strip{y: 394, width: 168, height: 94.5, gap: 18, room: 5}
)

// tile returns where a tile is, and whether it is in view.
func (s strip) tile(index, cursor, count int) (ui.Rect, bool) {
	shown := min(count, s.room)
	place := index - min(max(cursor-shown/2, 0), count-shown)
	left := (ui.Width - float64(shown)*(s.width+s.gap) + s.gap) / 2
	return ui.Rect{X: left + float64(place)*(s.width+s.gap), Y: s.y, W: s.width, H: s.height}, place >= 0 && place < shown
}

func (s *Screen) Draw(b *ui.Batch) {
	sh, stage := s.shell, &s.rules.Stages[s.stage]
	choosing := s.choosing()
	sh.Art.Stage(b, stage, sh.Seconds)
	if choosing >= 0 {
		b.Dim(0.5)
	}
	for slot := range s.sides {
		s.drawFigure(b, slot)
	}
	b.Gradient(ui.Rect{Y: 340, W: ui.Width, H: 60}, paint.Ink.Fade(0), paint.Ink.Fade(0.85))
	b.Fill(ui.Rect{Y: 400, W: ui.Width, H: ui.Height - 400}, paint.Ink.Fade(0.85))
	for slot := range s.sides {
		s.drawName(b, slot)
	}
	b.Heading(s.title)
	if len(s.sides) == 2 {
		b.Text("VS", ui.Width/2, 214, ui.Style{Face: ui.Display, Size: 88, Align: ui.Centre, Lower: paint.Gold})
	}

	s.drawNotes(b)
	ask := ui.Style{Face: ui.Display, Size: 24, Align: ui.Centre, Colour: paint.Gold, Fit: 300}
	askX, askY := ui.Width/2.0, 362.0
	if s.crowded() {
		askX, askY, ask.Align, ask.Size, ask.Fit = ui.Width-30, 44, ui.Right, 32, 500
	}
	switch {
	case choosing >= 0 && s.Dealt:
		b.Text("Ready?", askX, askY, ask)
		b.Text("The fighters are dealt at random", ui.Width/2, 444, ui.Style{Face: ui.Display, Size: 30, Align: ui.Centre})
	case choosing >= 0:
		b.Text(s.question(choosing), askX, askY, ask)
		s.drawRoster(b, choosing)
	case s.choosingStage():
		b.Text(stage.Name, askX, askY, ask)
		for i, offer := range s.stages {
			if box, shown := stageStrip.tile(i, s.stageAt(), len(s.stages)); shown {
				if i == s.stageAt() {
					b.Fill(box.Inset(-7), paint.Gold)
				}
				sh.Art.Thumbnail(b, &s.rules.Stages[offer], box, sh.Seconds)
			}
		}
	default:
		b.Text(stage.Name, askX, askY, ask)
		b.Text(s.waitingFor(), ui.Width/2, 444, ui.Style{Face: ui.Display, Size: 30, Align: ui.Centre})
	}
	hints := sh.Footer(b)
	s.drawExtras(b, choosing >= 0 && !s.Dealt)
	if choosing >= 0 && s.sides[choosing].Own.Seat != 0 {
		s.drawOwnKeys(b, hints.Add(shell.BackKey, "Back").X+10)
	} else {
		hints.Pair(shell.LeftKey, shell.RightKey, "Move").Add(shell.AcceptKey, "Choose").Add(shell.BackKey, "Back")
	}
}

// drawExtras offers what a player in a hurry can do without, across from the heading.
func (s *Screen) drawExtras(b *ui.Batch, choosing bool) {
	var offers []shell.Offer
	if choosing {
		offers = append(offers, shell.DownKey.Does("Colour"), randomKey.Does("Random"))
	}
	if s.OpenRules != nil {
		offers = append(offers, rulesKey.Does("House rules"))
	}
	y := 44.0
	if s.crowded() {
		y = 14
	}
	if len(offers) > 0 {
		s.shell.HintsAround(b, 760, y, offers)
	}
}

// drawOwnKeys shows in the footer what each player moves their own cursor with.
func (s *Screen) drawOwnKeys(b *ui.Batch, x float64) {
	people := 0
	for slot := range s.sides {
		if s.sides[slot].Own.Seat != 0 {
			people++
		}
	}
	for slot := range s.sides {
		seat, caps := s.sides[slot].Own.Seat, [...]string{shell.LeftKey.PadCap, shell.RightKey.PadCap, shell.AcceptKey.PadCap}
		if seat == 0 {
			continue
		}
		if seat.Has(input.FirstKeys | input.SecondKeys) {
			keys := fight.NewLegend(s.shell, seat, false).Caps
			caps = [...]string{keys[input.Left], keys[input.Right], keys[input.Light]}
		}
		move, choose := "Move", "Choose"
		if people > 2 { // there is no room for words
			move, choose = "", ""
		}
		x += b.Text(s.sides[slot].Label, x, shell.FooterY, ui.Style{Face: ui.Bold, Size: 14, Colour: s.colour(slot)}) + 8
		x += b.KeyCap(caps[0], x, shell.FooterY, 19) + 4
		x += b.Hint(caps[1], move, x, shell.FooterY) - 8
		x += b.Hint(caps[2], choose, x, shell.FooterY)
	}
}

func (s *Screen) question(slot int) string {
	switch {
	case s.sides[slot].Own.Seat != 0:
		return "Pick your fighters"
	case s.crowded() && s.sides[slot].Label == "CPU":
		return "Pick for the CPU"
	case slot > 0 && !s.sides[0].Remote && !s.crowded():
		return "Pick your opponent"
	}
	return "Pick your fighter"
}

func (s *Screen) waitingFor() string {
	if s.crowded() {
		return "Waiting for the others…"
	}
	return "Waiting for the other player…"
}

func (s *Screen) colour(slot int) paint.Colour {
	return fight.SideColour(slot, s.picks.Players[slot].Team)
}

// crowded reports whether the sides stand in a row, and not face to face.
func (s *Screen) crowded() bool { return len(s.sides) > 2 }

// column returns the middle of a side's place in that row.
func (s *Screen) column(slot int) float64 {
	return ui.Width * (float64(slot) + 0.5) / float64(len(s.sides))
}

// palette is the colours that a side would fight in.
func (s *Screen) palette(slot int) int {
	var picks [sim.MaxPlayers]sim.Player
	for i := range slot + 1 {
		if picks[i] = s.sides[i].pick(); s.sides[i].Hidden {
			picks[i].Character = math.MaxUint8 - uint8(i)
		}
	}
	return gameart.LastPalette(picks[:slot+1])
}

func (s *Screen) hides(slot int) bool { return s.Dealt || s.sides[slot].Hidden }

// drawNotes goes between the two sides, or above a row of more.
func (s *Screen) drawNotes(b *ui.Batch) {
	y, style := 280.0, ui.Style{Face: ui.Bold, Size: 15, Align: ui.Centre, Outline: true, Fit: 290}
	if s.crowded() {
		y, style.Fit = 84, 600
	}
	for i, note := range s.Notes {
		width := style.Width(note) + 20
		b.Slab(ui.Rect{X: (ui.Width - width) / 2, Y: y - 10 + 22*float64(i), W: width, H: 20}, ui.Lean, paint.Ink.Fade(0.7))
		b.Text(note, ui.Width/2, y+22*float64(i), style)
	}
}

func (s *Screen) drawFigure(b *ui.Batch, slot int) {
	sh, side := s.shell, &s.sides[slot]
	facing := float64(1 - 2*slot)
	x, feet, zoom, band := ui.Width/2-facing*265, 392.0, 1.42, 250.0
	if s.crowded() {
		x, feet, zoom, band = s.column(slot), 334, 1.05, 190
		facing = math.Copysign(1, ui.Width/2-x)
	}
	lit := 0.3
	if s.crowded() && slot == s.choosing() {
		lit = 0.6
	}
	b.Slab(ui.Rect{X: x - band/2, W: band, H: 400}, ui.Lean*facing/2, s.colour(slot).Fade(lit))
	if s.hides(slot) {
		mark := "?"
		if side.locked {
			mark = "!"
		}
		b.Text(mark, x, feet-120*zoom, ui.Style{Face: ui.Display, Size: 130 * zoom, Align: ui.Centre, Lower: s.colour(slot)})
		return
	}
	var pose sim.Fighter
	if side.locked {
		b.Rays(paint.Pt{X: x, Y: feet - 100*zoom}, 148*zoom*sh.Ease(side.since, 0.3), 12, sh.Seconds*0.3, s.colour(slot).Fade(0.4))
		pose = fight.Cheer(sh.Seconds - side.since)
	} else {
		x -= facing * 60 * (1 - sh.Ease(side.since, 0.2))
	}
	pose.Facing = int8(facing)
	sh.Art.Fighter(b, &s.rules.Characters[side.fighter], s.palette(slot), pose, x, feet, zoom, sh.Seconds)
}

func (s *Screen) drawName(b *ui.Batch, slot int) {
	side := &s.sides[slot]
	name := s.rules.Characters[side.fighter].Name
	if s.hides(slot) {
		name = "???"
	}
	if s.crowded() {
		x := s.column(slot)
		b.Text(name, x, 342, ui.Style{Face: ui.Display, Size: 34, Align: ui.Centre, Fit: 220})
		b.Text(strings.TrimSpace(side.Label+"  "+side.team), x, 369, ui.Style{Face: ui.Display, Size: 18, Align: ui.Centre, Colour: s.colour(slot), Fit: 220})
		return
	}
	x, align := 26.0, ui.Left
	if slot > 0 {
		x, align = ui.Width-26, ui.Right
	}
	b.Text(side.Label, x, 322, ui.Style{Face: ui.Display, Size: 20, Align: align, Colour: s.colour(slot), Fit: 200})
	b.Text(name, x, 358, ui.Style{Face: ui.Display, Size: 52, Align: align, Fit: 290})
	// The blurb has whatever room the roster leaves.
	first, _ := rosterStrip.tile(0, 0, len(s.rules.Characters))
	if room := first.X - 60; room > 120 && s.choosing() >= 0 && !s.hides(slot) {
		box := ui.Rect{X: x - float64(slot)*room, Y: 408, W: room, H: 90}
		b.Paragraph(s.blurbs[side.fighter], box, ui.Style{Size: 15, Align: align, Colour: paint.Cream.Mix(paint.Mist, 0.4)})
	}
}

func (s *Screen) drawRoster(b *ui.Batch, choosing int) {
	sh := s.shell
	for i := range s.rules.Characters {
		box, shown := rosterStrip.tile(i, s.sides[choosing].fighter, len(s.rules.Characters))
		if !shown {
			continue
		}
		backing := paint.Dusk
		for slot := range s.sides {
			side := &s.sides[slot]
			if side.fighter != i || side.Hidden || slot != choosing && !side.locked && side.Own.Seat == 0 && !side.Remote {
				continue
			}
			backing = s.colour(slot)
			// Each cursor's flag has a place of its own, so that all show on one tile.
			pitch := box.W / float64(max(len(s.sides), 2))
			flag := ui.Rect{X: box.X + 8 + pitch*float64(slot), Y: box.Y - 21, W: pitch - 2, H: 17}
			b.Slab(flag, ui.Lean, backing)
			b.Number(slot+1, flag.X+flag.W/2, flag.Y+8, ui.Style{Face: ui.Display, Size: 16, Align: ui.Centre, Colour: paint.Ink, Bare: true})
			b.Slab(box.Inset(-6), ui.Lean/2, backing)
		}
		sh.Art.Portrait(b, &s.rules.Characters[i], 0, box, ui.Lean/2, backing)
	}
}
