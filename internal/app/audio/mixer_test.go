package audio

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/app/audio/synth"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

const frameSamples = synth.Rate / sim.FrameRate

var made = sync.OnceValue(func() *Mixer {
	m := newMixer()
	m.load(func() bool { return true })
	return m
})

// loaded returns a mixer with its sounds made and its volumes up.
func loaded() *Mixer {
	m := newMixer()
	m.effects, m.band.tracks, m.effectsNow, m.musicNow = made().effects, made().band.tracks, 1, 1
	return m
}

// heard is a measure of some of the mixer's output.
type heard struct{ left, right, peak float64 }

func listen(m *Mixer, samples int) (h heard) {
	var out block
	for done := 0; done < samples; done += blockSamples {
		part := out[:min(blockSamples, samples-done)]
		m.mix(part)
		for _, pair := range part {
			h.left, h.right = h.left+float64(pair[0]*pair[0]), h.right+float64(pair[1]*pair[1])
			h.peak = max(h.peak, math.Abs(float64(pair[0])), math.Abs(float64(pair[1])))
		}
	}
	return h
}

func (h heard) decibels(samples int) float64 {
	return 10 * math.Log10((h.left+h.right)/2/float64(samples))
}

// step gives the mixer a frame of a fight between two fighters in the middle.
func step(m *Mixer, frame int, events ...sim.Event) {
	m.Step(&sim.State{Match: sim.Match{Frame: uint32(frame), Players: 2, Phase: sim.Fight, Ending: sim.TimeOut}}, events)
}

func TestEveryKindOfEventIsHeard(t *testing.T) {
	for kind := range sim.EventKindCount {
		m := loaded()
		step(m, 1, sim.Event{Kind: kind})
		m.Follow(1)
		if h := listen(m, synth.Rate/2); h.peak < 0.05 {
			t.Errorf("%v peaks at %.3f", kind, h.peak)
		}
	}
}

func TestHeavierHitsAreLouder(t *testing.T) {
	last := 0.0
	for _, e := range []sim.Event{
		{Kind: sim.EventSwing}, {Kind: sim.EventBlock}, {Kind: sim.EventHit}, {Kind: sim.EventHit, Weight: sim.WeightMedium},
		{Kind: sim.EventHit, Weight: sim.WeightHeavy}, {Kind: sim.EventHit, Weight: sim.WeightHeavy, Counter: true}, {Kind: sim.EventKO},
	} {
		m := loaded()
		step(m, 1, e)
		m.Follow(1)
		h := listen(m, synth.Rate)
		if h.left <= last {
			t.Errorf("%+v has energy %.0f, after %.0f", e, h.left, last)
		}
		last = h.left
	}
}

func TestASoundComesFromItsSide(t *testing.T) {
	for _, x := range []int32{-400, 400} {
		m := loaded()
		step(m, 1, sim.Event{Kind: sim.EventHit, Pos: fixed.Vec{X: fixed.Int(x)}})
		m.Follow(1)
		h := listen(m, synth.Rate/4)
		if near, far := max(h.left, h.right), min(h.left, h.right); (h.left > h.right) != (x < 0) || near < 4*far || far == 0 {
			t.Errorf("at %d: %+v", x, h)
		}
	}
}

func TestNothingClips(t *testing.T) {
	m := loaded()
	m.Music("rooftop")
	for frame := 1; frame <= 60; frame++ {
		step(m, frame, sim.Event{Kind: sim.EventKO}, sim.Event{Kind: sim.EventSlam}, sim.Event{Kind: sim.EventHit, Weight: sim.WeightHeavy})
		m.Follow(frame)
		if h := listen(m, frameSamples); !(h.peak > 0.1 && h.peak <= ceiling+1e-6) {
			t.Fatalf("frame %d peaks at %f", frame, h.peak)
		}
	}
}

func TestVolumes(t *testing.T) {
	energy := func(master, music, effects float64, track string) float64 {
		m := loaded()
		m.SetVolume(master, music, effects)
		listen(m, synth.Rate/10)
		if m.Music(track); track == "" {
			m.Play(Accept)
		}
		return listen(m, synth.Rate/2).left
	}
	for _, c := range []struct{ master, music, effects, wantMusic, wantEffects float64 }{
		{0, 1, 1, 0, 0}, {1, 0, 1, 0, 1}, {1, 1, 0, 1, 0}, {0.5, 1, 1, 1.0 / 16, 1.0 / 16}, {7, -1, 2, 0, 1},
	} {
		music := energy(c.master, c.music, c.effects, MenuMusic) / energy(1, 1, 1, MenuMusic)
		effects := energy(c.master, c.music, c.effects, "") / energy(1, 1, 1, "")
		if !(math.Abs(music-c.wantMusic) < 0.001 && math.Abs(effects-c.wantEffects) < 0.001) {
			t.Errorf("%+v: music %f, effects %f", c, music, effects)
		}
	}
}

