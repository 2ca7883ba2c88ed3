package learn

import (
	"math"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// ending is the end of the tutorial or of a ladder.
type ending struct {
	shell          *shell.Shell
	fighter        *sim.Character
	headline, text string
	menu           menu.Menu
	since          float64
}

func (g *Screens) celebrate(fighter uint8, headline, text string, items ...menu.Item) {
	sh := g.Shell
	sh.Mixer.Play(audio.Ready)
	sh.Push(&ending{
		shell: sh, fighter: &g.Rules.Characters[fighter], headline: headline, text: text, since: sh.Seconds,
		menu: menu.Menu{Items: items, Box: ui.Rect{X: 530, Y: 340, W: 350, H: 38}, Gap: 10, Lean: ui.Lean},
	})
}

func (e *ending) Update() {
	sh := e.shell
	if sh.Seconds < e.since+fight.SettleSeconds {
		return // buttons may still be being mashed
	}
	if sh.Said.Has(input.Back) {
		e.menu.At = len(e.menu.Items) - 1
	}
	sh.Work(&e.menu)
}

func (e *ending) Draw(b *ui.Batch) {
	sh, age := e.shell, e.shell.Seconds-e.since
	b.Backdrop(sh.Seconds)
	b.Rays(paint.Pt{X: 240, Y: 290}, 1100, 14, sh.Seconds*0.15, paint.Gold.Fade(0.3))
	sh.Art.Fighter(b, e.fighter, 0, fight.Cheer(sh.Seconds-e.since), 240, 484, 1.8, sh.Seconds)
	// Each scrap of confetti takes its place and its speed from multiples of the golden ratio.
	for i := range 70 {
		_, across := math.Modf(float64(i) * math.Phi)
		_, speed := math.Modf(float64(i*i) * math.Phi)
		y := math.Mod(age*(70+90*speed)+float64(i)*53, ui.Height+40) - 20
		saved := b.Push(ui.At(across*ui.Width+16*math.Sin(age*2+float64(i)), y).Rotate(age*(1+3*speed) + float64(i)))
		b.Fill(ui.Rect{X: -6, Y: -3, W: 12, H: 6}, paint.Player(i))
		b.Pop(saved)
	}
	saved := b.Push(ui.At(600*(1-sh.Ease(e.since, 0.4)), 0))
	band := ui.Rect{X: 460, Y: 70, W: 570, H: 88}
	b.Slab(band.Inset(-4), ui.Lean, paint.Ink)
	b.Slab(band, ui.Lean, paint.Violet)
	b.Text(e.headline, 712, 114, ui.Style{Face: ui.Display, Size: 66, Align: ui.Centre, Lower: paint.Gold, Fit: 440})
	card := ui.Rect{X: 500, Y: 192, W: 410, H: 112}
	b.Panel(card, "", paint.Gold)
	b.Paragraph(e.text, ui.Rect{X: card.X + 20, Y: card.Y + 20, W: card.W - 40}, shell.DialogText)
	e.menu.Draw(b)
	b.Pop(saved)
	sh.Footer(b).Pair(shell.UpKey, shell.DownKey, "Move").Add(shell.AcceptKey, "Choose")
}
