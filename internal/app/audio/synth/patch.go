// Package synth makes the game's sound effects and music out of oscillators,
// noise and filters. It only computes samples, the same on every run: it knows
// nothing of devices, of time passing or of the match.
package synth

import (
	"math"
	"math/rand/v2"
)

// Rate is the number of samples in a second.
const Rate = 48000

// Clip is a mono sound. It ends in silence.
type Clip []int16

type wave uint8

const (
	sine wave = iota
	saw
	square
	noise
)

type filter uint8

const (
	open filter = iota
	low
	band
	high
)

// A glide goes from one frequency towards another, covering 63% of what is left
// in each span of over seconds. With no over it stays at from.
type glide struct{ from, to, over float64 }

func (g glide) at(t float64) float64 {
	if g.over == 0 {
		return g.from
	}
	return g.to + (g.from-g.to)*math.Exp(-t/g.over)
}

// A layer is one oscillator, through a filter and an envelope. Times are in
// seconds and frequencies in hertz.
type layer struct {
	at   float64 // when it starts
	gain float64
	wave wave

	pitch glide
	// The pitch wavers by this fraction of itself, wobbleRate times a second.
	wobble, wobbleRate float64
	// A sine's phase is bent by another at ratio times its pitch, which makes
	// bells and struck things. The bend dies away faster than the sound.
	ratio, bend float64

	filter    filter
	cutoff    glide
	resonance float64 // 0 to 1

	// It rises for attack, stays for hold while sinking by sag a second, and then
	// falls by 63% in each span of decay.
	attack, hold, sag, decay float64
}

// A patch is a whole sound.
type patch struct {
	layers []layer
	drive  float64 // saturation, which glues layers and lets small speakers suggest bass
	room   float64 // how much reverberation
	level  float64 // the peak, where 1 is full scale
	// reverse plays it backward, reverberation first.
	reverse bool
}

const (
	// decays is how many spans of decay make a sound inaudible: 48 dB.
	decays = 5.5
	// Slow controls are worked out once for this many samples.
	controlBlock = 16
	roomSeconds  = 0.7
)

func samples(seconds float64) int { return int(seconds * Rate) }

func (l *layer) length() float64 { return l.attack + l.hold + decays*l.decay }

func (l *layer) envelope(t float64) float64 {
	if t < l.attack {
		return t / l.attack
	}
	t -= l.attack
	return math.Exp(-min(t, l.hold)*l.sag - max(t-l.hold, 0)/l.decay)
}

func (l *layer) addTo(out []float64, random *rand.PCG) {
	out = out[samples(l.at):][:samples(l.length())]
	var phase, bendPhase, state1, state2 float64
	damping := 1.4 - 1.3*l.resonance
	level := l.envelope(0)
	for start := 0; start < len(out); start += controlBlock {
		t := float64(start) / Rate
		step := l.pitch.at(t) / Rate * (1 + l.wobble*math.Sin(2*math.Pi*l.wobbleRate*t))
		slope := (l.envelope(t+float64(controlBlock)/Rate) - level) / controlBlock
		// A state-variable filter in its trapezoidal form, which is stable however fast it sweeps.
		g := math.Tan(math.Pi * min(l.cutoff.at(t)/Rate, 0.45))
		scale := 1 / (1 + g*(g+damping))

		for i := start; i < min(start+controlBlock, len(out)); i++ {
			var x float64
			switch l.wave {
			case sine:
				x = turn(phase + l.bend*level*turn(bendPhase))
				bendPhase = wrap(bendPhase + step*l.ratio)
			case saw:
				x = 2*phase - 1 - soften(phase, step)
			case square:
				x = math.Copysign(1, 0.5-phase) + soften(phase, step) - soften(wrap(phase+0.5), step)
			case noise:
				x = float64(int64(random.Uint64())) / (1 << 63)
			}
			phase = wrap(phase + step)

			if l.filter != open {
				banded := scale * (state1 + g*(x-state2))
				lowed := state2 + g*banded
				state1, state2 = 2*banded-state1, 2*lowed-state2
				x = [...]float64{low: lowed, band: banded, high: x - damping*banded - lowed}[l.filter]
			}
			out[i] += x * level * l.gain
			level += slope
		}
	}
}

func wrap(phase float64) float64 { return phase - math.Floor(phase) }

// turn is the sine of a phase in whole turns, to a thousandth, for a fraction of
// the cost of math.Sin.
func turn(phase float64) float64 {
	x := 1 - 2*wrap(phase)
	y := 4 * x * (1 - math.Abs(x))
	return y * (0.775 + 0.225*math.Abs(y))
}

// soften rounds off a wave's jump, whose overtones would otherwise fold back
// from above the sample rate as a whistle.
func soften(phase, step float64) float64 {
	switch {
	case phase < step:
		t := 1 - phase/step
		return -t * t
	case phase > 1-step:
		t := 1 - (1-phase)/step
		return t * t
	}
	return 0
}

func (p patch) render() Clip {
	length := 0
	for _, l := range p.layers {
		length = max(length, samples(l.at)+samples(l.length()))
	}
	if p.room > 0 {
		length += samples(roomSeconds)
	}
	out, random := make([]float64, length), rand.NewPCG(1, uint64(length))
	for _, l := range p.layers {
		l.addTo(out, random)
	}
	if p.drive > 0 {
		for i, x := range out {
			x *= p.drive
			out[i] = x / math.Sqrt(1+x*x)
		}
	}
	if p.room > 0 {
		reverberate(out, p.room)
	}
	return finish(out, p.level, p.reverse)
}

// reverberate adds a small hall: four delay lines that feed each other.
func reverberate(out []float64, amount float64) {
	var (
		lines  = [4][]float64{make([]float64, 1013), make([]float64, 1429), make([]float64, 1877), make([]float64, 2311)}
		at     [4]int
		dulled [4]float64
		rumble float64
	)
	for i, x := range out {
		rumble += 0.03 * (x - rumble) // Bass stays dry, or a combo turns to mud.
		sum := 0.0
		for n := range lines {
			dulled[n] += 0.55 * (lines[n][at[n]] - dulled[n])
			sum += dulled[n]
		}
		for n := range lines {
			lines[n][at[n]] = x - rumble + 0.76*(dulled[(n+1)%4]-sum/2)
			if at[n]++; at[n] == len(lines[n]) {
				at[n] = 0
			}
		}
		out[i] += amount * sum / 2
	}
}

// finish takes out any offset, cuts the silent tail, sets the peak and fades
// both ends so that neither clicks.
func finish(out []float64, level float64, reverse bool) Clip {
	offset, peak := 0.0, 0.0
	for i, x := range out {
		offset += 0.003 * (x - offset)
		out[i] = x - offset
		peak = max(peak, math.Abs(out[i]))
	}
	end := len(out)
	for math.Abs(out[end-1]) < peak/500 {
		end--
	}
	const fadeIn, fadeOut = 8, 240
	clip := make(Clip, end)
	for i := range clip {
		x := out[i]
		if reverse {
			x = out[end-1-i]
		}
		fade := min(1, float64(i)/fadeIn, float64(end-1-i)/fadeOut)
		clip[i] = int16(x / peak * level * fade * math.MaxInt16)
	}
	return clip
}
