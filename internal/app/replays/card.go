package replays

import (
	"cmp"
	"slices"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/stats"
	"github.com/backstep-game/backstep/internal/text/report"
)

// card shows the statistics of a recording.
type card struct {
	shell   *shell.Shell
	replay  *replay.Replay
	figures *stats.Match
	rows    [][]string // each a label, and a figure for each slot
	watch   func()     // nil if the viewer is beneath
}

// OpenCard shows those of a file, or says why it cannot.
func OpenCard(sh *shell.Shell, path string) {
	load(sh, path, func(r *replay.Replay, figures *stats.Match) {
		sh.Push(newCard(sh, r, figures, sh.Instead(func() { play(sh, path, r, figures) })))
	})
}

func newCard(sh *shell.Shell, r *replay.Replay, figures *stats.Match, watch func()) *card {
	c := &card{shell: sh, replay: r, figures: figures, watch: watch}
	for _, figure := range stats.Figures() {
		row := []string{figure.Label}
		for i := range figures.Players {
			row = append(row, figure.Of(&figures.Players[i]))
		}
		c.rows = append(c.rows, row)
	}
	return c
}

func (c *card) Scene() shell.Scene { return shell.Scene{Rules: c.replay.Rules, Music: audio.MenuMusic} }

func (c *card) Update() {
	if !c.shell.WentBack() && c.watch != nil && c.shell.Said.Has(input.Accept) {
		c.watch()
	}
}

func (c *card) colour(slot int) paint.Colour {
	return fight.SideColour(slot, c.replay.Setup.Players[slot].Team)
}

func (c *card) Draw(b *ui.Batch) {
	const left, top, pitch = 60.0, 196.0, 24.0
	sh, players := c.shell, c.figures.Players
	b.Backdrop(sh.Seconds)
	b.Heading("Statistics")
	b.Panel(ui.Rect{X: 36, Y: 100, W: 888, H: 390}, "", paint.Violet)
	column := func(slot int) float64 { return 220 + 680*(float64(slot)+0.5)/float64(len(players)) }
	for slot, player := range players {
		x, picks := column(slot), c.replay.Setup.Players
		sh.Art.Portrait(b, &c.replay.Rules.Characters[picks[slot].Character], gameart.LastPalette(picks[:slot+1]), ui.Rect{X: x - 26, Y: 110, W: 52, H: 48}, ui.Lean/2, c.colour(slot))
		name := ui.Style{Face: ui.Bold, Size: 17, Align: ui.Centre, Colour: c.colour(slot).Light(), Fit: 160}
		if slices.Contains(c.figures.Winners, slot+1) {
			b.Text("WON", x+34, 134, ui.Style{Face: ui.Display, Size: 20, Colour: paint.Gold})
		}
		b.Text(report.Safe(cmp.Or(player.Name, fight.PlayerLabel(slot))), x, 172, name)
	}
	for i, row := range c.rows {
		y := top + pitch*float64(i)
		if i%2 == 0 {
			b.Fill(ui.Rect{X: left - 12, Y: y - pitch/2, W: 864, H: pitch}, paint.Ink.Fade(0.45))
		}
		b.Text(row[0], left, y, ui.Style{Size: 16, Colour: paint.Mist})
		for slot, figure := range row[1:] {
			b.Text(figure, column(slot), y, ui.Style{Face: ui.Bold, Size: 17, Align: ui.Centre})
		}
	}
	b.Text("Health", left, 418, ui.Style{Size: 16, Colour: paint.Mist})
	c.drawHealth(b, ui.Rect{X: 220, Y: 368, W: 680, H: 106})
	hints := sh.Footer(b)
	if c.watch != nil {
		hints = hints.Add(shell.AcceptKey, "Watch the replay")
	}
	hints.Add(shell.BackKey, "Back")
}

func (c *card) drawHealth(b *ui.Batch, box ui.Rect) {
	b.Fill(box.Inset(-4), paint.Ink)
	for slot, player := range c.figures.Players {
		at := func(i int) paint.Pt {
			return paint.Pt{X: box.X + box.W*float64(i)/float64(len(player.Health)-1), Y: box.Y + box.H*(1-float64(player.Health[i])/100)}
		}
		// A long match has more seconds than the graph has pixels.
		for i, every := 0, len(player.Health)/300+1; i+1 < len(player.Health); i += every {
			b.Line(at(i), at(min(i+every, len(player.Health)-1)), 2.5, c.colour(slot))
		}
	}
}
