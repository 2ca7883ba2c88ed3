package shell

import (
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// Frame is the time of the frame being drawn, and what the player did in it.
type Frame struct {
	Now     time.Time
	Elapsed time.Duration
	Seconds float64 // since the window opened, for animation
	Devices input.Devices
	Said    input.Command // to the menus, by anyone
	Pointer menu.Pointer
	Clicked Shortcut // whose hint was clicked

	bindings  *input.Bindings
	navigator input.Navigator
	hints     []hint
	used      Shortcut // by a screen reader, since the last frame
	batch     *ui.Batch
	wheel     float64 // less than a notch, left over
	pointedAt float64 // when the mouse was last used
}

func (f *Frame) advance(now time.Time, reading *input.Reading, typing bool) {
	f.Now, f.Elapsed = now, now.Sub(f.Now)
	f.Seconds += f.Elapsed.Seconds()
	d := &f.Devices
	d.Update(reading, f.bindings, f.Elapsed)
	f.Said = f.navigator.Commands(d, f.bindings, f.Elapsed, typing)

	var notches float64
	notches, f.wheel = math.Modf(f.wheel + d.Mouse.Wheel)
	f.Pointer = menu.Pointer{Moved: d.MouseMoved, Click: d.Mouse.Click, Grab: d.Mouse.Grab, Held: d.Mouse.Held, Wheel: int(notches), Swipe: d.Mouse.Swipe, Finger: d.Touch.InUse}
	f.Pointer.X, f.Pointer.Y = f.batch.Virtual(int(d.Mouse.X), int(d.Mouse.Y))
	f.clickHints()
	if d.MouseMoved || d.Mouse.Held {
		f.pointedAt = f.Seconds
	}
}

// SaidBy is Said for the devices of one seat.
func (f *Frame) SaidBy(seat *input.Navigator) input.Command {
	return seat.Commands(&f.Devices, f.bindings, f.Elapsed, false)
}

// Cancelled is Back without the fighter's Heavy key or the right mouse button,
// which a player who is waiting may be pressing idly.
func (f *Frame) Cancelled() bool {
	return f.Clicked == BackKey || f.Devices.Struck[input.KeyEscape] || f.Said.Has(input.Back) && f.Devices.PadInUse
}

// StopRepeating keeps a direction that is held from counting again.
func (f *Frame) StopRepeating() { f.navigator.Release() }

// MouseIdle returns the seconds since the mouse was last used.
func (f *Frame) MouseIdle() float64 { return f.Seconds - f.pointedAt }

// Ease goes from 0 to 1 over some seconds from a moment, fast and then slowly.
func (f *Frame) Ease(since, seconds float64) float64 {
	left := 1 - min(max((f.Seconds-since)/seconds, 0), 1)
	return 1 - left*left*left
}

// KeyCaps names keys as this keyboard does. Call it only while drawing: it waits
// for the window's thread, which a Tick must never do.
func KeyCaps(keys []input.Key) (caps []string) {
	for _, key := range keys {
		switch label := key.Cap(ebiten.KeyName(hardwareKeys[key])); label {
		case ",": // These two are specks that cannot be told apart.
			caps = append(caps, "Comma")
		case ".":
			caps = append(caps, "Dot")
		default:
			caps = append(caps, label)
		}
	}
	return caps
}

// PadCaps names an action's controls as they are pressed on the pad that a seat holds.
func (f *Frame) PadCaps(seat input.Seat, action input.Action) (caps []string) {
	pad := f.Devices.PadOf(seat)
	for _, control := range f.bindings.Pad[action] {
		if pad.Has(control) {
			caps = append(caps, pad.Name(control))
		}
	}
	return caps
}
