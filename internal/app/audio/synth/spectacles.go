package synth

import "slices"

// flash is how long a super holds the match still, in seconds.
const flash = 0.5

// spectaclePatch has what goes with each fighter's super. Each gathers through the flash,
// and breaks as it ends.
func (e Effect) spectaclePatch() patch {
	var layers []layer
	switch e {
	case Horns: // two cars go by
		for car, at := range []float64{0.2, flash + 0.2} {
			for _, pitch := range []float64{415, 523} {
				pitch *= 1 + 0.12*float64(car)
				layers = append(layers, layer{at: at, gain: 0.4, wave: square, pitch: glide{pitch * 1.06, pitch * 0.9, 0.3},
					filter: low, cutoff: steady(2600), attack: 0.03, hold: 0.26, decay: 0.05})
			}
			layers = append(layers, swoosh(1, 400, 2400, 0.16).after(at))
		}
	case Foxfire: // nine flames catch, up a pentatonic scale
		for i, key := range []int{69, 71, 72, 76, 77, 81, 83, 84, 88} {
			at := 0.1 + 0.085*float64(i)
			layers = append(layers, bell(0.4, hertz(key), 0.12).after(at), crack(0.7, 900, 2600, 0.03).after(at))
		}
	case Chains: // the winch runs out under a ship's horn
		for link := range 16 {
			layers = append(layers, bell(0.3, 520+190*float64(link*5%3), 0.018).after(0.06*float64(link)))
		}
		layers = slices.Concat(layers, brass(flash-0.1, 0.6, 38, 45, 50))
	case Sunrise:
		for i, key := range []int{60, 67, 72, 76, 79, 86} {
			layers = append(layers, layer{at: 0.08 * float64(i), gain: 0.3, pitch: steady(hertz(key)), wobble: 0.005, wobbleRate: 6, attack: 0.3, hold: 0.3, decay: 0.15})
		}
	case Flood:
		layers = []layer{swoosh(1.2, 150, 1400, 0.3), rumble(2.4, 2400, 260, 0.26).after(flash), hiss(0.5, 2600, 0.22).after(flash + 0.05), thump(0.8, 90, 42, 0.2).after(flash)}
	case Fanfare: // a roll on the snare, and ta-da
		for beat := range 12 {
			layers = append(layers, crack(0.5+0.09*float64(beat), 3000, 1900, 0.016).after(flash*float64(beat)/12))
		}
		layers = slices.Concat(layers, brass(flash, 0.06, 67, 72, 76), brass(flash+0.15, 0.36, 72, 76, 79))
	default: // the quarters, and then the hour
		for i, key := range []int{68, 64, 66, 59} {
			layers = append(layers, bell(0.5, hertz(key), 0.14).after(0.13*float64(i)))
		}
		layers = append(layers, bell(1, hertz(52), 0.26).after(flash+0.15))
	}
	return mix(0.5, 1.2, 0.3, layers...)
}
