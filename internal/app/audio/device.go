package audio

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/backstep-game/backstep/internal/app/audio/synth"
)

// device is the life of the goroutine that feeds the speakers.
type device struct {
	stop context.CancelFunc
	done chan struct{}
	err  atomic.Pointer[error]
}

// Open starts the sound and returns at once: the device is opened and the sounds
// are made in the background. A program can open it only once.
func Open() *Mixer {
	m := newMixer()
	m.start(openOto)
	return m
}

// A speaker is a device that is playing a stream.
type speaker interface {
	Err() error
	PauseAndStopReading()
}

func (m *Mixer) start(open func(context.Context, stream) (speaker, error)) {
	ctx, stop := context.WithCancel(context.Background())
	m.device.stop, m.device.done = stop, make(chan struct{})
	go func() {
		defer close(m.device.done)
		if err := m.run(ctx, open); err != nil && ctx.Err() == nil {
			m.device.err.Store(&err)
		}
	}()
}

func (m *Mixer) run(ctx context.Context, open func(context.Context, stream) (speaker, error)) error {
	out, err := open(ctx, stream{m})
	if err != nil {
		return err
	}
	defer out.PauseAndStopReading()
	m.load(func() bool {
		// Let the game and the device go first. A browser has one thread, and draws
		// only while every goroutine sleeps.
		time.Sleep(time.Millisecond)
		return ctx.Err() == nil
	})
	for watch := time.Tick(time.Second); out.Err() == nil; {
		select {
		case <-ctx.Done():
			return nil
		case <-watch:
		}
	}
	return out.Err()
}

// Err says why the game is muted, or is nil. It is only for telling the player.
func (m *Mixer) Err() error {
	if m == nil {
		return nil
	}
	if err := m.device.err.Load(); err != nil {
		return *err
	}
	return nil
}

// Close stops the sound.
func (m *Mixer) Close() {
	if m != nil {
		m.device.stop()
		<-m.device.done
	}
}

type otoSpeaker struct {
	*oto.Player
	context *oto.Context
}

func (s otoSpeaker) Err() error { return s.context.Err() }

// buffers returns the size of the device's buffer on a system, where 0 is oto's
// own, and how many samples the player holds. That is at least as much as the
// device takes at once, or every gulp would end in a gap. Both delay each hit,
// so both are small.
func buffers(system string) (device time.Duration, held int) {
	switch system {
	case "js": // A page served over plain HTTP needs a power of two, as oto's default is.
		return 0, 2048
	case "darwin": // oto found that a Mac needs its default, four buffers of 1,536 samples.
		return 0, 2048
	case "linux": // PulseAudio is fed by goroutines, which on a busy machine wait 10 ms for a turn.
		return 40 * time.Millisecond, synth.Rate / 50
	}
	return 20 * time.Millisecond, synth.Rate / 50
}

// openOto uses oto directly, because Ebitengine's audio package ends the game
// when there is no device.
func openOto(ctx context.Context, source stream) (speaker, error) {
	buffer, held := buffers(runtime.GOOS)
	noALSA := hushALSA()
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: synth.Rate, ChannelCount: 2, Format: oto.FormatFloat32LE,
		BufferSize: buffer, ApplicationName: "Backstep",
	})
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-ready: // In a browser, not before a click or a key.
	}
	if err := device.Err(); err != nil {
		return nil, cmp.Or(noALSA, fmt.Errorf("no sound device would open (%w)", err))
	}
	resumeAfterInterruptions(device)
	player := device.NewPlayer(source)
	player.SetBufferSize(held * sampleBytes)
	player.Play()
	return otoSpeaker{player, device}, nil
}
