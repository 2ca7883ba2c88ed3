package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/backstep-game/backstep/examples/twinstick/internal/rules"
	"github.com/backstep-game/backstep/fixed"
)

// controls returns what one of the players at this machine holds. The first has the
// mouse, the second the right of the keyboard, and gamepads go to the last ones.
func controls(player, players int, ship fixed.Vec) (input rules.Input) {
	hold := func(button rules.Buttons, down bool) {
		if down {
			input.Buttons |= button
		}
	}
	switch player {
	case 0:
		input.Move = keyStick(ebiten.KeyW, ebiten.KeyA, ebiten.KeyS, ebiten.KeyD)
		if x, y := ebiten.CursorPosition(); ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) {
			input.Aim = rules.Tilt(fixed.Vec{X: fixed.Int(int32(x)), Y: fixed.Int(int32(y))}.Sub(ship))
		}
		hold(rules.Dash, ebiten.IsKeyPressed(ebiten.KeySpace))
		hold(rules.Bomb, ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight))
		hold(rules.Surface, ebiten.IsKeyPressed(ebiten.KeyEscape))
	case 1:
		input.Move = keyStick(ebiten.KeyUp, ebiten.KeyLeft, ebiten.KeyDown, ebiten.KeyRight)
		input.Aim = keyStick(ebiten.KeyI, ebiten.KeyJ, ebiten.KeyK, ebiten.KeyL)
		hold(rules.Dash, ebiten.IsKeyPressed(ebiten.KeyShiftRight))
		hold(rules.Bomb, ebiten.IsKeyPressed(ebiten.KeyU))
	}
	pads := ebiten.AppendGamepadIDs(nil)
	if i := player - max(players-len(pads), 0); i >= 0 && i < len(pads) {
		pad := pads[i]
		input.Move = cmp.Or(input.Move, padStick(pad, ebiten.StandardGamepadAxisLeftStickHorizontal, ebiten.StandardGamepadAxisLeftStickVertical))
		input.Aim = cmp.Or(input.Aim, padStick(pad, ebiten.StandardGamepadAxisRightStickHorizontal, ebiten.StandardGamepadAxisRightStickVertical))
		hold(rules.Dash, ebiten.IsStandardGamepadButtonPressed(pad, ebiten.StandardGamepadButtonFrontTopLeft))
		hold(rules.Bomb, ebiten.IsStandardGamepadButtonPressed(pad, ebiten.StandardGamepadButtonFrontTopRight))
		hold(rules.Surface, ebiten.IsStandardGamepadButtonPressed(pad, ebiten.StandardGamepadButtonCenterLeft))
	}
	return input
}

func keyStick(up, left, down, right ebiten.Key) rules.Stick {
	tilt := func(key ebiten.Key) int8 {
		if ebiten.IsKeyPressed(key) {
			return 127
		}
		return 0
	}
	return rules.Stick{X: tilt(right) - tilt(left), Y: tilt(down) - tilt(up)}
}

// padStick is where floats end: only the rounded tilt reaches the rules.
func padStick(pad ebiten.GamepadID, horizontal, vertical ebiten.StandardGamepadAxis) rules.Stick {
	const deadZone = 0.25
	x, y := ebiten.StandardGamepadAxisValue(pad, horizontal), ebiten.StandardGamepadAxisValue(pad, vertical)
	if math.Hypot(x, y) < deadZone {
		return rules.Stick{}
	}
	return rules.Stick{X: int8(127 * x), Y: int8(127 * y)}
}

func startPressed() bool {
	return inpututil.IsKeyJustPressed(ebiten.KeyEnter) || slices.ContainsFunc(ebiten.AppendGamepadIDs(nil), func(pad ebiten.GamepadID) bool {
		return inpututil.IsStandardGamepadButtonJustPressed(pad, ebiten.StandardGamepadButtonCenterRight)
	})
}
