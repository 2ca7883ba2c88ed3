package app

import (
	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// work gives a menu this frame's input, and makes its sound.
func (a *App) work(m *menu.Menu) {
	switch m.Update(a.said, a.pointer) {
	case menu.Moved:
		a.mixer.Play(audio.Move)
	case menu.Accepted:
		a.mixer.Play(audio.Accept)
	case menu.Refused:
		a.mixer.Play(audio.Refuse)
	case menu.Nothing:
	}
	if len(m.Items) > 0 {
		a.focus = m.Focused().Label
	}
}

// wentBack closes the top screen if the player asked to.
func (a *App) wentBack() bool {
	if !a.said.Has(input.Back) {
		return false
	}
	a.mixer.Play(audio.Back)
	a.pop()
	return true
}

// dialog is a card over another screen, with some text and a menu.
type dialog struct {
	overlay
	app         *App
	title, text string
	accent      paint.Colour
	box         ui.Rect
	menu        menu.Menu
}

var dialogText = ui.Style{Size: 18}

// newDialog makes a dialog that Back closes. Its items close it themselves.
func (a *App) newDialog(title, text string, items ...menu.Item) *dialog {
	const margin, row, gap, mostLines = 30, 34, 9, 9
	width, textHeight := 400.0, 0.0
	if len(text) > 40 {
		width = 600
	}
	if text != "" {
		lines := 0
		for rest := text; rest != "" && lines < mostLines; lines++ {
			_, rest = dialogText.Wrap(rest, width-2*margin)
		}
		textHeight = float64(lines)*dialogText.LineHeight() + 16
	}
	height := 2*margin + textHeight + float64(len(items))*(row+gap)
	box := ui.Rect{X: (ui.Width - width) / 2, Y: (ui.Height - 20 - height) / 2, W: width, H: height}
	return &dialog{app: a, title: title, text: text, accent: paint.Gold, box: box, menu: menu.Menu{
		Items: items, Gap: gap,
		Box: ui.Rect{X: ui.Width/2 - 165, Y: box.Y + margin + 4 + textHeight, W: 330, H: row},
	}}
}

// asking reports whether a dialog is on top. It needs no art, so it does not
// wait for the loading screen, which could outlast a saved seat.
func (a *App) asking() bool {
	_, ok := a.top().(*dialog)
	return ok
}

// complain shows an error as one sentence, until the player dismisses it.
func (a *App) complain(title string, err error) *dialog {
	a.mixer.Play(audio.Refuse)
	d := a.newDialog(title, sentence(err), menu.Item{Label: "OK", Do: a.pop})
	d.accent = paint.Coral
	a.push(d)
	return d
}

// confirm asks before something that cannot be taken back. Enter says no.
func (a *App) confirm(question, text, yes string, do func()) {
	a.push(a.newDialog(question, text, menu.Item{Label: "Stay", Do: a.pop}, menu.Item{Label: yes, Do: do}))
}

func (d *dialog) update() {
	if !d.app.wentBack() {
		d.app.work(&d.menu)
	}
}

func (d *dialog) draw(b *ui.Batch) {
	b.Dim(0.6)
	b.Panel(d.box, d.title, d.accent)
	text := d.box.Inset(30)
	text.H = d.menu.Box.Y - text.Y - 12
	b.Paragraph(d.text, text, dialogText)
	d.menu.Draw(b)
	d.app.footer(b).use(d.menu.Focused()).add(backKey, "Back").help(d.menu.Focused().Help)
}
