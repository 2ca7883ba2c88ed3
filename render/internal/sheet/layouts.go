package main

import (
	"image"
	"image/draw"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/figure"
)

// model is a fighter who sits for a sheet.
type model struct {
	rules     *sim.Rules
	index     uint8
	character *sim.Character
	figure    *figure.Figure
}

func newModel(rules *sim.Rules, index int) model {
	character := &rules.Characters[index]
	return model{rules, uint8(index), character, figure.New(character)}
}

// rowHeight leaves room for a label and a raised fist.
func (m model) rowHeight() float64 {
	return m.character.Bodies[sim.Standing].Hurtbox.Max.Y.Float() + 100
}

// perform plays a move against nobody, and returns a drawing of each frame.
func (m model) perform(index int) []figure.Frame {
	move := &m.character.Moves[index]
	state, _ := sim.NewState(m.rules, sim.Duel(m.index, m.index)) // loaded rules allow any duel
	state.Phase = sim.Fight
	f, wall := &state.Fighters[0], m.rules.Stages[0].HalfWidth
	f.Place(fixed.Vec{X: -wall / 2})
	f.Action, f.Move, f.Stance, f.Frame, f.Facing = sim.Attack, uint8(index), move.Stance, 0, 1
	if move.Stance == sim.Airborne {
		f.Pos.Y, f.Vel.Y = fixed.Int(1500), m.character.Jump.Y/2
	}
	var scratch sim.Scratch
	var frame figure.Frame
	var frames []figure.Frame
	for clock := range move.Frames {
		state.Fighters[1].Place(fixed.Vec{X: wall})
		state.Fighters[1].Action, state.Fighters[1].Frame = sim.Knockdown, 1
		sim.Step(m.rules, state, make([]sim.Input, 2), &scratch)
		m.figure.Pose(&frame, f, figure.Moment{Clock: float64(clock)})
		frames = append(frames, frame)
	}
	return frames
}

// moves shows each move's wind-up, its strike with the hitbox, and its recovery.
func moves(cast []model, scale float64) *page {
	const columns, width = 4, 680.0
	height := 0.0
	for _, m := range cast {
		height += m.rowHeight() * float64((len(m.character.Moves)+columns-1)/columns)
	}
	p, top := newPage(columns*width, height, scale), 0.0
	for _, m := range cast {
		sprites := m.figure.Paint(0, scale)
		for i := range m.character.Moves {
			move, left := &m.character.Moves[i], float64(i%columns)*width
			if i%columns == 0 {
				top += m.rowHeight()
			}
			floor := top - 16
			p.Fill(paint.Rect(left+4, top-m.rowHeight()+4, width-8, m.rowHeight()-20), panel)
			frames, active := m.perform(i), move.Active()
			if active.From == 0 {
				active = sim.Span{From: move.Frames/3 + 1, To: move.Frames / 2}
			}
			if len(move.Hits) > 0 {
				box := move.Hits[0].Box
				lo, hi := box.Min.X.Float(), min(box.Max.X.Float(), 170)
				p.Fill(paint.Rect(left+315+lo, floor-box.Max.Y.Float(), hi-lo, (box.Max.Y-box.Min.Y).Float()), paint.Coral.Fade(0.55))
			}
			for n, frame := range []int{int(active.From) - 2, int(active.From), int(active.To) + int(move.Frames-active.To)*2/5} {
				at := paint.Pt{X: left + [3]float64{125, 315, 545}[n], Y: floor}
				frames[min(max(frame, 1), len(frames))-1].Draw(p.Image, sprites, scale, at.Mul(scale))
			}
			p.label(left+14, top-m.rowHeight()+30, m.character.Name+": "+move.Name)
		}
	}
	return p
}

// actions shows everything that a fighter does besides attack.
func actions(cast []model, scale float64) *page {
	const columns, width = 10, 230.0
	rows := (len(stills(cast[0])) + columns - 1) / columns
	height := 0.0
	for _, m := range cast {
		height += m.rowHeight() * float64(rows)
	}
	p, top := newPage(columns*width, height, scale), 0.0
	for _, m := range cast {
		sprites := m.figure.Paint(0, scale)
		for i, still := range stills(m) {
			left := float64(i%columns) * width
			if i%columns == 0 {
				top += m.rowHeight()
			}
			p.Fill(paint.Rect(left+4, top-m.rowHeight()+4, width-8, m.rowHeight()-20), panel)
			var frame figure.Frame
			still.Facing, still.Health = 1, 1
			m.figure.Pose(&frame, &still, figure.Moment{})
			frame.Draw(p.Image, sprites, scale, paint.Pt{X: left + width/2, Y: top - 16}.Mul(scale))
			p.label(left+14, top-m.rowHeight()+30, still.Action.String())
		}
	}
	return p
}

