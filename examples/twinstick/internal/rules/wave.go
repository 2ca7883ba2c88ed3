package rules

import "github.com/backstep-game/backstep/fixed"

// Waves is how many there are to a dive.
const Waves = 12

const lullFrames = 5 * Second / 2

// waves has the creatures that one player meets. Each other player adds half as many.
var waves = [Waves][speciesCount]uint16{
	{Jelly: 10},
	{Jelly: 10, Fry: 14},
	{Jelly: 12, Eel: 5},
	{Fry: 30, Urchin: 3},
	{Jelly: 14, Eel: 4, Puffer: 4},
	{Fry: 20, Angler: 1},
	{Jelly: 24, Eel: 12},
	{Fry: 40, Urchin: 7, Puffer: 4},
	{Jelly: 30, Eel: 10, Puffer: 8},
	{Fry: 110, Eel: 10},
	{Jelly: 30, Fry: 40, Eel: 12, Urchin: 8, Puffer: 8},
	{Jelly: 24, Fry: 60, Eel: 8, Puffer: 6, Angler: 2},
}

func (w *World) runWave() {
	aboard, _ := w.Crew()
	switch {
	case aboard == 0: // The sea waits.
	case w.Lull > 1:
		w.Lull--
	case w.Lull == 1:
		w.Lull = 0
		for species, count := range waves[w.Wave-1] {
			w.Coming[species] = count * uint16(aboard+1) / 2
		}
	case w.Coming != [speciesCount]uint16{}:
		w.release()
	case w.Creatures.Count > 0:
	case w.Wave == Waves:
		w.Outcome = Won
	default:
		w.Wave, w.Lull = w.Wave+1, lullFrames
		for i := range w.Ships {
			if ship := &w.Ships[i]; ship.Aboard && !ship.Afloat() {
				ship.refloat()
			}
		}
	}
}

// release lets in some of those that are to come: more, the more there are.
func (w *World) release() {
	for species, count := range w.Coming {
		if count > 0 && w.Random.IntN(8*Second) < int(count)+4 {
			w.Coming[species]--
			w.hatch(Species(species), w.somewhereOnTheEdge())
		}
	}
}

func (w *World) somewhereOnTheEdge() fixed.Vec {
	p := fixed.Vec{X: w.Random.Between(0, Width), Y: w.Random.Between(0, Height)}
	if side := fixed.Num(w.Random.IntN(2)); w.Random.IntN(2) == 0 {
		p.X = side * Width
	} else {
		p.Y = side * Height
	}
	return p
}
