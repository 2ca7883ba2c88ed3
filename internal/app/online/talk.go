package online

import (
	"errors"
	"slices"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// phrases are said with one press: a digit, a flick of a pad's right stick, or a tap on the hint.
var phrases = [...]struct {
	text string
	key  shell.Shortcut
}{
	{"One more", shell.Shortcut{KeyCap: "1", PadCap: "R↑", Key: input.KeyDigit1, Pad: input.PadRightStickUp}},
	{"Last one", shell.Shortcut{KeyCap: "2", PadCap: "R→", Key: input.KeyDigit2, Pad: input.PadRightStickRight}},
	{"Good game", shell.Shortcut{KeyCap: "3", PadCap: "R↓", Key: input.KeyDigit3, Pad: input.PadRightStickDown}},
	{"Lag", shell.Shortcut{KeyCap: "4", PadCap: "R←", Key: input.KeyDigit4, Pad: input.PadRightStickLeft}},
}

var typeKey = shell.NewShortcut(input.KeyT, input.PadX)

const (
	keptLines = 50
	// A line floats over other screens for lineSeconds, among the latest floatingLines.
	lineSeconds, floatingLines = 6, 3
)

// talk is what has been said in a room.
type talk struct {
	lines []line
	muted map[string]bool // by name, so that leaving and coming back does not undo it
	draw  func(*ui.Batch)
}

// line is something said or, with no speaker, something that happened.
type line struct {
	speaker, text string
	at            float64
	quiet         bool // it is only for the room's own page
}

func (t *talk) add(l line) {
	t.lines = append(t.lines[max(len(t.lines)+1-keptLines, 0):], l)
}

func (t *talk) setMuted(name string, muted bool) {
	if t.muted == nil {
		t.muted = map[string]bool{}
	}
	t.muted[name] = muted
	t.lines = slices.DeleteFunc(t.lines, func(l line) bool { return muted && l.speaker == name })
}

func isPhrase(text string) bool {
	for _, phrase := range phrases {
		if phrase.text == text {
			return true
		}
	}
	return false
}

func (r *room) hearTalk(notice party.Notice) {
	sh, speaker, own := r.shell, party.PlayerName(notice.From), notice.From.Is(r.party.Self())
	if !own && (r.talk.muted[speaker] || sh.Settings.Chat == settings.NoChat || sh.Settings.Chat == settings.PhrasesOnly && !isPhrase(notice.Text)) {
		return
	}
	if own && notice.From.Name == "" {
		speaker = "You"
	}
	r.talk.add(line{speaker: speaker, text: notice.Text, at: sh.Seconds})
	sh.Logf("%s: %s", speaker, notice.Text)
	sh.Mixer.Play(audio.Move)
}

var errTooFast = errors.New("that is too soon after your last line")

// betweenFights reports whether the screen on top is one of the room's own, with no fighter in hand.
func (r *room) betweenFights() bool {
	switch r.shell.Top().(type) {
	case *selection.Screen, *fight.Results, *groupPage:
		return r.party.Phase() != party.Ended && !r.party.Spectating()
	case *room:
		return r.party.Phase() != party.Ended && !r.party.Spectating() && r.hasCompany()
	}
	return false
}

// runTalk takes the keys for talking, on whichever of the room's screens is on top.
func (r *room) runTalk() {
	sh, between := r.shell, r.betweenFights()
	if r.talk.draw == nil {
		r.talk.draw = r.drawTalk
	}
	sh.Over = r.talk.draw
	for _, phrase := range phrases {
		said := between && sh.Pressed(phrase.key) || r.fight != nil && sh.Top() == r.fight && r.fight.Pressed(phrase.key)
		if said && !r.party.Say(phrase.text) {
			sh.Mention(shell.Sentence(errTooFast))
		}
	}
	results, atResults := sh.Top().(*fight.Results)
	if between && (!atResults || !results.Settling()) && sh.Pressed(typeKey) {
		sh.Devices.Text, sh.Said = nil, 0 // The key is not the line's first letter, nor a command to it.
		r.askLine()
	}
}

func (r *room) askLine() {
	sh := r.shell
	sh.Ask(&shell.Entry{Title: "Say", Question: "Everyone in the room sees this.", Field: menu.Field{Limit: protocol.MaxTalk}, Verbs: []shell.Verb{{Label: "Send", Do: func(text string) error {
		if !r.party.Say(text) {
			return errTooFast
		}
		sh.Pop()
		return nil
	}}}})
}

// drawTalk offers the phrases in the footer, and floats the latest lines over a screen that has no place for them.
func (r *room) drawTalk(b *ui.Batch) {
	sh := r.shell
	if r.betweenFights() {
		const left = 478
		b.Fill(ui.Rect{X: left - 8, Y: shell.FooterY - 17, W: ui.Width - left + 8, H: 34}, paint.Ink)
		hints := sh.HintsAt(b, left, shell.FooterY)
		for _, phrase := range phrases {
			hints = hints.Add(phrase.key, phrase.text)
		}
		hints.Add(typeKey, "Type")
	}
	switch sh.Top().(type) {
	case *selection.Screen, *fight.Screen, *fight.Results:
	default:
		return
	}
	x, y := ui.Width/2.0, 132.0
	if _, atResults := sh.Top().(*fight.Results); atResults {
		x, y = 240, 84
	}
	for _, l := range r.talk.lines[max(len(r.talk.lines)-floatingLines, 0):] {
		if left := l.at + lineSeconds - sh.Seconds; left > 0 && !l.quiet {
			b.Opacity = min(1, 3*left)
			width := l.draw(nil, 0, 0, 16, 420)
			b.Slab(ui.Rect{X: x - width/2 - 10, Y: y - 12, W: width + 20, H: 24}, ui.Lean, paint.Ink.Fade(0.85))
			l.draw(b, x-width/2, y, 16, 420)
			b.Opacity, y = 1, y+27
		}
	}
}

// draw puts a line in a width, and returns what it took. With no batch it only measures.
func (l *line) draw(b *ui.Batch, x, y, size, room float64) float64 {
	name, words := ui.Style{Face: ui.Bold, Size: size, Colour: paint.Gold}, ui.Style{Size: size}
	indent := name.Width(l.speaker) + 8
	if l.speaker == "" {
		indent, words.Colour = 0, paint.Mist
	}
	if words.Fit = room - indent; b != nil {
		b.Text(l.speaker, x, y, name)
		b.Text(l.text, x+indent, y, words)
	}
	return indent + words.Width(l.text)
}
