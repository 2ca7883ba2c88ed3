// Package audio plays the game's sound: the music, the menus and the fight. It
// owns the sound device, and the game runs muted if there is none or it is lost.
// It never changes a match, and nothing that the game calls each frame allocates.
package audio

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/backstep-game/backstep/internal/app/audio/synth"
)

const (
	// blockSamples is how much is mixed at a time, and so the longest that the
	// game can wait for the lock.
	blockSamples = 128
	sampleBytes  = 2 * 4 // two channels of float32

	// ceiling is the limiter's: no sample is louder.
	ceiling = 0.95
)

// Mixer is all of the game's sound. A nil Mixer is silent. Its methods are for
// one goroutine, the game's.
type Mixer struct {
	fight  fight
	device device

	mu      sync.Mutex // the device and the loader share what follows
	effects [synth.EffectCount]effect
	voices  voices
	band    band
	// The volumes as asked for, and as far as they have slid there.
	musicVolume, effectsVolume float32
	musicNow, effectsNow       float32
	duck                       float32 // how far a big moment has pushed the music down
	limit                      float32 // the limiter's gain
	musicBus, effectsBus       block
}

// A block is a stretch of sound, left and right.
type block [blockSamples][2]float32

// An effect is a clip and the latest sample from which it is worth starting.
type effect struct {
	clip   synth.Clip
	latest int
}

func newMixer() *Mixer {
	return &Mixer{musicVolume: 1, effectsVolume: 1, limit: 1, band: band{playing: silence, wanted: silence}}
}

// load synthesises everything, effects first. It stops once rest returns false.
func (m *Mixer) load(rest func() bool) {
	for e := range synth.EffectCount {
		clip := e.Render()
		made := effect{clip, halfSpent(clip)}
		m.mu.Lock()
		m.effects[e] = made
		m.mu.Unlock()
		if !rest() {
			return
		}
	}
	for range synth.TrackCount {
		m.mu.Lock()
		number := m.band.nextToMake()
		m.mu.Unlock()
		track := synth.Compose(number, rest)
		if track == nil {
			return
		}
		m.mu.Lock()
		m.band.tracks[number] = track
		m.mu.Unlock()
	}
}

// halfSpent returns the sample by which half of a clip's energy has gone. A late
// sound skips no more than that: a jab's is over in less time than a rollback
// takes, and a hit that is not heard is worse than one that is heard late.
func halfSpent(clip synth.Clip) (at int) {
	left := 0.0
	for _, x := range clip {
		left += float64(x) * float64(x) / 2
	}
	for ; left > 0; at++ {
		left -= float64(clip[at]) * float64(clip[at])
	}
	return at
}

// SetVolume sets the volumes, each from 0 to 1.
func (m *Mixer) SetVolume(master, music, effects float64) {
	if m == nil {
		return
	}
	// Squaring makes equal steps of a slider sound about equal.
	gain := func(volume float64) float32 {
		volume = min(max(volume, 0), 1)
		return float32(volume * volume)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.musicVolume, m.effectsVolume = gain(master)*gain(music), gain(master)*gain(effects)
}

// Sound is one of the menus' sounds.
type Sound synth.Effect

// The menus' sounds.
const (
	Move   = Sound(synth.MenuMove)
	Accept = Sound(synth.MenuAccept)
	Back   = Sound(synth.MenuBack)
	Refuse = Sound(synth.MenuRefuse)
	Ready  = Sound(synth.MenuReady) // a fighter is picked, or an opponent arrives
)

// Play starts a menu's sound.
func (m *Mixer) Play(sound Sound) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.voices.add(newVoice(m.effects[sound].clip, 1, 0))
}

// stream is the mixer as the device reads it.
type stream struct{ *Mixer }

func (s stream) Read(p []byte) (n int, err error) {
	var out block
	for len(p)-n >= sampleBytes {
		part := out[:min(blockSamples, (len(p)-n)/sampleBytes)]
		s.mix(part)
		for _, pair := range part {
			binary.LittleEndian.PutUint32(p[n:], math.Float32bits(pair[0]))
			binary.LittleEndian.PutUint32(p[n+4:], math.Float32bits(pair[1]))
			n += sampleBytes
		}
	}
	return n, nil
}

// mix fills out, which is at most a block.
func (m *Mixer) mix(out [][2]float32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	music, effects := m.musicBus[:len(out)], m.effectsBus[:len(out)]
	clear(music)
	clear(effects)
	m.band.mix(music)
	m.voices.mix(effects, nil)

	const (
		slide       = 1 / (0.02 * synth.Rate)
		duckRelease = 1 / (1.5 * synth.Rate)
		release     = 1 / (0.3 * synth.Rate)
	)
	for i := range out {
		m.duck = max(m.duck-duckRelease, 0)
		m.musicNow = toward(m.musicNow, m.musicVolume*(1-m.duck), slide)
		m.effectsNow = toward(m.effectsNow, m.effectsVolume, slide)
		left := music[i][0]*m.musicNow + effects[i][0]*m.effectsNow
		right := music[i][1]*m.musicNow + effects[i][1]*m.effectsNow
		// The limiter turns down at once and comes back slowly.
		m.limit = min(m.limit+release, 1)
		if peak := max(left, -left, right, -right); peak*m.limit > ceiling {
			m.limit = ceiling / peak
		}
		out[i] = [2]float32{left * m.limit, right * m.limit}
	}
}

func toward(from, to, step float32) float32 { return min(max(to, from-step), from+step) }
