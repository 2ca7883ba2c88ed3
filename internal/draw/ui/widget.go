package ui

import (
	"math"
	"unicode/utf8"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// State is how a widget stands with the player.
type State uint8

// The states.
const (
	Idle State = iota
	Focused
	Disabled
)

// Focus returns Focused or Idle.
func Focus(focused bool) State {
	if focused {
		return Focused
	}
	return Idle
}

// Dim darkens all that has been drawn, for a menu on top of a match.
func (b *Batch) Dim(amount float64) { b.Fill(Screen, paint.Ink.Fade(amount)) }

// Panel draws a card for other things to stand on, with a tab on its top edge if it has a title.
func (b *Batch) Panel(r Rect, title string, accent paint.Colour) {
	const cut = 14
	card := func(r Rect, c paint.Colour) {
		b.Poly(c, pt(r.X+cut, r.Y), pt(r.X+r.W, r.Y), pt(r.X+r.W, r.Y+r.H-cut), pt(r.X+r.W-cut, r.Y+r.H), pt(r.X, r.Y+r.H), pt(r.X, r.Y+cut))
	}
	card(r.Inset(-3).Move(3, 4), paint.Ink)
	card(r.Inset(-1.5), accent)
	card(r.Inset(0.5), paint.Night)
	foot := min(r.H-cut-4, 90)
	b.Dots([4]paint.Pt{pt(r.X+1, r.Y+r.H-foot), pt(r.X+r.W-1, r.Y+r.H-foot), pt(r.X+r.W-cut, r.Y+r.H-1), pt(r.X+1, r.Y+r.H-1)},
		[4]float64{0, 0, 0.6, 0.6}, 6, paint.Ink.Fade(0.6))
	if title != "" {
		style := Style{Face: Display, Size: 19, Colour: paint.Ink, Bare: true, Fit: r.W - 70}
		tab := Rect{r.X + 22, r.Y - 13, style.Width(title) + 26, 26}
		b.Slab(tab.Inset(-2.5), Lean, paint.Ink)
		b.Slab(tab, Lean, accent)
		b.Text(title, tab.X+13, r.Y, style)
	}
}

// plate draws the slab behind a widget and returns the colour for its label.
func (b *Batch) plate(r Rect, s State) paint.Colour {
	b.Slab(r.Inset(-2.5), Lean, paint.Ink)
	switch s {
	case Focused:
		b.Slab(r.Inset(-2.5).Move(4, 4), Lean, paint.Ink)
		b.Slab(r, Lean, paint.Coral)
		b.Dots(Rect{r.X + r.W/2, r.Y + 1, r.W/2 - 1, r.H - 2}.Corners(Lean), [4]float64{0, 0.6, 0.6, 0}, 6, paint.Coral.Shadow().Fade(0.6))
		b.Slab(Rect{r.X, r.Y, 7, r.H}, Lean, paint.Gold)
		return paint.Cream
	case Disabled:
		b.Slab(r, Lean, paint.Night)
		return paint.Dusk.Mix(paint.Mist, 0.3)
	}
	b.Slab(r, Lean, paint.Night.Mix(paint.Dusk, 0.45))
	b.Slab(Rect{r.X, r.Y, 4, r.H}, Lean, paint.Violet)
	return paint.Cream.Mix(paint.Mist, 0.35)
}

// Button draws a menu entry. 30 to 44 is a good height.
func (b *Batch) Button(r Rect, label string, s State) {
	if s == Focused {
		r = Rect{r.X - 4, r.Y, r.W + 12, r.H}
	}
	c := b.plate(r, s)
	b.Text(label, r.X+22, r.Y+r.H/2, Style{Face: Display, Size: min(r.H*0.62, 30), Colour: c, Fit: r.W - 40})
}

// Row draws a setting or a list entry: a label on the left and a value on the right.
func (b *Batch) Row(r Rect, label, value string, s State) {
	style := Style{Face: Bold, Size: min(r.H*0.56, 18), Colour: b.plate(r, s), Outline: s == Focused, Align: Right, Fit: r.W * 0.6}
	taken := b.Text(value, r.X+r.W-16, r.Y+r.H/2, style)
	style.Align, style.Fit = Left, r.W-taken-44
	b.Text(label, r.X+18, r.Y+r.H/2, style)
}

// Track returns the part of a Choice or a Slider that holds its value, for the mouse.
func Track(r Rect) Rect { return Rect{r.X + r.W*0.55, r.Y, r.W*0.45 - 18, r.H} }

// Choice draws a setting whose value steps left and right.
func (b *Batch) Choice(r Rect, label, value string, s State) {
	b.Row(r, label, "", s)
	track, y := Track(r), r.Y+r.H/2
	style := Style{Face: Bold, Size: min(r.H*0.56, 18), Align: Centre, Outline: true, Fit: track.W - 36}
	if s == Disabled {
		style.Colour = paint.Dusk.Mix(paint.Mist, 0.3)
	}
	b.Text(value, track.X+track.W/2, y, style)
	if style.Colour = paint.Dusk.Mix(paint.Mist, 0.5); s == Focused {
		style.Colour = paint.Gold
	}
	b.Text("◀", track.X+6, y, style)
	b.Text("▶", track.X+track.W-6, y, style)
}

// Slider draws a setting whose value runs from 0 to 1.
func (b *Batch) Slider(r Rect, label string, value float64, s State) {
	b.Row(r, label, "", s)
	track := Track(r)
	b.Bar(Rect{track.X, r.Y + r.H/2 - 3, track.W, 6}, value, paint.Gold)
	knob := Rect{track.X + track.W*paint.Clamp(value) - 4, r.Y + r.H/2 - 9, 8, 18}
	b.Slab(knob.Inset(-2), Lean, paint.Ink)
	b.Slab(knob, Lean, paint.Cream)
}

// Bar draws a gauge filled from 0 to 1.
func (b *Batch) Bar(r Rect, value float64, c paint.Colour) {
	b.Slab(r.Inset(-2.5), Lean, paint.Ink)
	b.Slab(r, Lean, paint.Dusk)
	r.W *= paint.Clamp(value)
	b.Slab(r, Lean, c)
}

// Field draws a line of text being typed, or the hint if there is none. caret
// is a byte offset in text, or negative for no caret; the text scrolls to keep
// it in view, and it blinks by the time in seconds.
func (b *Batch) Field(r Rect, text, hint string, caret int, seconds float64, s State) {
	edge := paint.Dusk
	if s == Focused {
		edge = paint.Gold
	}
	b.Fill(r.Inset(-4), paint.Ink)
	b.Fill(r.Inset(-2), edge)
	b.Fill(r, paint.Ink)
	style := Style{Face: Mono, Size: min(r.H*0.56, 20)}
	x, y, room := r.X+12, r.Y+r.H/2, r.W-24
	if text == "" {
		b.Text(hint, x, y, Style{Face: Mono, Size: style.Size, Colour: paint.Dusk.Mix(paint.Mist, 0.4), Fit: room})
	}
	split := max(0, min(caret, len(text)))
	before := b.Text(style.tail(text[:split], room), x, y, style)
	after := text[split:]
	for i := range after {
		if style.Width(after[:i])+style.Width("x") > room-before {
			after = after[:i]
			break
		}
	}
	b.Text(after, x+before, y, style)
	if caret >= 0 && s == Focused && math.Mod(seconds, 1) < 0.6 {
		b.Fill(Rect{x + before - 1, y - style.Size*0.6, 2, style.Size * 1.2}, paint.Gold)
	}
}

// Graph draws samples as a line, from 0 at the bottom to top at the top. They
// are a ring whose oldest entry is at index oldest.
func (b *Batch) Graph(r Rect, samples []float32, oldest int, top float64, c paint.Colour) {
	b.Fill(r, paint.Ink.Fade(0.8))
	b.Fill(Rect{r.X, r.Y + r.H/2, r.W, 1}, paint.Dusk.Fade(0.6))
	var last paint.Pt
	for i := range samples {
		share := 0.0
		if v := float64(samples[(oldest+i)%len(samples)]); v > 0 && top > 0 {
			share = min(1, v/top)
		}
		p := pt(r.X+r.W*float64(i)/float64(max(1, len(samples)-1)), r.Y+r.H-1-(r.H-2)*share)
		if i > 0 {
			under := c.Fade(0.22)
			b.Blend([4]paint.Pt{last, p, pt(p.X, r.Y+r.H), pt(last.X, r.Y+r.H)}, [4]paint.Colour{under, under, under, under})
			b.Line(last, p, 1.4, c)
		}
		last = p
	}
}

// KeyCap draws a key with its left edge at x and its middle at y, and returns
// its width. 20 is a good height.
func (b *Batch) KeyCap(label string, x, y, height float64) float64 {
	r := Rect{x, y - height/2, KeyCapWidth(label, height), height}
	b.Key(r, label)
	return r.W
}

// Key draws a key of any shape.
func (b *Batch) Key(r Rect, label string) {
	style, cut := Style{Face: Bold, Size: r.H * 0.62, Colour: paint.Ink, Align: Centre}, r.H/8
	key := func(r Rect, c paint.Colour) {
		b.Poly(c, pt(r.X+cut, r.Y), pt(r.X+r.W-cut, r.Y), pt(r.X+r.W, r.Y+cut), pt(r.X+r.W, r.Y+r.H-cut),
			pt(r.X+r.W-cut, r.Y+r.H), pt(r.X+cut, r.Y+r.H), pt(r.X, r.Y+r.H-cut), pt(r.X, r.Y+cut))
	}
	key(r.Inset(-1.5), paint.Ink)
	key(r, paint.Mist)
	r.H *= 0.86
	key(r, paint.Cream)
	b.Text(label, r.X+r.W/2, r.Y+r.H/2, style)
}

// KeyCapWidth returns what KeyCap would.
func KeyCapWidth(label string, height float64) float64 {
	return max(height, Style{Face: Bold, Size: height * 0.62}.Width(label)+height*0.4)
}

// Hint draws a key and what it does, and returns the width up to where the next can start.
func (b *Batch) Hint(key, does string, x, y float64) float64 {
	width := b.KeyCap(key, x, y, 19) + 6
	return width + b.Text(does, x+width, y, Style{Size: 14, Outline: true}) + 16
}

// ButtonMark draws button L, H, S, T or B with its left edge at x, and returns its width.
func (b *Batch) ButtonMark(letter string, x, y, height float64) float64 {
	radius := height * 0.46
	b.Oval(x+height/2, y, radius+height*0.09, radius+height*0.09, paint.Ink)
	b.Oval(x+height/2, y, radius, radius, ButtonColour(rune(letter[0])))
	b.Text(letter, x+height/2, y, Style{Face: Display, Size: height * 0.68, Colour: paint.Ink, Bare: true, Align: Centre})
	return height * 1.1
}

// Arrow returns the character for a numpad direction from 1 to 9.
func Arrow(numpad uint8) string {
	i := 3 * ((int(numpad) + 8) % 9)
	return arrows[i : i+3]
}

// ButtonColour returns the colour of button L, H, S, T or B, and zero for any other letter.
func ButtonColour(letter rune) paint.Colour {
	switch letter {
	case 'L':
		return paint.Teal
	case 'H':
		return paint.Coral
	case 'S':
		return paint.Gold
	case 'T':
		return paint.Lime
	case 'B':
		return paint.Violet
	}
	return paint.Colour{}
}

// buttonNames are by the letters of numpad notation.
var buttonNames = map[rune]string{'L': "Light", 'H': "Heavy", 'S': "Special", 'T': "Throw", 'B': "Backstep"}

// Command draws inputs such as "236S": digits as arrows, and each button by its whole name.
// It returns the width. With no batch it only measures.
func (b *Batch) Command(text string, x, y, height float64) float64 {
	at := x
	word := func(text string, s Style) {
		if b != nil {
			b.Text(text, at, y, s)
		}
		at += s.Width(text)
	}
	for i, r := range text {
		switch name := buttonNames[r]; {
		case r >= '1' && r <= '9':
			word(Arrow(uint8(r-'0')), Style{Face: Bold, Size: height, Outline: true})
			at += height * 0.06
		case name != "":
			style := Style{Face: Bold, Size: height * 0.68, Colour: paint.Ink}
			if b != nil {
				b.Slab(Rect{at + 1, y - height*0.46, style.Width(name) + height*0.5, height * 0.92}, Lean, ButtonColour(r))
			}
			at += 1 + height*0.25
			word(name, style)
			at += 2 + height*0.25
		default:
			word(text[i:i+utf8.RuneLen(r)], Style{Face: Bold, Size: height * 0.75, Outline: true})
		}
	}
	return at - x
}

// FitCommand draws a Command, smaller if it would be wider than some room.
func (b *Batch) FitCommand(text string, x, y, height, room float64) float64 {
	return b.Command(text, x, y, height*min(1, room/CommandWidth(text, height)))
}

// CommandWidth returns how wide a Command is.
func CommandWidth(text string, height float64) float64 {
	return (*Batch)(nil).Command(text, 0, 0, height)
}
