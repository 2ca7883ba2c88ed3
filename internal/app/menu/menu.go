// Package menu holds the behaviour of lists and text fields: focus, scrolling
// and editing, alike by keyboard, pad and mouse. Package ui gives them their
// looks. It knows nothing of any particular screen.
package menu

import (
	"math"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// Pointer is the mouse on the virtual screen.
type Pointer struct {
	X, Y        float64
	Moved       bool
	Click, Held bool
	Grab        bool // a finger has begun to slide
	Finger      bool // and not a mouse
	Swipe       int  // 1 or -1, for one to the right or the left
	Wheel       int  // whole notches; positive is up
}

// Over reports whether the pointer has just moved or clicked inside r. A mouse
// that is lying still does not take the focus from the keys.
func (p Pointer) Over(r ui.Rect) bool { return (p.Moved || p.Click) && r.Has(p.X, p.Y) }

// Clicked reports whether r has just been clicked.
func (p Pointer) Clicked(r ui.Rect) bool { return p.Click && r.Has(p.X, p.Y) }

// Grabbed reports whether a drag has just begun in r.
func (p Pointer) Grabbed(r ui.Rect) bool { return (p.Click || p.Grab) && r.Has(p.X, p.Y) }

// Outcome is what a frame's input did, for the sound.
type Outcome uint8

// The outcomes.
const (
	Nothing Outcome = iota
	Moved
	Accepted
	Refused
)

// Item is a line of a menu. Its functions decide its kind: Do alone makes a
// button, Value and Do a row, Value and Step a choice, Level and Set a slider.
type Item struct {
	Label string
	Help  string // a sentence for the screen to show while it has the focus

	Do       func()
	Value    func() string
	Step     func(by int)
	Level    func() float64 // 0 to 1
	Set      func(level float64)
	Disabled func() bool
	LeadsOn  bool // to another screen: a row with an arrow in place of a value
}

// Toggle returns a choice between off and on.
func Toggle(label, help string, on *bool) Item {
	return Item{
		Label: label, Help: help,
		Value: func() string {
			if *on {
				return "On"
			}
			return "Off"
		},
		Step: func(int) { *on = !*on },
	}
}

// Choose returns a choice among names, which keeps the chosen one's index in at.
func Choose[T ~int](label, help string, at *T, names []string) Item {
	return Item{
		Label: label, Help: help,
		Value: func() string { return names[*at] },
		Step:  func(by int) { *at = T(Wrap(int(*at)+by, len(names))) },
	}
}

// Wrap brings an index back into 0 to count-1, round the ends.
func Wrap(index, count int) int { return (index%count + count) % count }

// Menu is a column of items.
type Menu struct {
	Items []Item
	At    int     // the item with the focus
	Box   ui.Rect // of the first row
	Gap   float64 // between rows
	Lean  float64 // each row lies this far left of the one above, for each unit down
	Rows  int     // how many show at once; zero for all

	top      int
	dragging bool
}

// sliderStep is how far a key moves a slider.
const sliderStep = 0.05

// Focused returns the item with the focus. The menu must not be empty.
func (m *Menu) Focused() *Item { return &m.Items[m.At] }

// Rect returns where an item is.
func (m *Menu) Rect(index int) ui.Rect {
	down := float64(index-m.top) * (m.Box.H + m.Gap)
	return m.Box.Move(-down*m.Lean, down)
}

// Shows reports whether an item is in view.
func (m *Menu) Shows(index int) bool { return index >= m.top && index < m.top+m.shown() }

func (m *Menu) shown() int {
	if m.Rows == 0 {
		return len(m.Items)
	}
	return min(m.Rows, len(m.Items))
}

// Update takes a frame's input, and calls the function of any item that it uses.
func (m *Menu) Update(said input.Command, p Pointer) Outcome {
	if len(m.Items) == 0 {
		return Nothing
	}
	was := m.At
	m.At = Wrap(m.At+said.Downward(), len(m.Items))
	switch {
	case m.top > 0 && p.Clicked(m.arrow(m.top-1)):
		return m.scroll(1 - m.shown())
	case m.top+m.shown() < len(m.Items) && p.Clicked(m.arrow(m.top+m.shown())):
		return m.scroll(m.shown() - 1)
	case p.Finger && p.Wheel != 0 && m.shown() < len(m.Items):
		return m.scroll(-p.Wheel)
	}
	m.At = min(max(m.At-p.Wheel, 0), len(m.Items)-1)
	m.dragging = m.dragging && p.Held
	for i := m.top; i < min(m.top+m.shown(), len(m.Items)) && !m.dragging; i++ {
		if p.Over(m.Rect(i).Inset(-m.Gap / 2)) {
			m.At = i
		}
	}
	m.top = min(max(m.top, m.At-m.shown()+1), m.At)
	if outcome := m.use(said, p); outcome != Nothing || m.At == was {
		return outcome
	}
	return Moved
}

// arrow returns where the mark is that stands for a row just out of view.
func (m *Menu) arrow(index int) ui.Rect {
	r := m.Rect(index)
	return ui.Rect{X: r.X + r.W/2 - 60, Y: r.Y, W: 120, H: r.H}
}

// scroll moves the list itself, and the focus only as far as keeps it in view.
func (m *Menu) scroll(rows int) Outcome {
	was := m.top
	m.top = min(max(m.top+rows, 0), len(m.Items)-m.shown())
	if m.At = min(max(m.At, m.top), m.top+m.shown()-1); m.top == was {
		return Nothing
	}
	return Moved
}

func (m *Menu) use(said input.Command, p Pointer) Outcome {
	item, box := m.Focused(), m.Rect(m.At)
	track := ui.Track(box)
	accept := said.Has(input.Accept) || p.Clicked(box.Inset(-m.Gap/2))
	switch {
	case item.Disabled != nil && item.Disabled():
		if accept {
			return Refused
		}
	case item.Set != nil:
		was := item.Level()
		level := was + float64(said.Across())*sliderStep
		if m.dragging = m.dragging || p.Grabbed(track.Inset(-8)); m.dragging {
			level = (p.X - track.X) / track.W
		}
		if level = min(max(level, 0), 1); level != was {
			item.Set(math.Round(level/sliderStep) * sliderStep)
			if item.Level() != was {
				return Moved
			}
		}
	case item.Step != nil && said.Across() != 0:
		item.Step(said.Across())
		return Moved
	case item.Step != nil && p.Clicked(ui.Rect{X: track.X - 12, Y: track.Y, W: track.W/3 + 12, H: track.H}):
		item.Step(-1)
		return Moved
	case item.Do != nil && accept:
		item.Do()
		return Accepted
	case item.Step != nil && accept:
		item.Step(1)
		return Moved
	}
	return Nothing
}

// Draw draws the rows that are in view.
func (m *Menu) Draw(b *ui.Batch) {
	end := min(m.top+m.shown(), len(m.Items))
	for i := m.top; i < end; i++ {
		item, box, state := &m.Items[i], m.Rect(i), ui.Focus(i == m.At)
		if item.Disabled != nil && item.Disabled() {
			if state == ui.Focused {
				b.Slab(box.Inset(-5), ui.Lean, paint.Mist)
			}
			state = ui.Disabled
		}
		switch {
		case item.Level != nil:
			b.Slider(box, item.Label, item.Level(), state)
		case item.Step != nil:
			b.Choice(box, item.Label, item.Value(), state)
		case item.Value != nil:
			b.Row(box, item.Label, item.Value(), state)
		case item.LeadsOn:
			b.Row(box, item.Label, "▶", state)
		default:
			b.Button(box, item.Label, state)
		}
	}
	more := ui.Style{Face: ui.Bold, Size: 14, Align: ui.Centre, Colour: paint.Gold, Outline: true}
	if x, _ := m.Box.Centre(); m.top > 0 {
		b.Text("▲", x, m.Box.Y-12, more)
	}
	if x, _ := m.Rect(end).Centre(); end < len(m.Items) {
		b.Text("▼", x, m.Rect(end).Y+6, more)
	}
}
