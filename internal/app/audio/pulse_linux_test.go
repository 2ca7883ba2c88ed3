//go:build interop

package audio_test

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/audio/synth"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// sample is one of the recording's, left and right.
type sample [2]float32

const sampleBytes = 8

// recording is all that a PulseAudio server of the test's own sends to its speaker.
type recording struct {
	t            *testing.T
	server, file string
}

func record(t *testing.T) recording {
	pulseaudio, parec := processes.Need(t, "pulseaudio", "pulseaudio"), processes.Need(t, "parec", "pulseaudio-utils")
	folder := t.TempDir()
	socket := filepath.Join(folder, "socket")
	r := recording{t: t, server: "unix:" + socket, file: filepath.Join(folder, "sound")}
	server := processes.Command(t, processes.Local, pulseaudio, "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm",
		"--load=module-null-sink sink_name=speaker format=float32le rate=48000 norewinds=1",
		"--load=module-native-protocol-unix auth-anonymous=1 socket="+socket)
	server.Env = append(server.Env, "XDG_RUNTIME_DIR="+folder, "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:")
	processes.Start(t, server)
	processes.Until(t, "PulseAudio", func() bool {
		_, err := os.Stat(socket)
		return err == nil
	})
	processes.Start(t, processes.Command(t, processes.Local, parec, "--server="+r.server, "--device=speaker.monitor",
		"--raw", "--format=float32le", "--rate=48000", "--channels=2", "--latency-msec=50", r.file))
	return r
}

// sound returns the recording so far, from its first sound.
func (r recording) sound() []sample {
	data, _ := os.ReadFile(r.file) // There is none until parec has started.
	samples := make([]sample, len(data)/sampleBytes)
	for i := range 2 * len(samples) {
		samples[i/2][i%2] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	first := slices.IndexFunc(samples, func(s sample) bool { return s != sample{} })
	if first < 0 {
		return nil
	}
	return samples[first:]
}

// await returns the sound once there is so much of it.
func (r recording) await(length time.Duration) (sound []sample) {
	processes.Until(r.t, "sound", func() bool {
		sound = r.sound()
		lacking := length - lengthOf(len(sound))
		time.Sleep(lacking) // Reading it again and again would take time from the game.
		return lacking <= 0
	})
	return sound
}

func lengthOf(samples int) time.Duration { return time.Duration(samples) * time.Second / synth.Rate }

type gap struct{ At, Length time.Duration }

// gaps finds where a buffer ran dry, whether oto's or the server's. Both fill in
// with exact zeros, and music with an echo is never so for eight samples on end.
func gaps(sound []sample) (found []gap) {
	zeros := 0
	for i, s := range sound {
		if s == (sample{}) {
			zeros++
			continue
		}
		if zeros >= 8 {
			found = append(found, gap{lengthOf(i - zeros), lengthOf(zeros)})
		}
		zeros = 0
	}
	if zeros >= 8 {
		found = append(found, gap{lengthOf(len(sound) - zeros), lengthOf(zeros)})
	}
	return found
}

func TestAMatchSoundsOnPulseAudioWithNoGaps(t *testing.T) {
	// In the first seconds, the game is still making its music and painting its art.
	const loading, listened, planted = 10 * time.Second, 20 * time.Second, 100 * time.Millisecond
	r := record(t)
	game := processes.Command(t, processes.Local, processes.Binary(), "local", "--player", "bot:1", "--player", "bot:2")
	game.Env = append(game.Env, "DISPLAY="+processes.Display(t), "PULSE_SERVER="+r.server)
	processes.Start(t, game)

	begin := len(r.await(loading))
	match := r.await(loading + listened)[begin:]
	var peak float32
	for _, s := range match {
		peak = max(peak, s[0], s[1])
	}
	t.Logf("%v of sound, with a peak of %.2f; %d gaps while loading", lengthOf(len(match)), peak, len(gaps(r.sound()[:begin])))
	if found := gaps(match); len(found) > 0 || peak < 0.2 || peak > 1 {
		t.Errorf("the peak is %.2f, and there are %d gaps: %v", peak, len(found), found)
	}

	// The same check must find a gap that is really there.
	begin = len(r.sound())
	for _, signal := range []os.Signal{syscall.SIGSTOP, syscall.SIGCONT} {
		if err := game.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		time.Sleep(planted)
	}
	found := gaps(r.await(lengthOf(begin) + time.Second)[begin:])
	t.Logf("stopping the game for %v left the gaps %v", planted, found)
	if !slices.ContainsFunc(found, func(g gap) bool { return g.Length >= planted/4 }) {
		t.Error("the check is deaf")
	}
}
