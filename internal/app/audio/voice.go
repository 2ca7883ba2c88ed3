package audio

import (
	"math"

	"github.com/backstep-game/backstep/internal/app/audio/synth"
)

const (
	maxVoices = 64
	// A sound that is taken back fades over fadeSamples, and one that starts
	// partway rises over riseSamples, so that neither clicks.
	fadeSamples = synth.Rate * 30 / 1000
	riseSamples = synth.Rate / 1000
)

// A voice is one playing of a clip.
type voice struct {
	clip        synth.Clip
	cue         uint32  // the ID of the cue that started it, or 0
	ringsOn     bool    // through a Hush
	at, speed   float64 // in the clip's samples; at is negative until it begins
	left, right float32
	echo        float32
	// level runs between 0 and 1 by slope each sample.
	level, slope float32
}

func newVoice(clip synth.Clip, gain, pan float32) voice {
	// Equal power at any position, and no side louder than the clip itself.
	right, left := math.Sincos(float64(pan+1) * math.Pi / 4)
	gain /= math.MaxInt16
	return voice{clip: clip, speed: 1, level: 1, left: gain * float32(left), right: gain * float32(right)}
}

func (v *voice) fade() { v.slope = -1.0 / fadeSamples }

// mix adds the voice to out and, if it has any echo, to sends. It reports
// whether there is more to come.
func (v *voice) mix(out [][2]float32, sends []float32) bool {
	for i := range out {
		at := v.at
		if v.at += v.speed; at < 0 {
			continue
		}
		n := int(at)
		if v.level = min(v.level+v.slope, 1); n+1 >= len(v.clip) || v.level <= 0 {
			return false
		}
		a, b := float32(v.clip[n]), float32(v.clip[n+1])
		x := (a + (b-a)*float32(at-float64(n))) * v.level
		out[i][0] += x * v.left
		out[i][1] += x * v.right
		if v.echo > 0 {
			sends[i] += x * v.echo
		}
	}
	return true
}

// voices are those that are playing, oldest first.
type voices struct {
	all   [maxVoices]voice
	count int
}

func (vs *voices) playing() []voice { return vs.all[:vs.count] }

// add drops the oldest voice if there is no room, as when a lost device has
// stopped asking for sound.
func (vs *voices) add(v voice) {
	if len(v.clip) == 0 { // It is still being made.
		return
	}
	if vs.count == maxVoices {
		vs.count = copy(vs.all[:], vs.all[1:])
	}
	vs.all[vs.count] = v
	vs.count++
}

func (vs *voices) mix(out [][2]float32, sends []float32) {
	kept := 0
	for _, v := range vs.playing() {
		if v.mix(out, sends) {
			vs.all[kept] = v
			kept++
		}
	}
	vs.count = kept
}
