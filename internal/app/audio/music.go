package audio

import (
	"math"
	"slices"

	"github.com/backstep-game/backstep/internal/app/audio/synth"
	"github.com/backstep-game/backstep/internal/game/look"
)

// MenuMusic names the menus' track. No scene has that name.
const MenuMusic = "(menu)"

// silence stands in for a track's number.
const silence = -1

// Music fades to the track for MenuMusic or a stage's look.Scene, or for "" to silence.
// A track that is already playing plays on, so it can be called every frame.
func (m *Mixer) Music(name string) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.band.wanted = trackFor(name)
}

func trackFor(name string) int {
	switch name {
	case "":
		return silence
	case MenuMusic:
		return synth.MenuTrack
	case string(look.Harbour):
		return synth.HarbourTrack
	case string(look.Shrine):
		return synth.ShrineTrack
	}
	return synth.RooftopTrack
}

// band plays a track's notes as their times come.
type band struct {
	tracks          [synth.TrackCount]*synth.Track // nil until made
	playing, wanted int
	at, next        int // the sample and the note that the track has reached
	level           float32
	voices          voices

	sends  [blockSamples]float32
	echo   [synth.Rate / 2][2]float32
	echoAt int
	dulled float32
}

// nextToMake returns a track that is not made yet: the one being waited for, if any.
func (b *band) nextToMake() int {
	if b.wanted != silence && b.tracks[b.wanted] == nil {
		return b.wanted
	}
	return slices.Index(b.tracks[:], nil)
}

// mix writes to out, which is silent to begin with.
func (b *band) mix(out [][2]float32) {
	if b.playing != b.wanted && (b.level == 0 || b.playing == silence || b.tracks[b.playing] == nil) {
		b.playing, b.at, b.next, b.level = b.wanted, 0, 0, 1
		b.voices.count, b.echoAt, b.dulled = 0, 0, 0
		clear(b.echo[:])
	}
	if b.playing == silence || b.tracks[b.playing] == nil {
		return
	}
	track := b.tracks[b.playing]
	b.strike(track, len(out))
	sends := b.sends[:len(out)]
	clear(sends)
	b.voices.mix(out, sends)

	const fade, feedback = 1 / (0.35 * synth.Rate), 0.4
	var target float32
	if b.playing == b.wanted {
		target = 1
	}
	for i := range out {
		// The echo bounces from left to right, a little duller each time.
		tap := &b.echo[b.echoAt]
		b.echoAt = (b.echoAt + 1) % min(track.Echo, len(b.echo))
		b.level = toward(b.level, target, fade)
		out[i] = [2]float32{(out[i][0] + tap[0]) * b.level, (out[i][1] + tap[1]) * b.level}
		b.dulled += 0.4 * (sends[i] + tap[1]*feedback - b.dulled)
		*tap = [2]float32{b.dulled, tap[0] * 0.7}
	}
}

// strike starts the notes of the next n samples.
func (b *band) strike(track *synth.Track, n int) {
	for {
		if b.next == len(track.Notes) {
			b.next, b.at = 0, b.at-track.Length
		}
		note := &track.Notes[b.next]
		if note.At >= b.at+n {
			break
		}
		v := newVoice(note.Clip, note.Gain, note.Pan)
		v.at, v.echo = float64(b.at-note.At), note.Gain*note.Echo/math.MaxInt16
		b.voices.add(v)
		b.next++
	}
	b.at += n
}
