package rules

import "github.com/backstep-game/backstep/fixed"

// Bot returns what a fair player would do in a seat: keep clear of danger, shoot
// the nearest creature, repair friends and gather loot.
func Bot(w *World, seat int) (input Input) {
	me := w.Ships[seat].Pos
	urge := fixed.Vec{X: Width / 2, Y: Height / 2}.Sub(me).Scale(1, 400)
	threats := 0
	avoid := func(danger fixed.Vec, within fixed.Num) {
		if near(me, danger, within) {
			away := me.Sub(danger)
			urge = urge.Add(away.WithLen(5 * (within - away.Len()).Div(within)))
			threats++
		}
	}

	var target *Creature
	for i := range w.Creatures.All() {
		c := &w.Creatures.Items[i]
		avoid(c.Pos, c.Species.Radius()+fixed.Int(110))
		if target == nil || c.Pos.Sub(me).LenSq() < target.Pos.Sub(me).LenSq() {
			target = c
		}
	}
	for _, spine := range w.Spines.All() {
		avoid(spine.Pos.Add(spine.Vel.Scale(6, 1)), fixed.Int(45))
	}
	for friend, ship := range w.Ships {
		if friend != seat && ship.Afloat() {
			avoid(ship.Pos, fixed.Int(70))
		}
	}
	if goal, ok := errand(w, me); ok {
		urge = urge.Add(goal.Sub(me).WithLen(3 * fixed.One / 2))
	}

	if !near(urge, fixed.Vec{}, fixed.One/4) {
		input.Move = Tilt(urge)
	}
	if target != nil {
		input.Aim = Tilt(target.Pos.Sub(me))
		if near(me, target.Pos, target.Species.Radius()+fixed.Int(25)) {
			input.Buttons |= Dash
		}
	}
	if threats > 10 {
		input.Buttons |= Bomb
	}
	return input
}

// errand returns where there is a wreck, or else the nearest pickup.
func errand(w *World, me fixed.Vec) (goal fixed.Vec, ok bool) {
	for _, ship := range w.Ships {
		if ship.Aboard && !ship.Afloat() {
			return ship.Pos, true
		}
	}
	for _, p := range w.Pickups.All() {
		if !ok || p.Pos.Sub(me).LenSq() < goal.Sub(me).LenSq() {
			goal, ok = p.Pos, true
		}
	}
	return goal, ok
}
