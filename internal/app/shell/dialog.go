package shell

import (
	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// Work gives a menu this frame's input, and makes its sound.
func (sh *Shell) Work(m *menu.Menu) {
	switch m.Update(sh.Said, sh.Pointer) {
	case menu.Moved:
		sh.Mixer.Play(audio.Move)
	case menu.Accepted:
		sh.Mixer.Play(audio.Accept)
	case menu.Refused:
		sh.Mixer.Play(audio.Refuse)
	case menu.Nothing:
	}
	if len(m.Items) > 0 {
		sh.Menu = m
	}
}

// WentBack closes the top screen if the player asked to.
func (sh *Shell) WentBack() bool {
	if !sh.Said.Has(input.Back) {
		return false
	}
	sh.Mixer.Play(audio.Back)
	sh.Pop()
	return true
}

// Dialog is a card over another screen, with some text and a menu.
type Dialog struct {
	Overlay
	shell       *Shell
	title, text string
	Accent      paint.Colour
	Box         ui.Rect
	Menu        menu.Menu
	// DeafUntil is the time, in Seconds, before which it ignores the player.
	DeafUntil float64
}

// DialogText is the style of the text on a card.
var DialogText = ui.Style{Size: 18}

// NewDialog makes a dialog that Back closes. Its items close it themselves.
func (sh *Shell) NewDialog(title, text string, items ...menu.Item) *Dialog {
	const margin, row, gap, mostLines = 30, 34, 9, 9
	width, textHeight := 400.0, 0.0
	if len(text) > 40 {
		width = 600
	}
	if text != "" {
		lines := 0
		for rest := text; rest != "" && lines < mostLines; lines++ {
			_, rest = DialogText.Wrap(rest, width-2*margin)
		}
		textHeight = float64(lines)*DialogText.LineHeight() + 16
	}
	height := 2*margin + textHeight + float64(len(items))*(row+gap)
	box := ui.Rect{X: (ui.Width - width) / 2, Y: (ui.Height - 20 - height) / 2, W: width, H: height}
	return &Dialog{shell: sh, title: title, text: text, Accent: paint.Gold, Box: box, Menu: menu.Menu{
		Items: items, Gap: gap,
		Box: ui.Rect{X: ui.Width/2 - 165, Y: box.Y + margin + 4 + textHeight, W: 330, H: row},
	}}
}

// Widen makes room for longer items.
func (d *Dialog) Widen(by float64) {
	d.Box.X, d.Box.W = d.Box.X-by/2, d.Box.W+by
	d.Menu.Box.X, d.Menu.Box.W = d.Box.X+40, d.Box.W-80
}

// asking reports whether a dialog is on top. It needs no art, so it does not
// wait for the loading screen, which can take many seconds.
func (sh *Shell) asking() bool {
	_, ok := sh.Top().(*Dialog)
	return ok
}

// Complain shows an error as one sentence, until the player dismisses it.
func (sh *Shell) Complain(title string, err error) *Dialog { return sh.Refuse(title, Sentence(err)) }

// Refuse says why something cannot be done, and offers whatever can.
func (sh *Shell) Refuse(title, why string, offers ...menu.Item) *Dialog {
	sh.Mixer.Play(audio.Refuse)
	d := sh.NewDialog(title, why, append(offers, menu.Item{Label: "OK", Do: sh.Pop})...)
	d.Accent = paint.Coral
	sh.Push(d)
	return d
}

// Confirm asks before something that cannot be taken back. Enter says no.
func (sh *Shell) Confirm(question, text, yes string, do func()) {
	sh.Push(sh.NewDialog(question, text, menu.Item{Label: "Stay", Do: sh.Pop}, menu.Item{Label: yes, Do: do}))
}

func (d *Dialog) Narrate() string { return d.title + ". " + d.text }

func (d *Dialog) Update() {
	if d.shell.Seconds >= d.DeafUntil && !d.shell.WentBack() {
		d.shell.Work(&d.Menu)
	}
}

func (d *Dialog) Draw(b *ui.Batch) {
	b.Dim(0.6)
	b.Panel(d.Box, d.title, d.Accent)
	text := d.Box.Inset(30)
	text.H = d.Menu.Box.Y - text.Y - 12
	b.Paragraph(d.text, text, DialogText)
	d.Menu.Draw(b)
	if len(d.Menu.Items) == 0 {
		d.shell.Footer(b).Add(BackKey, "Cancel")
		return
	}
	d.shell.Footer(b).Use(d.Menu.Focused()).Add(BackKey, "Back").Help(d.Menu.Focused().Help)
}

// WorkOrLeave is Work for a screen that Back closes.
func (sh *Shell) WorkOrLeave(m *menu.Menu) {
	if !sh.WentBack() {
		sh.Work(m)
	}
}
