package input

import (
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// Action is something that a fighter can be told to do.
type Action uint8

// The actions: the directions, and from Light on the buttons.
const (
	Up Action = iota
	Down
	Left
	Right
	Light
	Heavy
	Special
	Throw
	Backstep

	// ActionCount is the number of actions.
	ActionCount
)

// actions is the table of actions. Their bits do not run on, so none is worked out.
var actions = [ActionCount]struct {
	name  string
	input sim.Input
}{
	Up: {"Up", sim.Up}, Down: {"Down", sim.Down}, Left: {"Left", sim.Left}, Right: {"Right", sim.Right},
	Light: {"Light", sim.Light}, Heavy: {"Heavy", sim.Heavy}, Special: {"Special", sim.Special},
	Throw: {"Throw", sim.Throw}, Backstep: {"Backstep", sim.Backstep},
}

func (a Action) String() string { return actions[a].name }

// Input returns the action's bit.
func (a Action) Input() sim.Input { return actions[a].input }

// Letter returns a button's letter in numpad notation, and 0 for a direction.
func (a Action) Letter() rune {
	for _, button := range sim.AllButtons() {
		if button.Input == a.Input() {
			return rune(button.Letter)
		}
	}
	return 0
}

// Map lists, for each action, the keys or pad controls that do it.
type Map[C comparable] [ActionCount][]C

// Bindings is the remappable layer. One Pad map serves every pad: it lists
// named controls for those with the standard layout beside numbered ones for
// the rest.
type Bindings struct {
	Keys [2]Map[Key] // for two players at one keyboard; a player alone has both
	Pad  Map[Control]
}

// DefaultBindings returns the bindings that the game ships with.
func DefaultBindings() Bindings {
	return Bindings{
		Keys: [2]Map[Key]{{
			{KeyW}, {KeyS}, {KeyA}, {KeyD},
			{KeyJ}, {KeyK}, {KeyL}, {KeyU}, {KeyI},
		}, {
			{KeyArrowUp}, {KeyArrowDown}, {KeyArrowLeft}, {KeyArrowRight},
			{KeyComma, KeyNumpad1}, {KeyPeriod, KeyNumpad2}, {KeySlash, KeyNumpad3},
			{KeySemicolon, KeyNumpad4}, {KeyQuote, KeyNumpad5},
		}},
		Pad: Map[Control]{
			Up:       {PadUp, PadLeftStickUp, rawAxis + 2},
			Down:     {PadDown, PadLeftStickDown, rawAxis + 3},
			Left:     {PadLeft, PadLeftStickLeft, rawAxis},
			Right:    {PadRight, PadLeftStickRight, rawAxis + 1},
			Light:    {PadX, rawButton + 2},
			Heavy:    {PadY, rawButton + 3},
			Special:  {PadB, rawButton + 1},
			Throw:    {PadA, rawButton},
			Backstep: {PadRB, PadLB, rawButton + 5, rawButton + 4},
		},
	}
}

// Reserved reports whether a key has a fixed job in a match, and so cannot be bound.
func Reserved(key Key) bool {
	return key == KeyEscape || key == KeyEnter || key >= KeyF1 && key <= KeyF12
}

// Reserved reports whether the control pauses the game, and so cannot be bound.
func (c Control) Reserved() bool { return c == PadStart }

// BindKey makes key the one key for a player's action. An action of either
// player's that had it takes the old keys in exchange, so that none is left
// without and no key does two things.
func (b *Bindings) BindKey(player int, action Action, key Key) {
	rebind(&b.Keys[player][action], key, func(Key) bool { return true }, &b.Keys[0], &b.Keys[1])
}

// BindPad is BindKey for pads. It leaves alone the other layout's controls, and
// a direction keeps its stick when given a button, or its buttons when given a stick.
func (b *Bindings) BindPad(action Action, control Control) {
	rebind(&b.Pad[action], control, func(c Control) bool {
		return c.Standard() == control.Standard() && (action > Right || c.IsAxis() == control.IsAxis())
	}, &b.Pad)
}

// rebind builds new lists, so that a copy of the Bindings is not changed.
func rebind[C comparable](list *[]C, c C, replaces func(C) bool, maps ...*Map[C]) {
	kept, freed := []C{c}, []C(nil)
	for _, old := range *list {
		switch {
		case old == c:
		case replaces(old):
			freed = append(freed, old)
		default:
			kept = append(kept, old)
		}
	}
	*list = kept
	for _, m := range maps {
		for action := range m {
			if other := &m[action]; other != list {
				if at := slices.Index(*other, c); at >= 0 {
					*other = slices.Concat((*other)[:at], freed, (*other)[at+1:])
				}
			}
		}
	}
}

// ResetKeys gives a player the default keys. If the other player had taken any
// of them, they get the key that it replaces in exchange.
func (b *Bindings) ResetKeys(player int) {
	defaults := DefaultBindings().Keys[player]
	for action, keys := range defaults {
		for _, key := range keys {
			rebind(&b.Keys[player][action], key, func(old Key) bool { return !slices.Contains(keys, old) }, &b.Keys[0], &b.Keys[1])
		}
	}
	b.Keys[player] = defaults
}
