package synth

// arenaPatch has the effects that only the arena uses. Pellets come in hundreds,
// so theirs are the shortest and quietest of all.
func (e Effect) arenaPatch() patch {
	switch e {
	case Drop:
		return mix(0.2, 0, 0.35, bell(0.5, 1047, 0.07), bell(0.5, 1568, 0.1).after(0.07))
	case Arm: // a slide is racked
		return mix(0.42, 1.8, 0.1, crack(1.8, 2600, 1500, 0.012), thump(0.4, 300, 180, 0.015),
			crack(2.2, 1500, 3200, 0.016).after(0.085), bell(0.4, 880, 0.04).after(0.085))
	case Heal:
		return mix(0.34, 0, 0.3, blip(0, 523, 0.02), blip(0.06, 659, 0.02), blip(0.12, 784, 0.02), blip(0.18, 1047, 0.07))
	case ShieldUp:
		return mix(0.36, 1.2, 0.4, swoosh(0.8, 500, 5000, 0.1), bell(0.4, 784, 0.16).after(0.08), bell(0.4, 1175, 0.18).after(0.08))
	case Trigger:
		return mix(0.22, 1.5, 0, crack(2, 3800, 2400, 0.008), thump(0.4, 500, 250, 0.012))
	case Rail:
		ray := layer{gain: 0.6, wave: saw, pitch: glide{4200, 90, 0.05}, wobble: 0.06, wobbleRate: 90,
			filter: low, cutoff: glide{11000, 900, 0.14}, resonance: 0.8, attack: 0.001, decay: 0.13}
		return mix(0.7, 2.4, 0.4, ray, hiss(0.8, 5000, 0.02), thump(1, 240, 48, 0.1), bell(0.25, 2093, 0.2))
	case Scatter:
		return mix(0.6, 3, 0.2, crack(2.6, 3200, 700, 0.05), thump(1, 220, 62, 0.055), rumble(1.2, 5000, 400, 0.08),
			crack(1.2, 2800, 1200, 0.02).after(0.035), crack(0.9, 3000, 1400, 0.02).after(0.07))
	case Launch:
		return mix(0.48, 2, 0.2, thump(0.8, 180, 70, 0.04), swoosh(1.6, 500, 3000, 0.12), rumble(1, 2200, 700, 0.18))
	case Lob:
		return mix(0.38, 1.4, 0.1, thump(1, 170, 420, 0.035), crack(0.9, 900, 500, 0.014))
	case Plant:
		return mix(0.28, 1.2, 0.1, crack(1.2, 1500, 900, 0.012), blip(0.04, 1760, 0.008), blip(0.12, 1760, 0.008))
	case Graze:
		return mix(0.2, 1.6, 0, crack(2, 2600, 1300, 0.01), thump(0.5, 520, 240, 0.012))
	case Ricochet:
		return mix(0.11, 0, 0, bell(0.4, 2637, 0.016), thump(0.5, 3000, 1500, 0.02))
	case Bounce:
		return mix(0.26, 1.4, 0.05, bell(0.5, 392, 0.025), thump(0.7, 240, 130, 0.02))
	case Blast:
		return mix(0.78, 3.4, 0.3, thump(1.1, 160, 38, 0.13), crack(1.8, 2400, 300, 0.07), rumble(2, 4200, 130, 0.22))
	case Reflect:
		return mix(0.24, 0, 0.2, bell(0.6, 1760, 0.045), thump(0.4, 700, 1900, 0.025))
	case Down: // a KO that the match goes on from
		return mix(0.74, 2.6, 0.35, thump(1.1, 220, 44, 0.14), crack(1.8, 3000, 400, 0.07), bell(0.45, 587, 0.16), bell(0.4, 440, 0.22).after(0.11))
	case Respawn:
		return mix(0.32, 0, 0.35, swoosh(1, 400, 4500, 0.09), bell(0.35, 880, 0.1).after(0.1), bell(0.35, 1319, 0.14).after(0.16))
	default: // SuddenDeath
		siren := layer{gain: 0.4, wave: saw, pitch: glide{330, 660, 0.15}, filter: low, cutoff: steady(2600), resonance: 0.5, attack: 0.02, hold: 0.28, decay: 0.04}
		return mix(0.6, 2, 0.35, append(brass(0, 0.8, 38, 44), siren, siren.after(0.42), thump(1, 150, 44, 0.2))...)
	}
}
