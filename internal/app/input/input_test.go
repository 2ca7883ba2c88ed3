package input

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// desk is one player's hardware.
type desk struct {
	Reading
	Controller
	devices  Devices
	bindings Bindings
}

func newDesk() *desk { return &desk{Controller: Controller{Seat: Alone}, bindings: DefaultBindings()} }

func (d *desk) frame() {
	d.devices.Update(&d.Reading, &d.bindings, time.Second/60)
	d.Listen(&d.devices, &d.bindings)
	d.Struck = Keys{}
}

func (d *desk) plugIn(pad PadReading) {
	pad.Plugged = true
	d.Pads[0] = pad
	d.frame()
}

func (d *desk) hold(keys ...Key) {
	for _, key := range keys {
		d.Held[key], d.Struck[key] = true, true
	}
	d.frame()
}

func (d *desk) tap(key Key) {
	d.hold(key)
	d.Held[key] = false
	d.frame()
}

func (d *desk) want(t *testing.T, steps ...sim.Input) {
	t.Helper()
	for i, want := range steps {
		if got := d.Take(); got != want {
			t.Fatalf("step %d is %v (%#x), want %v (%#x)", i, got, uint16(got), want, uint16(want))
		}
	}
}

func TestActionsAreInputBits(t *testing.T) {
	for action, want := range []sim.Input{sim.Up, sim.Down, sim.Left, sim.Right, sim.Light, sim.Heavy, sim.Special, sim.Throw, sim.Backstep} {
		if got := Action(action).Input(); got != want {
			t.Errorf("%v is %v", Action(action), got)
		}
	}
}

func TestEachButtonOfTheGameIsOneActionAndOneTouchButton(t *testing.T) {
	buttons := sim.AllButtons()
	if int(ActionCount-Light) != len(buttons) {
		t.Fatalf("there are %d buttons, and actions for %d", len(buttons), ActionCount-Light)
	}
	for n, button := range buttons {
		action := Light + Action(n)
		if action.Input() != button.Input || action.Letter() != rune(button.Letter) || TouchButtons(1<<n) != button.Input {
			t.Errorf("button %c is %016b, but %016b by key and %016b by touch", button.Letter, button.Input, action.Input(), TouchButtons(1<<n))
		}
	}
	if in := TouchButtons(-1); in != sim.Buttons {
		t.Errorf("every touch button at once is %016b", in)
	}
}

func TestTapBetweenStepsIsSeenOnce(t *testing.T) {
	d := newDesk()
	d.tap(KeyJ)
	d.want(t, sim.Light, 0, 0)
}

func TestTwoTapsBetweenStepsAreTwoPresses(t *testing.T) {
	d := newDesk()
	d.tap(KeyD)
	d.tap(KeyD)
	d.want(t, sim.Right, 0, sim.Right, 0, 0)
}

func TestReleaseBetweenStepsIsSeen(t *testing.T) {
	d := newDesk()
	d.hold(KeyK)
	d.want(t, sim.Heavy, sim.Heavy)
	d.hold(KeyK)
	d.want(t, 0, sim.Heavy, sim.Heavy)
}

func TestStalledStepKeepsThePress(t *testing.T) {
	d := newDesk()
	d.tap(KeyL)
	for range 3 {
		if got := d.Peek(); got != sim.Special {
			t.Fatalf("peeked %v", got)
		}
	}
	d.want(t, sim.Special, 0)
}

func TestButtonThatClosedAMenuDoesNotAttack(t *testing.T) {
	d := newDesk()
	d.hold(KeyJ, KeyA)
	d.Release()
	d.frame()
	d.want(t, sim.Left)
	d.hold(KeyJ)
	d.want(t, sim.Left|sim.Light)
}

func TestOppositeDirections(t *testing.T) {
	d := newDesk()
	d.hold(KeyA, KeyD, KeyW, KeyArrowDown, KeyJ)
	d.want(t, sim.Light, sim.Light)

	d = newDesk()
	d.tap(KeyA)
	d.hold(KeyD)
	d.want(t, sim.Left, sim.Right, sim.Right)
}

func TestKeysComeUpWhenFocusIsLost(t *testing.T) {
	d := newDesk()
	d.hold(KeyD)
	d.want(t, sim.Right)
	d.Unfocused = true
	d.frame()
	if !d.devices.LostFocus {
		t.Error("the loss was not reported")
	}
	d.want(t, 0)
	d.Unfocused = false // and the release never reaches us
	d.frame()
	d.want(t, 0)
	d.hold(KeyD)
	d.want(t, sim.Right, sim.Right)
}

func TestSharedSeatsDoNotOverlap(t *testing.T) {
	for player, want := range []sim.Input{sim.Left | sim.Light, sim.Right | sim.Heavy | sim.Throw} {
		d := newDesk()
		d.Seat = Shared()[player]
		d.plugIn(PadReading{Standard: true})
		d.Pads[0].Buttons = 1 << PadA
		d.hold(KeyA, KeyJ, KeyArrowRight, KeyNumpad2)
		d.want(t, want)
	}
}

