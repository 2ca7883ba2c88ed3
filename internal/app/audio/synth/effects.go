package synth

import "slices"

// Effect names a sound effect.
type Effect uint8

// The effects. Those that come in three weights are in the order of sim.Weight.
const (
	HitLight Effect = iota
	HitMedium
	HitHeavy
	BlockLight
	BlockMedium
	BlockHeavy
	WhiffLight
	WhiffMedium
	WhiffHeavy
	Counter // played over the hit
	Armour
	Trade
	Grab
	Slam
	Break
	Fire
	ShotHit // played over the hit
	Clash
	Fizzle
	Beam
	Super
	Jump
	Land
	Fall
	Dash
	Backstep
	KO
	Round
	FinalRound
	Fight
	TimeUp
	Win
	MenuMove
	MenuAccept
	MenuBack
	MenuRefuse
	MenuReady
	Shock

	// These are played over Super, one for each look.Spectacle.

	Horns
	Foxfire
	Chains
	Sunrise
	Flood
	Fanfare
	Chimes

	// The rest are the arena's.

	Drop
	Arm
	Heal
	ShieldUp
	Trigger
	Rail
	Scatter
	Launch
	Lob
	Plant
	Graze
	Ricochet
	Bounce
	Blast
	Reflect
	Down
	Respawn
	SuddenDeath

	// EffectCount is the number of effects.
	EffectCount
)

// Render synthesises the effect.
func (e Effect) Render() Clip { return e.patch().render() }

func steady(hertz float64) glide { return glide{from: hertz} }

// thump is a falling sine: the weight of a blow, or a drum.
func thump(gain, from, to, decay float64) layer {
	return layer{gain: gain, pitch: glide{from, to, decay / 3}, hold: decay / 3, decay: decay}
}

// crack is a burst of noise around a falling frequency: skin, cloth or gravel.
func crack(gain, from, to, decay float64) layer {
	return layer{gain: gain, wave: noise, filter: band, cutoff: glide{from, to, decay}, resonance: 0.3, hold: decay / 4, decay: decay}
}

// hiss is the noise above a frequency.
func hiss(gain, above, decay float64) layer {
	return layer{gain: gain, wave: noise, filter: high, cutoff: steady(above), decay: decay}
}

// rumble is the noise below a falling frequency.
func rumble(gain, from, to, decay float64) layer {
	return layer{gain: gain, wave: noise, filter: low, cutoff: glide{from, to, decay / 2}, decay: decay}
}

// swoosh is air that swells and passes.
func swoosh(gain, from, to, swell float64) layer {
	return layer{gain: gain, wave: noise, filter: band, cutoff: glide{from, to, swell * 2}, resonance: 0.7, attack: swell, decay: swell * 0.7}
}

// bell is struck metal.
func bell(gain, pitch, decay float64) layer {
	return layer{gain: gain, pitch: steady(pitch), ratio: 2.76, bend: 0.3, attack: 0.001, decay: decay}
}

// blip is a short, soft square note.
func blip(at, pitch, decay float64) layer {
	return layer{at: at, gain: 1, wave: square, pitch: steady(pitch), filter: low, cutoff: glide{7000, 1800, 0.03}, attack: 0.002, hold: 0.02, decay: decay}
}

// brass is a chord of detuned saws.
func brass(at, hold float64, keys ...int) (layers []layer) {
	for _, key := range keys {
		for _, detune := range []float64{0.996, 1.004} {
			layers = append(layers, layer{
				at: at, gain: 0.2, wave: saw, pitch: glide{hertz(key) * 0.96, hertz(key) * detune, 0.015},
				filter: low, cutoff: glide{6500, 1700, 0.2}, attack: 0.01, hold: hold, sag: 1, decay: 0.02 + hold/5,
			})
		}
	}
	return layers
}

func (l layer) after(seconds float64) layer {
	l.at += seconds
	return l
}

func mix(level, drive, room float64, layers ...layer) patch {
	return patch{layers: layers, drive: drive, room: room, level: level}
}

