package shell

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/backstep-game/backstep/internal/app/input"
)

// hardwareKeys is Ebitengine's key for each of ours, which have the same names.
var hardwareKeys = func() (keys [input.KeyCount]ebiten.Key) {
	for key := range input.KeyCount {
		if err := keys[key].UnmarshalText([]byte(key.String())); err != nil {
			panic(err)
		}
	}
	return keys
}()

// Poll replaces a reading with the present one. Call it once in each Update.
func Poll(r *input.Reading) {
	r.Unfocused = !ebiten.IsFocused()
	for key, hardware := range hardwareKeys {
		r.Held[key], r.Struck[key] = ebiten.IsKeyPressed(hardware), inpututil.IsKeyJustPressed(hardware)
	}
	r.Text = ebiten.AppendInputChars(r.Text[:0])
	r.Mouse = input.Mouse{
		Held:       ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft),
		Click:      inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft),
		RightClick: inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonRight),
	}
	r.Mouse.X, r.Mouse.Y = ebiten.CursorPositionF()
	_, r.Mouse.Wheel = ebiten.Wheel()

	var room [4 * input.MaxPads]ebiten.GamepadID
	pads := make([]input.PadReading, 0, len(room))
	for _, id := range ebiten.AppendGamepadIDs(room[:0]) {
		pads = append(pads, pollPad(id))
	}
	r.SeatPads(pads)
}

func pollPad(id ebiten.GamepadID) input.PadReading {
	p := input.PadReading{Plugged: true, Standard: ebiten.IsStandardGamepadLayoutAvailable(id), ID: int(id)}
	if p.Standard {
		for button := range ebiten.StandardGamepadButtonMax + 1 {
			if ebiten.IsStandardGamepadButtonPressed(id, button) {
				p.Buttons |= 1 << button
			} else if !ebiten.IsStandardGamepadButtonAvailable(id, button) {
				p.Lacks |= 1 << button
			}
		}
		for axis := range ebiten.StandardGamepadAxisMax + 1 {
			p.Axes[axis] = ebiten.StandardGamepadAxisValue(id, axis)
			if !ebiten.IsStandardGamepadAxisAvailable(id, axis) {
				p.Lacks |= 0b11 << (int(input.PadLeftStickLeft) + 2*int(axis))
			}
		}
		firstOfHat := ebiten.GamepadButton(ebiten.GamepadButtonCount(id) - 4)
		for bit := range ebiten.GamepadButton(4) {
			if firstOfHat >= 0 && ebiten.IsGamepadButtonPressed(id, firstOfHat+bit) {
				p.Hat |= 1 << bit
			}
		}
		return p
	}
	for button := range ebiten.GamepadButtonMax + 1 {
		if ebiten.IsGamepadButtonPressed(id, button) {
			p.Buttons |= 1 << button
		}
	}
	for axis := range min(ebiten.GamepadAxisCount(id), len(p.Axes)) {
		p.Axes[axis] = ebiten.GamepadAxisValue(id, axis)
	}
	return p
}