func TestPadPluggedAndUnplugged(t *testing.T) {
	for name, pad := range map[string]PadReading{
		"standard": {Plugged: true, Standard: true, Buttons: 1<<PadX | 1<<PadLeft},
		"unknown":  {Plugged: true, Buttons: 1 << 2, Axes: [maxAxes]float64{-1, math.NaN(), -1}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk()
			d.Pads[2] = pad
			d.frame()
			if control, ok := d.devices.Pads[2].Struck(); ok || !d.devices.Pads[2].Arrived {
				t.Errorf("on arrival: struck %v %v, arrived %v", control, ok, d.devices.Pads[2].Arrived)
			}
			d.want(t, 0)
			d.Pads[2].Buttons, d.Pads[2].Axes[0] = 0, 0
			d.frame()
			d.Pads[2] = pad
			d.frame()
			d.want(t, sim.Left|sim.Light)
			d.Pads[2] = PadReading{}
			d.frame()
			if !d.devices.Pads[2].Left {
				t.Error("its going was not reported")
			}
			d.want(t, 0)
		})
	}
}

func TestPadsKeepTheirPlaces(t *testing.T) {
	var r Reading
	seat := func(ids ...int) {
		var found []PadReading
		for _, id := range ids {
			found = append(found, PadReading{Plugged: true, Standard: true, ID: id})
		}
		r.SeatPads(found)
	}
	seat(0, 1)
	seat(1)
	if r.Pads[0].Plugged || r.Pads[1].ID != 1 {
		t.Fatalf("after unplugging the first: %+v", r.Pads)
	}
	seat(1, 7, 8, 9, 10)
	for i, want := range []int{7, 1, 8, 9} {
		if !r.Pads[i].Plugged || r.Pads[i].ID != want {
			t.Errorf("place %d has %+v, want id %d", i, r.Pads[i], want)
		}
	}
}

func TestStickTilt(t *testing.T) {
	for _, analog := range []bool{true, false} {
		d := newDesk()
		d.Analog = analog
		for _, at := range []struct {
			axis float64
			tilt int
		}{{0, 0}, {0.39, 0}, {0.41, 1}, {0.37, 1}, {0.56, 2}, {0.53, 2}, {0.56, 2}, {0.47, 1}, {1, 4}, {0.3, 0}, {-0.75, -3}} {
			d.Pads[0] = PadReading{Plugged: true, Standard: true, Axes: [maxAxes]float64{at.axis}}
			d.frame()
			want := sim.Stick(at.tilt, 0)
			if !analog {
				want &= sim.Directions
			}
			d.want(t, want)
		}
	}
}

func TestBindingSwapsWithWhateverHadIt(t *testing.T) {
	b := DefaultBindings()
	before := b
	b.BindKey(0, Light, KeyArrowUp)
	if !slices.Equal(b.Keys[0][Light], []Key{KeyArrowUp}) || !slices.Equal(b.Keys[1][Up], []Key{KeyJ}) {
		t.Errorf("light %v, second player's up %v", b.Keys[0][Light], b.Keys[1][Up])
	}
	b.BindPad(Light, PadY)
	if !slices.Equal(b.Pad[Light], []Control{PadY, rawButton + 2}) || !slices.Equal(b.Pad[Heavy], []Control{PadX, rawButton + 3}) {
		t.Errorf("light %v, heavy %v", b.Pad[Light], b.Pad[Heavy])
	}
	b.BindPad(Up, PadLT)
	if !slices.Equal(b.Pad[Up], []Control{PadLT, PadLeftStickUp, rawAxis + 2}) {
		t.Errorf("up %v", b.Pad[Up])
	}
	if !reflect.DeepEqual(before, DefaultBindings()) {
		t.Error("a copy of the bindings changed too")
	}
}

func TestResettingKeysLeavesNoClash(t *testing.T) {
	b := DefaultBindings()
	b.BindKey(0, Light, KeyArrowUp)
	if b.ResetKeys(0); !reflect.DeepEqual(b, DefaultBindings()) {
		t.Errorf("the keys are %v", b.Keys)
	}
}

func TestNamesRoundTrip(t *testing.T) {
	if len(keyNames) != int(KeyCount) || KeyMetaRight.String() != "MetaRight" {
		t.Fatalf("%d names for %d keys", len(keyNames), KeyCount)
	}
	for key := range KeyCount {
		var got Key
		if err := got.UnmarshalText([]byte(key.String())); err != nil || got != key {
			t.Errorf("%v read back as %v, %v", key, got, err)
		}
	}
	for control := range controlCount {
		var got Control
		if err := got.UnmarshalText([]byte(control.String())); err != nil || got != control {
			t.Errorf("%v read back as %v, %v", control, got, err)
		}
	}
}

func TestMenuCommands(t *testing.T) {
	d, nav := newDesk(), Navigator{Seat: Alone}
	said := func(typing bool) Command { return nav.Commands(&d.devices, &d.bindings, 10*time.Millisecond, typing) }
	d.hold(KeyS)
	moves := 0
	for range 50 {
		moves += said(false).Downward()
		d.frame()
	}
	if moves != 4 { // at 0, 350, 420 and 490 ms
		t.Errorf("half a second of holding moved %d rows", moves)
	}
	d.hold(KeyJ, KeyK, KeyA)
	if got := said(true); got != 0 {
		t.Errorf("typing said %b", got)
	}
	d.Reading, d.bindings = Reading{}, Bindings{}
	d.hold(KeyEnter, KeyArrowUp)
	if got := said(false); got != Accept|MenuUp {
		t.Errorf("with nothing bound, Enter and Up said %b", got)
	}
	d.Reading, d.bindings.Keys[0][Heavy] = Reading{}, []Key{KeyArrowDown}
	d.hold(KeyArrowDown)
	if got := said(false); got != MenuDown {
		t.Errorf("an arrow that is bound to an attack said %b", got)
	}
}
