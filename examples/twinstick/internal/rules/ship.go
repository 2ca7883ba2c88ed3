package rules

import "github.com/backstep-game/backstep/fixed"

// Ship is the submarine of one seat.
type Ship struct {
	Pos, Vel  fixed.Vec
	Kills     uint32
	Aim       fixed.Angle
	Aboard    bool  // whether anyone has the seat
	Hull      uint8 // hits left; at 0 it is a wreck, which a friend can repair
	Barrels   uint8
	Bombs     uint8
	Held      Buttons
	Reload    uint8 // frames until it can fire
	Recharge  uint8 // frames until it can dash
	Shield    uint8 // frames for which nothing hurts it
	Repair    uint8 // frames that a friend has spent beside the wreck
	Surfacing uint8 // frames for which Surface has been held
}

const (
	MaxHull, maxBarrels, maxBombs = 5, 4, 3

	RepairFrames  = 3 * Second / 2
	RepairRange   = 56 * fixed.One
	SurfaceFrames = Second

	shipRadius = 10 * fixed.One
	bombRadius = 220 * fixed.One
)

// Afloat reports whether the ship is in the fight.
func (s *Ship) Afloat() bool { return s.Aboard && s.Hull > 0 }

// Crew counts the seats that are taken, and those whose ships are not wrecks.
func (w *World) Crew() (aboard, afloat int) {
	for i := range w.Ships {
		if w.Ships[i].Aboard {
			aboard++
		}
		if w.Ships[i].Afloat() {
			afloat++
		}
	}
	return aboard, afloat
}

// steer is all that the game knows of the network: a player who drops in, leaves
// or comes back is a seat whose input stops or starts being Absent.
func (w *World) steer(seat int, input Input) {
	ship := &w.Ships[seat]
	if input.Buttons&Absent != 0 {
		*ship = Ship{}
		return
	}
	if !ship.Aboard {
		berth := fixed.Vec{X: Width / 2, Y: Height / 2}.Add(heading(fixed.Degrees(int32(180+135*seat)), fixed.Int(70)))
		*ship = Ship{Pos: berth, Aboard: true, Hull: MaxHull, Barrels: 1, Bombs: 1, Shield: 3 * Second}
		w.Bursts.add(Burst{Pos: berth, Radius: fixed.Int(50), OfShip: true})
	}
	pressed := input.Buttons &^ ship.Held
	ship.Held = input.Buttons
	countDown(&ship.Reload)
	countDown(&ship.Recharge)
	countDown(&ship.Shield)

	if input.Buttons&Surface == 0 {
		ship.Surfacing = 0
	} else if ship.Surfacing++; ship.Surfacing >= SurfaceFrames {
		w.Outcome = Surfaced
	}
	if ship.Hull == 0 {
		w.repair(ship)
		return
	}

	thrust := input.Move.vec()
	ship.Vel = ship.Vel.Scale(7, 8).Add(thrust.Scale(1, 2))
	if pressed&Dash != 0 && ship.Recharge == 0 && input.Move != (Stick{}) {
		ship.Vel, ship.Recharge, ship.Shield = thrust.WithLen(fixed.Int(15)), Second, max(ship.Shield, 15)
	}
	ship.Pos = inSea(ship.Pos.Add(ship.Vel), 2*shipRadius)

	if input.Aim != (Stick{}) {
		ship.Aim = direction(input.Aim.vec())
		w.fire(seat)
	}
	if pressed&Bomb != 0 && ship.Bombs > 0 {
		w.detonate(seat)
	}
}

func (w *World) repair(wreck *Ship) {
	if friend := w.nearestShip(wreck.Pos); friend == nil || !near(friend.Pos, wreck.Pos, RepairRange) {
		countDown(&wreck.Repair)
	} else if wreck.Repair++; wreck.Repair >= RepairFrames {
		wreck.refloat()
	}
}

func (s *Ship) refloat() { s.Hull, s.Repair, s.Shield = 3, 0, 2*Second }

func (w *World) detonate(seat int) {
	ship := &w.Ships[seat]
	ship.Bombs--
	for i := range w.Creatures.All() {
		if c := &w.Creatures.Items[i]; near(c.Pos, ship.Pos, bombRadius) {
			w.wound(c, 20, seat)
		}
	}
	w.Spines.keep(func(s *Shot) bool { return !near(s.Pos, ship.Pos, bombRadius) })
	w.Bursts.add(Burst{Pos: ship.Pos, Radius: bombRadius, OfShip: true})
}

// strike hurts each ship that a thing touches, and reports whether there was one.
func (w *World) strike(at fixed.Vec, radius fixed.Num) (struck bool) {
	for i := range w.Ships {
		ship := &w.Ships[i]
		if !ship.Afloat() || ship.Shield > 0 || !near(ship.Pos, at, radius+shipRadius) {
			continue
		}
		struck = true
		ship.Hull--
		ship.Shield, ship.Vel = 3*Second/2, ship.Pos.Sub(at).WithLen(fixed.Int(7))
		if ship.Hull == 0 {
			ship.Vel, ship.Barrels = fixed.Vec{}, max(ship.Barrels, 2)-1
		}
		w.Bursts.add(Burst{Pos: ship.Pos, Radius: fixed.Int(40), OfShip: true})
	}
	return struck
}

// nearestShip returns the nearest that is afloat, or nil.
func (w *World) nearestShip(to fixed.Vec) (nearest *Ship) {
	for i := range w.Ships {
		if ship := &w.Ships[i]; ship.Afloat() && (nearest == nil || ship.Pos.Sub(to).LenSq() < nearest.Pos.Sub(to).LenSq()) {
			nearest = ship
		}
	}
	return nearest
}
