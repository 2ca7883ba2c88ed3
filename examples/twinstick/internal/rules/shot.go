package rules

import "github.com/backstep-game/backstep/fixed"

// Shot is a ship's torpedo, or a creature's spine.
type Shot struct {
	Pos, Vel fixed.Vec
	Radius   fixed.Num
	Life     uint16 // frames left
	Damage   uint8
	Seat     uint8 // who fired a torpedo
}

func (w *World) fire(seat int) {
	ship := &w.Ships[seat]
	if ship.Reload > 0 {
		return
	}
	ship.Reload = 8
	for barrel := range int32(ship.Barrels) {
		angle := ship.Aim + fixed.Degrees(4*(2*barrel+1-int32(ship.Barrels))+int32(w.Random.IntN(5)-2))
		w.Torpedoes.add(Shot{
			Pos: ship.Pos.Add(heading(angle, fixed.Int(12))), Vel: heading(angle, fixed.Int(9)),
			Radius: fixed.Int(4), Life: 50, Damage: 1, Seat: uint8(seat),
		})
	}
}

// bristle fires a ring of spines.
func (w *World) bristle(c *Creature, spines int32, first fixed.Angle) {
	for i := range spines {
		w.Spines.add(Shot{Pos: c.Pos, Vel: heading(first+fixed.Degrees(360*i/spines), fixed.Int(2)), Radius: fixed.Int(3), Life: 5 * Second})
	}
}

// fly moves a shot, and reports whether it goes on.
func (s *Shot) fly() bool {
	s.Pos = s.Pos.Add(s.Vel)
	countDown(&s.Life)
	return s.Life > 0 && inSea(s.Pos, 0) == s.Pos
}

func (w *World) moveTorpedo(s *Shot, cells *grid) bool {
	for i := range cells.around(s.Pos) {
		if c := &w.Creatures.Items[i]; c.Health > 0 && near(c.Pos, s.Pos, c.Species.Radius()+s.Radius) {
			w.wound(c, int32(s.Damage), int(s.Seat))
			return false
		}
	}
	return s.fly()
}

func (w *World) moveSpine(s *Shot) bool { return !w.strike(s.Pos, s.Radius) && s.fly() }
