package input

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestAStuckAxisIsIgnoredUntilItMoves(t *testing.T) {
	for _, standard := range []bool{false, true} {
		d, nav := newDesk(), Navigator{Seat: Alone}
		d.plugIn(PadReading{Standard: standard, Axes: [maxAxes]float64{-1, -1, -1, -1}})
		// Nor does it seem to move when the window stops reading it for a while.
		d.devices.Update(&Reading{Away: true}, &d.bindings, time.Second)
		d.hold(KeyD, KeyS)
		d.want(t, sim.Right|sim.Down, sim.Right|sim.Down)
		if said := nav.Commands(&d.devices, &d.bindings, 0, false); said != MenuRight|MenuDown || d.devices.PadInUse {
			t.Errorf("a menu heard %b, and the pad is in use: %v", said, d.devices.PadInUse)
		}
		d.Held = Keys{}
		for _, x := range []float64{0, -1} {
			d.Pads[0].Axes[0] = x
			d.frame()
		}
		d.want(t, sim.Left)
	}
}

func TestADeviceThatIsNoPadTakesNobodysPlace(t *testing.T) {
	var r Reading
	lights := PadReading{Plugged: true, ID: 0, Axes: [maxAxes]float64{-1, -1}}
	stick, pad := PadReading{Plugged: true, ID: 1}, PadReading{Plugged: true, ID: 2, Standard: true}
	for _, buttons := range []uint32{0, 1, 0} {
		stick.Buttons = buttons
		r.SeatPads([]PadReading{lights, stick, pad})
	}
	if want := [MaxPads]PadReading{pad, stick}; r.Pads != want {
		t.Errorf("the places hold %+v", r.Pads)
	}
}

func TestABrowsersHatIsTheCross(t *testing.T) {
	clockwise := []sim.Input{sim.Up, sim.Up | sim.Right, sim.Right, sim.Down | sim.Right, sim.Down, sim.Down | sim.Left, sim.Left, sim.Up | sim.Left}
	for axis, rest := range map[int]float64{9: 9.0 / 7, 5: 23.0 / 7} {
		d := newDesk()
		d.plugIn(PadReading{}) // Chromium says 0 until the pad has spoken.
		d.want(t, 0)
		for step, want := range clockwise {
			d.Pads[0].Axes[axis] = rest
			d.frame()
			if control, struck := d.devices.Pads[0].Struck(); struck {
				t.Errorf("letting go of the hat pressed %v", control)
			}
			d.want(t, 0)
			d.Pads[0].Axes[axis] = float64(float32(step)*2/7 - 1)
			d.frame()
			d.want(t, want)
		}
	}
}

// sdlButtons are SDL's names for the standard buttons, in our order, and sdlAxes for the axes.
var (
	sdlButtons = strings.Fields("a b x y leftshoulder rightshoulder lefttrigger righttrigger back start leftstick rightstick dpup dpdown dpleft dpright guide")
	sdlAxes    = strings.Fields("leftx lefty rightx righty")
)

// mappedPad is a line of SDL's GameControllerDB, as Ebitengine understands it.
type mappedPad struct {
	name  string
	lacks Controls
	// hands is each thing that can be pressed, by the name that the game shows.
	hands map[string]func(*PadReading)
}

func parseMapping(line string) mappedPad {
	fields := strings.Split(line, ",")
	m := mappedPad{name: fields[1], lacks: 1<<rawButton - 1, hands: map[string]func(*PadReading){}}
	for _, field := range fields[2:] {
		name, source, _ := strings.Cut(field, ":")
		if button := slices.Index(sdlButtons, name); button >= 0 {
			m.lacks &^= 1 << button
			m.hands[Control(button).String()] = func(r *PadReading) { r.Buttons |= 1 << button }
		}
		if axis := slices.Index(sdlAxes, name); axis >= 0 {
			minus := PadLeftStickLeft + Control(2*axis)
			m.lacks &^= 0b11 << minus
			m.hands[minus.String()] = func(r *PadReading) { r.Axes[axis] = -1 }
			m.hands[(minus + 1).String()] = func(r *PadReading) { r.Axes[axis] = 1 }
		}
		// Ebitengine ignores half of an axis, but the hat behind it is among the numbered buttons.
		if direction, ok := map[string]Control{"-lefty": PadUp, "+lefty": PadDown, "-leftx": PadLeft, "+leftx": PadRight}[name]; ok && strings.HasPrefix(source, "h0.") {
			m.hands[direction.String()] = func(r *PadReading) { r.Hat |= source[3] - '0' }
		}
	}
	return m
}

func linuxMappings(t *testing.T) (pads []mappedPad) {
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/hajimehoshi/ebiten/v2").Output()
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "internal/gamepaddb/gamecontrollerdb_linbsd.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.Contains(line, ",platform:Linux") && !strings.HasPrefix(line, "#") {
			pads = append(pads, parseMapping(line))
		}
	}
	if len(pads) < 734 {
		t.Fatalf("there are only %d mappings", len(pads))
	}
	return pads
}

