package shell

import (
	"slices"
	"strconv"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// narrator is a screen that can put into words what it shows, besides its menu.
type narrator interface{ Narrate() string }

// Narration is the top screen as a screen reader is given it.
type Narration struct {
	Text     string // of the screen
	Detail   string // of the item with the focus: its value and its help
	News     string // that comes and goes
	Controls []Control
}

// Equal reports whether nothing has changed.
func (n *Narration) Equal(other *Narration) bool {
	return n.Text == other.Text && n.Detail == other.Detail && n.News == other.News && slices.Equal(n.Controls, other.Controls)
}

// Control is a menu's item, or a hint.
type Control struct {
	Label, Value      string
	Box               ui.Rect // empty if it is scrolled out of view
	Focused, Disabled bool
}

// Narrate describes the last frame.
func (sh *Shell) Narrate() (n Narration) {
	if s, ok := sh.Top().(narrator); ok {
		n.Text = s.Narrate()
	}
	if n.News = sh.Badge.Text; sh.Seconds < sh.toast.until {
		n.News = sh.toast.text
	}
	for i := range sh.menuItems() {
		item := &sh.Menu.Items[i]
		c := Control{Label: item.Label, Value: spokenValue(item), Focused: i == sh.Menu.At, Disabled: item.Disabled != nil && item.Disabled()}
		if sh.Menu.Shows(i) {
			c.Box = sh.Menu.Rect(i)
		}
		if c.Focused {
			n.Detail = c.Value + " " + item.Help
		}
		n.Controls = append(n.Controls, c)
	}
	for _, h := range sh.hints {
		n.Controls = append(n.Controls, Control{Label: h.does + h.way, Box: h.box})
	}
	return n
}

func (sh *Shell) menuItems() int {
	if sh.Menu == nil {
		return 0
	}
	return len(sh.Menu.Items)
}

func spokenValue(item *menu.Item) string {
	switch {
	case item.Level != nil:
		return strconv.Itoa(int(100*item.Level()+0.5)) + "%"
	case item.Value != nil:
		return item.Value()
	}
	return ""
}

// Use has the next frame act on one of the last Narration's Controls.
func (sh *Shell) Use(control int) {
	switch items := sh.menuItems(); {
	case control < 0:
	case control < items:
		sh.Menu.At, sh.used = control, Shortcut{Command: input.Accept}
	case control < items+len(sh.hints):
		sh.used = sh.hints[control-items].key
	}
}