func (e Effect) patch() patch {
	switch e {
	// A hit is a click, a slap and a body. Heavier ones crunch a second time.
	case HitLight:
		return mix(0.55, 2, 0.06, hiss(0.7, 4000, 0.005), crack(2.2, 3200, 1500, 0.018), thump(0.7, 420, 150, 0.024))
	case HitMedium:
		return mix(0.68, 2.6, 0.1, hiss(0.7, 3500, 0.008), crack(2.4, 2600, 900, 0.032), thump(0.9, 320, 95, 0.042),
			crack(1.2, 1200, 600, 0.025).after(0.018))
	case HitHeavy:
		return mix(0.82, 3.2, 0.18, hiss(0.8, 3000, 0.012), crack(2.6, 2400, 550, 0.055), thump(1, 260, 58, 0.08),
			crack(1.6, 3400, 900, 0.03).after(0.026), rumble(1.2, 1500, 180, 0.1))
	// A block is hard and hollow, with no slap, so that it is never taken for a hit.
	case BlockLight, BlockMedium, BlockHeavy:
		weight := float64(e - BlockLight)
		pitch, decay := 900-170*weight, 0.026+0.011*weight
		return mix(0.42+0.08*weight, 2, 0.1, hiss(0.6, 6000, 0.004), bell(0.6, pitch, decay), bell(0.25, pitch*2.4, decay*1.3),
			crack(1, 900, 600, 0.012), thump(0.5, 260, 190-30*weight, decay*0.7))
	case WhiffLight:
		return mix(0.2, 0, 0, swoosh(1, 3400, 1500, 0.022))
	case WhiffMedium:
		return mix(0.25, 0, 0, swoosh(1, 2400, 700, 0.036))
	case WhiffHeavy:
		return mix(0.32, 0, 0, swoosh(1, 1700, 350, 0.05), swoosh(1.2, 420, 140, 0.06))
	case Counter:
		return mix(0.45, 1.5, 0.35, bell(0.7, 1568, 0.09), bell(0.5, 2349, 0.12).after(0.035), hiss(0.5, 7000, 0.05))
	case Armour:
		return mix(0.62, 2, 0.2, bell(0.7, 233, 0.08), bell(0.5, 587, 0.06), thump(0.8, 160, 70, 0.05), hiss(0.6, 3000, 0.008))
	case Trade:
		return mix(0.4, 2, 0.3, bell(0.6, 698, 0.08), bell(0.6, 740, 0.08), crack(1.5, 5000, 1500, 0.05))
	case Grab:
		return mix(0.5, 1.8, 0.04, crack(1.6, 1500, 700, 0.014), thump(0.6, 220, 130, 0.02), crack(1.6, 1000, 2200, 0.025).after(0.05),
			swoosh(0.6, 400, 1500, 0.07).after(0.08))
	case Slam:
		return mix(0.88, 3.4, 0.25, thump(1.1, 190, 44, 0.12), crack(2.2, 1500, 300, 0.06), rumble(1.6, 2500, 130, 0.16),
			thump(0.4, 130, 60, 0.04).after(0.15), crack(0.5, 3500, 2000, 0.04).after(0.11))
	case Break:
		return mix(0.5, 1.6, 0.3, crack(2, 2800, 2200, 0.012), crack(2, 3600, 2600, 0.02).after(0.045), bell(0.4, 1175, 0.08).after(0.045),
			swoosh(0.7, 900, 4000, 0.05))
	case Fire:
		return mix(0.52, 2, 0.2, swoosh(1.4, 500, 2600, 0.05), rumble(1.2, 3000, 400, 0.1),
			layer{gain: 0.5, wave: saw, pitch: glide{620, 110, 0.09}, wobble: 0.1, wobbleRate: 38, filter: low, cutoff: steady(2400), attack: 0.008, decay: 0.09})
	case ShotHit:
		return mix(0.4, 2, 0.2, rumble(1.4, 7000, 700, 0.09), hiss(0.3, 5000, 0.09),
			layer{gain: 0.4, wave: square, pitch: glide{1400, 160, 0.04}, wobble: 0.3, wobbleRate: 70, decay: 0.05})
	case Clash:
		return mix(0.4, 2, 0.35, crack(1.8, 5000, 900, 0.06), bell(0.5, 1319, 0.07), thump(0.5, 900, 180, 0.04))
	case Fizzle:
		return mix(0.12, 0, 0, swoosh(1, 5200, 1400, 0.04), thump(0.15, 700, 300, 0.03))
	case Beam:
		ray := layer{gain: 0.45, wave: saw, pitch: glide{2600, 220, 0.022}, wobble: 0.03, wobbleRate: 55,
			filter: low, cutoff: glide{9000, 1200, 0.16}, resonance: 0.75, attack: 0.003, hold: 0.14, decay: 0.06}
		fifth := ray
		fifth.wave, fifth.pitch.to = square, 332
		return mix(0.45, 1.6, 0.25, ray, fifth, hiss(0.3, 6000, 0.1), thump(0.5, 200, 80, 0.07))
	case Super:
		return mix(0.72, 1.5, 0.45, thump(1, 170, 46, 0.16), hiss(0.6, 5000, 0.16), swoosh(0.7, 300, 9000, 0.22),
			layer{gain: 0.25, wave: saw, pitch: glide{110, 1100, 0.4}, filter: low, cutoff: steady(4000), attack: 0.3, decay: 0.06},
			bell(0.35, 1319, 0.2), bell(0.35, 1976, 0.2).after(0.06), bell(0.35, 2637, 0.24).after(0.12))
	case Shock:
		return mix(0.66, 2, 0.3, thump(1, 240, 50, 0.1), crack(1.6, 5200, 700, 0.09), bell(0.4, 660, 0.14))
	case Horns, Foxfire, Chains, Sunrise, Flood, Fanfare, Chimes:
		return e.spectaclePatch()
	case Jump:
		return mix(0.18, 0, 0, swoosh(1, 500, 2200, 0.035), thump(0.25, 130, 260, 0.025))
	case Land:
		return mix(0.24, 1.4, 0, thump(0.7, 170, 85, 0.022), crack(1.2, 1300, 600, 0.018))
	case Fall:
		return mix(0.55, 2.2, 0.1, thump(1, 150, 58, 0.055), rumble(2, 1600, 250, 0.06),
			thump(0.35, 130, 70, 0.03).after(0.12), crack(0.5, 1000, 600, 0.03).after(0.12))
	case Dash:
		return mix(0.24, 0, 0, crack(0.9, 2400, 1400, 0.012), swoosh(1, 700, 3000, 0.045), thump(0.2, 160, 100, 0.02))
	case Backstep:
		return tapeRewind()
	case KO:
		return mix(0.92, 3, 0.5, thump(1.2, 210, 36, 0.3), crack(2.2, 3000, 300, 0.12), rumble(1.4, 5000, 110, 0.34),
			bell(0.3, 147, 0.42), bell(0.2, 311, 0.36), hiss(0.25, 5000, 0.25), thump(0.5, 150, 40, 0.18).after(0.32))
	case Round:
		return mix(0.55, 1.2, 0.35, slices.Concat(ringBell(0), ringBell(0.2), []layer{thump(0.7, 150, 62, 0.1)})...)
	case FinalRound:
		return mix(0.62, 1.2, 0.4, slices.Concat(ringBell(0), ringBell(0.17), ringBell(0.34), brass(0, 0.6, 38, 45),
			[]layer{thump(0.9, 150, 50, 0.16)})...)
	case Fight:
		return mix(0.72, 1.8, 0.35, slices.Concat(brass(0, 0.04, 55, 62, 67), brass(0.1, 0.26, 45, 57, 64, 69),
			[]layer{thump(1, 200, 55, 0.1).after(0.1), hiss(0.45, 4500, 0.2).after(0.1)})...)
	case TimeUp:
		horn := layer{gain: 0.5, wave: saw, pitch: steady(196), filter: low, cutoff: steady(2200), resonance: 0.5, attack: 0.01, hold: 0.55, decay: 0.04}
		clash := horn
		clash.pitch = steady(233)
		return mix(0.42, 2, 0.3, horn, clash)
	case Win:
		return mix(0.62, 1.3, 0.4, slices.Concat(brass(0, 0.06, 57, 64), brass(0.13, 0.06, 57, 64), brass(0.26, 0.16, 53, 60, 65, 69),
			brass(0.52, 0.16, 55, 62, 67, 71), brass(0.78, 0.7, 45, 57, 64, 69, 73),
			[]layer{thump(0.8, 170, 55, 0.12).after(0.78), hiss(0.3, 5000, 0.3).after(0.78)})...)
	case MenuMove:
		return mix(0.16, 0, 0, blip(0, 880, 0.008), hiss(0.4, 5000, 0.003))
	case MenuAccept:
		return mix(0.28, 0, 0.2, blip(0, 587, 0.015), blip(0.055, 1175, 0.04), thump(0.8, 240, 110, 0.025))
	case MenuBack:
		return mix(0.22, 0, 0.1, blip(0, 587, 0.015), blip(0.055, 392, 0.025))
	case MenuRefuse:
		return mix(0.24, 1.5, 0, blip(0, 147, 0.015), blip(0, 156, 0.015), blip(0.1, 147, 0.03), blip(0.1, 156, 0.03))
	case MenuReady:
		return mix(0.5, 1.6, 0.35, slices.Concat(brass(0, 0.12, 62, 69, 74),
			[]layer{thump(0.9, 220, 70, 0.06), crack(1.4, 4000, 1500, 0.03), bell(0.3, 2349, 0.12).after(0.05)})...)
	}
	return e.arenaPatch()
}

