package rules

import "github.com/backstep-game/backstep/fixed"

// Species is a kind of creature.
type Species uint8

const (
	Jelly  Species = iota // drifts closer in pulses
	Fry                   // is quick and weak, and comes in shoals
	Eel                   // takes aim, and lunges
	Urchin                // fires rings of spines
	Puffer                // bursts into fry
	Angler                // is huge, and fires spirals
	speciesCount
)

var traits = [speciesCount]struct {
	radius fixed.Num
	health int32
	points uint32
}{
	Jelly:  {14 * fixed.One, 3, 10},
	Fry:    {8 * fixed.One, 1, 5},
	Eel:    {12 * fixed.One, 5, 25},
	Urchin: {16 * fixed.One, 12, 40},
	Puffer: {20 * fixed.One, 14, 50},
	Angler: {48 * fixed.One, 260, 1000},
}

// Radius returns the size of the species' body.
func (s Species) Radius() fixed.Num { return traits[s].radius }

// Health returns the damage that one of the species can take.
func (s Species) Health() int32 { return traits[s].health }

// Creature is an enemy.
type Creature struct {
	Pos, Vel fixed.Vec
	Age      uint32
	Health   int32
	Quirk    uint32 // random, so that a shoal does not move as one
	Heading  fixed.Angle
	Species  Species
	Flash    uint8 // frames left of showing a wound
}

// WakeFrames is how long a new creature is harmless.
const WakeFrames = 40

// Beat returns how far the creature is through a cycle of so many frames.
func (c *Creature) Beat(frames uint32) uint32 { return (c.Age + c.Quirk>>8) % frames }

// Coiled reports whether the creature is an eel that is about to lunge.
func (c *Creature) Coiled() bool { return c.Species == Eel && c.Beat(150) >= 110 }

func (w *World) hatch(species Species, at fixed.Vec) {
	w.Creatures.add(Creature{Pos: at, Health: species.Health(), Quirk: w.Random.Uint32(), Species: species})
}

func (w *World) wound(c *Creature, damage int32, seat int) {
	if c.Health > 0 && c.Health <= damage {
		w.Ships[seat].Kills++
	}
	c.Health, c.Flash = max(c.Health-damage, 0), 4
}

// spreadOut pushes each creature away from one other that it overlaps.
func (w *World) spreadOut(cells *grid) {
	for i := range w.Creatures.All() {
		c := &w.Creatures.Items[i]
		for j := range cells.around(c.Pos) {
			if other := &w.Creatures.Items[j]; j != i && c.Species <= other.Species && near(c.Pos, other.Pos, c.Species.Radius()+other.Species.Radius()) {
				c.Vel = c.Vel.Add(c.Pos.Sub(other.Pos).WithLen(fixed.One / 6))
				break
			}
		}
	}
}

func (w *World) moveCreature(c *Creature) (lives bool) {
	if c.Health <= 0 {
		w.die(c)
		return false
	}
	c.Age++
	countDown(&c.Flash)
	if prey := w.nearestShip(c.Pos); prey != nil {
		w.hunt(c, direction(prey.Pos.Sub(c.Pos)))
	}
	c.Vel = c.Vel.Scale(24, 25)
	c.Pos = inSea(c.Pos.Add(c.Vel), c.Species.Radius())
	if c.Age > WakeFrames {
		w.strike(c.Pos, c.Species.Radius()*3/4)
	}
	return true
}

func (w *World) hunt(c *Creature, toPrey fixed.Angle) {
	c.Heading += (toPrey - c.Heading) / 10
	if c.Age <= WakeFrames {
		return
	}
	thrust := fixed.One / 40
	switch c.Species {
	case Jelly:
		if c.Beat(Second) < 10 {
			thrust = fixed.One / 5
		}
	case Fry:
		thrust = fixed.One / 10
		c.Heading += fixed.Angle(fixed.Degrees(int32(6*c.Beat(Second))).Sin() / 80)
	case Eel:
		if c.Coiled() {
			thrust = -thrust
		} else if c.Beat(150) == 0 {
			thrust = fixed.Int(11)
		}
	case Urchin:
		thrust /= 2
		if c.Beat(3*Second) == 0 {
			w.bristle(c, 8, c.Heading)
		}
	case Angler:
		if beat := c.Beat(5 * Second); beat < 3*Second && beat%12 == 0 {
			w.bristle(c, 5, fixed.Degrees(int32(beat)))
		}
	}
	c.Vel = c.Vel.Add(heading(c.Heading, thrust))
}

func (w *World) die(c *Creature) {
	w.Score += traits[c.Species].points
	w.Bursts.add(Burst{Pos: c.Pos, Vel: c.Vel.Scale(1, 4), Radius: 3 * c.Species.Radius(), Species: c.Species})
	w.dropLoot(c)
	if c.Species == Puffer {
		for i := range int32(6) {
			w.hatch(Fry, c.Pos.Add(heading(fixed.Degrees(60*i), fixed.Int(16))))
		}
	}
}