func TestTracksAreLevelAndLoopWithoutAGap(t *testing.T) {
	names := []string{MenuMusic}
	for _, scene := range look.AllScenes {
		names = append(names, string(scene))
	}
	used := map[int]bool{}
	for _, name := range names {
		m := loaded()
		m.Music(name)
		used[trackFor(name)] = true
		for second := range m.band.tracks[trackFor(name)].Length/synth.Rate + 3 {
			h := listen(m, synth.Rate)
			if level := h.decibels(synth.Rate); level < -29 || level > -15 || h.peak > 0.9 || m.band.voices.count > maxVoices/2 {
				t.Fatalf("%s, second %d: %.1f dB, peak %.2f, %d voices", name, second, level, h.peak, m.band.voices.count)
			}
		}
	}
	if len(used) != synth.TrackCount {
		t.Errorf("%v use only the tracks %v", names, used)
	}
}

func TestMusicFadesOutAndIsNotRestarted(t *testing.T) {
	m := loaded()
	m.Music("harbour")
	listen(m, synth.Rate)
	m.Music("harbour")
	if listen(m, synth.Rate); m.band.at != 2*synth.Rate {
		t.Errorf("the track is at sample %d", m.band.at)
	}
	m.Music("")
	if fading, after := listen(m, synth.Rate/2), listen(m, synth.Rate/2); fading.peak == 0 || after.peak != 0 {
		t.Errorf("peaks of %f and then %f", fading.peak, after.peak)
	}
}

func TestTheTrackThatIsWantedIsMadeFirst(t *testing.T) {
	m := newMixer()
	m.Music("shrine")
	m.load(func() bool { return m.band.tracks == [synth.TrackCount]*synth.Track{} })
	if listen(m, synth.Rate).peak == 0 {
		t.Error("silence")
	}
}

func TestTheGameAndTheDeviceAllocateNothing(t *testing.T) {
	m, frame := loaded(), 0
	state := &sim.State{Match: sim.Match{Players: 2, Round: 1, PhaseFrame: 1}}
	events, buffer := make([]sim.Event, 1), make([]byte, frameSamples*sampleBytes)
	if allocs := alloctest.Count(func() {
		for range 200 {
			frame++
			state.Frame, events[0].Kind = uint32(frame), sim.EventKind(frame)%sim.EventKindCount
			m.Step(state, events)
			m.Follow(frame - 3)
			m.Play(Move)
			m.Music("shrine")
			m.SetVolume(1, 1, 1)
			m.Hush()
			_, _ = stream{m}.Read(buffer)
		}
	}); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestTheDeviceReadsWhileTheGamePlays(t *testing.T) {
	m, read := loaded(), make(chan []byte)
	m.Play(Ready)
	go func() {
		data := make([]byte, synth.Rate*sampleBytes)
		n, _ := stream{m}.Read(data)
		read <- data[:n]
	}()
	for frame := 1; frame <= 300; frame++ {
		step(m, frame, sim.Event{Kind: sim.EventSuper})
		m.Follow(frame)
		m.Music("rooftop")
		m.SetVolume(1, 0.5, 1)
		m.Hush()
	}
	data, peak := <-read, float32(0)
	for sample := range slices.Chunk(data, 4) {
		peak = max(peak, math.Float32frombits(binary.LittleEndian.Uint32(sample)))
	}
	if len(data) != synth.Rate*sampleBytes || !(peak > 0.1 && peak < 1) {
		t.Errorf("%d bytes that peak at %f", len(data), peak)
	}
}

// unplugged is a device that never asks for sound.
type unplugged struct{ err error }

func (u unplugged) Err() error           { return u.err }
func (u unplugged) PauseAndStopReading() {}

func TestTheGameRunsMutedWithoutADevice(t *testing.T) {
	gone := errors.New("no device")
	play := func(m *Mixer) {
		m.SetVolume(1, 1, 1)
		m.Music(MenuMusic)
		for frame := 1; frame < 10*maxVoices; frame++ {
			step(m, frame, sim.Event{Kind: sim.EventHit})
			m.Follow(frame)
			m.Play(Accept)
		}
		m.Hush()
	}
	for name, c := range map[string]struct {
		open func(context.Context, stream) (speaker, error)
		want error
	}{
		"none": {func(context.Context, stream) (speaker, error) { return nil, gone }, gone},
		"lost": {func(context.Context, stream) (speaker, error) { return unplugged{gone}, nil }, gone},
		"never ready": {func(ctx context.Context, _ stream) (speaker, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			m := newMixer()
			m.start(c.open)
			play(m)
			time.Sleep(time.Minute)
			play(m)
			if m.Close(); !errors.Is(m.Err(), c.want) {
				t.Errorf("%s: got %v", name, m.Err())
			}
		})
	}
	var none *Mixer
	play(none)
	if none.Close(); none.Err() != nil {
		t.Error(none.Err())
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		newMixer().load(func() bool { return true })
	}
}

func BenchmarkSecondOfMusic(b *testing.B) {
	m, buffer := loaded(), make([]byte, synth.Rate*sampleBytes)
	m.Music("shrine")
	for b.Loop() {
		_, _ = stream{m}.Read(buffer)
	}
}