// ringBell is one stroke of the bell at a boxing ring.
func ringBell(at float64) []layer {
	return []layer{bell(0.5, 880, 0.2).after(at), bell(0.25, 1327, 0.14).after(at), hiss(0.4, 4000, 0.004).after(at)}
}

// tapeRewind is a key pressed, a squeal of chatter that speeds up, and a clunk.
// It is written in reverse, so that each chirp swells and stops dead as sounds
// do on a tape that runs backward.
func tapeRewind() patch {
	p := mix(0.5, 1.5, 0, thump(0.9, 200, 90, 0.012), crack(1.4, 2500, 1200, 0.008),
		layer{at: 0.02, gain: 0.3, wave: saw, pitch: glide{2400, 260, 0.14}, wobble: 0.16, wobbleRate: 27,
			filter: band, cutoff: glide{4500, 900, 0.2}, attack: 0.01, hold: 0.3, sag: 1, decay: 0.008},
		layer{gain: 0.1, wave: noise, filter: high, cutoff: steady(6000), hold: 0.33, decay: 0.005},
		crack(2, 3000, 1500, 0.004).after(0.35), thump(0.8, 300, 140, 0.004).after(0.35))
	at := 0.02
	for i, pitch := range []float64{3100, 2200, 2700, 1700, 2000, 1200, 1400, 800} {
		p.layers = append(p.layers, layer{at: at, gain: 0.45, pitch: glide{pitch, pitch * 0.6, 0.02}, ratio: 0.5, bend: 0.25, decay: 0.012})
		at += 0.024 + 0.004*float64(i)
	}
	p.reverse = true
	return p
}