func stills(m model) []sim.Fighter {
	c := m.character
	air := func(action sim.Action, x, y fixed.Num) sim.Fighter {
		return sim.Fighter{Action: action, Stance: sim.Airborne, Frame: 9, Pos: fixed.Vec{Y: fixed.Int(200)}, Vel: fixed.Vec{X: x, Y: y}}
	}
	walk := func(action sim.Action, x int32, speed fixed.Num) sim.Fighter {
		return sim.Fighter{Action: action, Pos: fixed.Vec{X: fixed.Int(x)}, Vel: fixed.Vec{X: speed}}
	}
	list := []sim.Fighter{
		{Action: sim.Idle}, walk(sim.Walk, 0, c.Walk), walk(sim.Walk, 22, c.Walk), walk(sim.WalkBack, 44, -c.WalkBack),
		{Action: sim.Crouch, Stance: sim.Crouching}, {Action: sim.JumpSquat},
		air(sim.Jump, 0, c.Jump.Y), air(sim.Jump, c.Jump.X, c.Jump.Y/4), air(sim.Jump, 0, -c.Jump.Y), {Action: sim.Land, Frame: 1, Stun: 3},
		{Action: sim.DashForward, Frame: 4, Vel: fixed.Vec{X: c.Dash.Speed}}, {Action: sim.DashBack, Frame: 4, Vel: fixed.Vec{X: -c.BackDash.Speed}},
		{Action: sim.Blockstun, Frame: 3, Stun: 14}, {Action: sim.Blockstun, Stance: sim.Crouching, Frame: 3, Stun: 14},
		{Action: sim.Hitstun, Frame: 3, Stun: 14, Combo: 1}, {Action: sim.Hitstun, Frame: 3, Stun: 14, Combo: 2},
		{Action: sim.Hitstun, Stance: sim.Crouching, Frame: 3, Stun: 14},
		air(sim.Juggled, -c.Jump.X, c.Jump.Y/2), air(sim.Juggled, -c.Jump.X, -c.Jump.Y/2), {Action: sim.Knockdown, Frame: 6},
		{Action: sim.KnockedOut, Frame: 40}, {Action: sim.Wakeup, Frame: 7, Stun: 18}, {Action: sim.Wakeup, Frame: 12, Stun: 18},
		{Action: sim.Thrown, Frame: 14}, {Action: sim.ThrowBroken, Frame: 3, Stun: 18}, {Action: sim.Rewind, Frame: 1, Stun: 5},
		{Action: sim.Victory, Frame: 14}, {Action: sim.Victory, Frame: 60},
	}
	throwing := [2]sim.Fighter{}
	for i := range c.Moves {
		if hits := c.Moves[i].Hits; len(hits) > 0 && hits[0].Kind.IsThrow() && throwing[0].Action != sim.Throwing {
			hold := uint16(hits[0].Hold)
			throwing = [2]sim.Fighter{{Action: sim.Throwing, Move: uint8(i), Frame: hold * 7 / 10, Stun: 50}, {Action: sim.Throwing, Move: uint8(i), Frame: hold, Stun: 50}}
		}
	}
	return append(list, throwing[:]...)
}

// lineUp shows each fighter in every palette, and their faces.
func lineUp(cast []model, scale float64) *page {
	const width, face = 205.0, 110.0
	moods := []figure.Mood{figure.Calm, figure.Shout, figure.Hurt, figure.Out}
	height := 0.0
	for _, m := range cast {
		height += max(m.rowHeight()-60, 2*face+10)
	}
	p, top := newPage(figure.Palettes*width+2*face+40, height, scale), 0.0
	for _, m := range cast {
		floor := top + max(m.rowHeight()-60, 2*face+10) - 10
		for palette := range figure.Palettes {
			var frame figure.Frame
			m.figure.Pose(&frame, &sim.Fighter{Facing: 1}, figure.Moment{Clock: float64(palette) * 17})
			frame.Draw(p.Image, m.figure.Paint(palette, scale), scale, paint.Pt{X: (float64(palette) + 0.6) * width, Y: floor}.Mul(scale))
		}
		for i, mood := range moods {
			x, y := figure.Palettes*width+30+float64(i%2)*face, floor-float64(2-i/2)*face+4
			p.Fill(paint.Rect(x, y, face-4, face-4), panel)
			portrait := m.figure.Portrait(0, mood, int((face-4)*scale))
			draw.Draw(p.Image, portrait.Rect.Add(image.Pt(int(x*scale), int(y*scale))), portrait, image.Point{}, draw.Over)
		}
		top = floor + 10
	}
	return p
}