// obey does what a prompt such as "X", "Back+A" or "Hold Back" says, and returns
// all that a fighter and a menu heard.
func (m mappedPad) obey(t *testing.T, d *desk, prompt string) (in sim.Input, said Command) {
	nav := Navigator{Seat: Alone}
	wait := func(frames int) {
		for range frames {
			d.frame()
			in, said = in|d.Take(), said|nav.Commands(&d.devices, &d.bindings, 0, false)
		}
	}
	names, long := strings.CutPrefix(prompt, "Hold ")
	for name := range strings.SplitSeq(names, "+") {
		press, ok := m.hands[name]
		if !ok {
			t.Errorf("%s has no %s to press", m.name, name)
			return 0, 0
		}
		press(&d.Pads[0])
		wait(2)
	}
	if long {
		wait(65)
	}
	d.Pads[0] = PadReading{Plugged: true, Standard: true, Lacks: m.lacks}
	wait(2)
	return in, said
}

func TestEveryMappedPadReachesEveryActionAndTheMenu(t *testing.T) {
	for _, m := range linuxMappings(t) {
		d := newDesk()
		d.plugIn(PadReading{Standard: true, Lacks: m.lacks})
		pad := d.devices.PadOf(Alone)
		for action, bound := range d.bindings.Pad {
			at := slices.IndexFunc(bound, pad.Has)
			if at < 0 {
				t.Errorf("%s has nothing for %v", m.name, Action(action))
				continue
			}
			prompt, want := pad.Name(bound[at]), Action(action).Input()
			in, said := m.obey(t, d, prompt)
			if in != want || said.Has(Pause) || Action(action) < Light && said != 1<<action {
				t.Errorf("on %s, %s is %v and says %b, want %v", m.name, prompt, in, said, want)
			}
		}
		for control, want := range map[Control]Command{PadA: Accept, PadB: Back, PadStart: Pause} {
			if in, said := m.obey(t, d, pad.Name(control)); said != want || want == Pause && in != 0 {
				t.Errorf("on %s, %s says %b and is %v, want %b", m.name, pad.Name(control), said, in, want)
			}
		}
	}
}

func padWith(controls Controls) PadReading {
	return PadReading{Standard: true, Lacks: (1<<rawButton - 1) &^ controls}
}

func TestWhatStandsInOnThePadsOfTheManual(t *testing.T) {
	const nes = cross | forMenus | 1<<PadBack
	for want, has := range map[string]Controls{
		"X Y B A RB Start":                     1<<rawButton - 1,
		"LT RT B A RB Start":                   cross | forMenus | 1<<PadLB | 1<<PadRB | 1<<PadLT | 1<<PadRT,
		"X Y B A RB Back":                      cross | faces | 1<<PadRB | 1<<PadBack,
		"Back+A Back+B B A Back Start":         nes,
		"A+Left A+Up A+Down A A+Right Hold A":  cross | 1<<PadA,
		"Start+A Start+B B A Start Hold Start": cross | forMenus,
	} {
		d := newDesk()
		d.plugIn(padWith(has))
		var names []string
		for _, c := range []Control{PadX, PadY, PadB, PadA, PadRB, PadStart} {
			names = append(names, d.devices.Pads[0].Name(c))
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLettingGoOfTheShiftFirstPressesNothing(t *testing.T) {
	d := newDesk()
	d.plugIn(padWith(cross | forMenus | 1<<PadBack))
	for _, step := range []struct {
		buttons uint32
		want    sim.Input
	}{{1 << PadBack, 0}, {1<<PadBack | 1<<PadA | 1<<PadDown, sim.Light | sim.Down}, {1 << PadA, sim.Light}, {0, 0}, {1 << PadA, sim.Throw}} {
		d.Pads[0].Buttons = step.buttons
		d.frame()
		d.want(t, step.want)
	}
	if allocations := testing.AllocsPerRun(10, d.frame); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}

func TestAButtonThatAPlayerBindsStandsInForNothing(t *testing.T) {
	d := newDesk()
	d.plugIn(padWith(cross | forMenus | 1<<PadRB | 1<<PadLT | 1<<PadRT))
	press := func(c Control) Control {
		for _, buttons := range []uint32{0, 1 << c} {
			d.Pads[0].Buttons = buttons
			d.frame()
		}
		struck, _ := d.devices.Pads[0].Struck()
		return struck
	}
	d.bindings.BindPad(Heavy, press(PadLT))
	for control, want := range map[Control]sim.Input{PadLT: sim.Heavy, PadRT: sim.Light} {
		d.Release()
		press(control)
		if got := d.Take(); got&want == 0 || d.Take() != want {
			t.Errorf("%v is %v, want %v", control, got, want)
		}
	}
}
