package synth

import "math"

// hertz returns the pitch of a key, numbered as in MIDI: 69 is the A at 440.
func hertz(key int) float64 { return 440 * math.Exp2(float64(key-69)/12) }

type instrument uint8

const (
	kick instrument = iota
	snare
	clap
	hat
	openHat
	crash
	tom
	taiko
	woodblock

	sawBass
	roundBass
	pad
	piano
	organ
	sawLead
	squareLead
	flute
	pluck
	koto
	marimba
)

// patch returns one note, held for some seconds. Levels are those of the mix.
func (in instrument) patch(key int, hold float64) patch {
	f := hertz(key)
	// tone is a filtered oscillator that lasts as long as the note.
	tone := func(w wave, gain, pitch float64, cutoff glide) layer {
		return layer{gain: gain, wave: w, pitch: steady(pitch), filter: low, cutoff: cutoff, attack: 0.004, hold: hold, sag: 0.8, decay: 0.02}
	}
	// struck is a sine that rings for its own time.
	struck := func(gain, pitch, ratio, bend, decay float64) layer {
		return layer{gain: gain, pitch: steady(pitch), ratio: ratio, bend: bend, attack: 0.002, decay: decay}
	}
	switch in {
	case kick:
		return mix(0.36, 1.8, 0, thump(1, 190, 52, 0.055), hiss(0.25, 2500, 0.004))
	case snare:
		return mix(0.28, 1.6, 0.2, thump(0.6, 280, 185, 0.03), crack(1.2, 3200, 2200, 0.05), hiss(0.45, 4500, 0.055))
	case clap:
		burst := crack(1, 1500, 1400, 0.004)
		return mix(0.24, 1.5, 0.3, burst, burst.after(0.011), crack(1, 1600, 1300, 0.04).after(0.022))
	case hat:
		return mix(0.09, 0, 0, hiss(1, 8000, 0.014))
	case openHat:
		return mix(0.08, 0, 0, hiss(1, 7000, 0.07))
	case crash:
		return mix(0.13, 0, 0, hiss(1, 5000, 0.35), crack(0.8, 4000, 3000, 0.2))
	case tom:
		return mix(0.26, 1.4, 0.15, thump(1, 230, 120, 0.07), crack(0.5, 1500, 800, 0.01))
	case taiko:
		return mix(0.36, 1.8, 0.4, thump(1, 135, 68, 0.1), thump(0.4, 240, 160, 0.04), crack(1, 900, 400, 0.018))
	case woodblock:
		return mix(0.13, 0, 0.3, struck(1, 1250, 1.6, 0.15, 0.014), hiss(0.3, 3000, 0.002))

	case sawBass:
		growl := tone(saw, 0.8, f, glide{2200, 420, 0.07})
		growl.resonance = 0.45
		return mix(0.19, 1.4, 0, growl, tone(sine, -0.4, f, steady(400)))
	case roundBass:
		return mix(0.2, 1.3, 0, tone(square, 0.5, f, glide{1500, 380, 0.05}), tone(sine, 0.7, f, steady(500)))
	case pad:
		p := mix(0.065, 0, 0)
		for _, detune := range []float64{0.995, 1, 1.006} {
			l := tone(saw, 1, f*detune, glide{700, 2200, 0.4})
			l.attack, l.hold, l.sag, l.decay = min(0.08, hold/2), hold-min(0.08, hold/2), 0.2, 0.06
			p.layers = append(p.layers, l)
		}
		return p
	case piano:
		body := struck(1, f, 1, 0.22, 0.04)
		body.hold, body.sag = hold, 2
		return mix(0.065, 0, 0, body, struck(0.15, f*4, 1, 0.1, 0.04))
	case organ:
		return mix(0.065, 0, 0, tone(square, 0.5, f, steady(2600)), tone(sine, 0.6, f*2, steady(6000)), tone(sine, 0.3, f*3, steady(6000)))
	case sawLead, squareLead:
		shape := saw
		if in == squareLead {
			shape = square
		}
		a, b := tone(shape, 1, f, glide{7000, 3000, 0.12}), tone(saw, 0.5, f*1.005, steady(3200))
		a.pitch = glide{f * 0.97, f, 0.015}
		a.wobble, a.wobbleRate = 0.005, 5.5
		return mix(0.17, 0, 0, a, b, tone(square, 0.25, f/2, steady(1500)))
	case flute:
		breath := layer{gain: 0.3, wave: noise, filter: band, cutoff: steady(f * 2), resonance: 0.8, attack: 0.015, hold: hold, sag: 3, decay: 0.03}
		return mix(0.15, 0, 0, breath, layer{gain: 1, pitch: glide{f * 0.95, f, 0.03}, wobble: 0.007, wobbleRate: 5,
			ratio: 1, bend: 0.17, attack: 0.025, hold: hold, sag: 0.4, decay: 0.035})
	case pluck:
		return mix(0.08, 0, 0, layer{gain: 1, wave: square, pitch: steady(f), filter: low, cutoff: glide{6000, 700, 0.04}, resonance: 0.4, attack: 0.002, decay: 0.06})
	case koto:
		return mix(0.13, 0, 0, struck(0.6, f, 3, 0.2, 0.13), hiss(0.2, 3000, 0.003),
			layer{gain: 0.7, wave: saw, pitch: glide{f * 1.012, f, 0.03}, filter: low, cutoff: glide{8000, 1100, 0.05}, attack: 0.001, decay: 0.13})
	default: // marimba
		return mix(0.1, 0, 0, struck(1, f, 1, 0.06, 0.09), struck(0.4, f*4, 0, 0, 0.025))
	}
}
