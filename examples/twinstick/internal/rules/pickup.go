package rules

import "github.com/backstep-game/backstep/fixed"

// Loot is a kind of pickup.
type Loot uint16

const (
	Pearl  Loot = iota // is worth points
	Patch              // mends the hull
	Barrel             // adds one to the gun
	Charge             // is a bomb
	lootCount
)

// Pickup is what a creature left behind.
type Pickup struct {
	Pos, Vel fixed.Vec
	Points   uint32
	Life     uint16 // frames left
	Loot     Loot
}

func (w *World) dropLoot(c *Creature) {
	points := traits[c.Species].points
	for range 1 + points/40 {
		loot := Pearl
		if w.Random.IntN(150) < int(min(points, 30)) {
			loot = Patch + Loot(w.Random.IntN(int(lootCount-Patch)))
		}
		away := heading(fixed.Angle(w.Random.Uint32()), w.Random.Between(0, c.Species.Radius()/8))
		w.Pickups.add(Pickup{Pos: c.Pos, Vel: away, Points: 5 * uint32(w.Wave), Life: 10 * Second, Loot: loot})
	}
}

func (w *World) movePickup(p *Pickup) (stays bool) {
	if ship := w.nearestShip(p.Pos); ship != nil && near(ship.Pos, p.Pos, 2*shipRadius) {
		w.collect(ship, p)
		return false
	} else if ship != nil && near(ship.Pos, p.Pos, fixed.Int(90)) {
		p.Vel = p.Vel.Add(ship.Pos.Sub(p.Pos).WithLen(fixed.One / 2))
	}
	p.Vel = p.Vel.Scale(15, 16)
	p.Pos = inSea(p.Pos.Add(p.Vel), shipRadius)
	countDown(&p.Life)
	return p.Life > 0
}

func (w *World) collect(ship *Ship, p *Pickup) {
	w.Score += p.Points
	switch p.Loot {
	case Patch:
		ship.Hull = min(ship.Hull+1, MaxHull)
	case Barrel:
		ship.Barrels = min(ship.Barrels+1, maxBarrels)
	case Charge:
		ship.Bombs = min(ship.Bombs+1, maxBombs)
	}
}
