package clip

import (
	"bytes"
	"image"
	"image/gif"
	"io"
	"testing"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

func TestAClipIsTheFightAndMovesAtItsSpeed(t *testing.T) {
	var result match.Result
	options := match.Options{Rules: content.Builtin(), Frames: 400, Recordings: recorder.In(t.TempDir()), OnResult: func(r match.Result) { result = r }}
	m, err := match.NewLocal(options, sim.Duel(0, 1), []*match.Bot{{Seed: 1}, {Seed: 2}})
	if err != nil || m.RunFlatOut(t.Context()) != nil {
		t.Fatal(err)
	}
	r, err := replay.Open(result.Recording)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := Write(t.Context(), &file, r, 300, 360, 240); err != nil {
		t.Fatal(err)
	}
	movie, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	first, hundredths := movie.Image[0], 0
	for _, delay := range movie.Delay {
		hundredths += delay
	}
	if hundredths != 100 || first.Rect != image.Rect(0, 0, 240, 135) || !first.Opaque() || movie.Image[1].Opaque() {
		t.Errorf("it lasts %d hundredths, at %v", hundredths, first.Rect)
	}
	// The first health bar is gold where it meets the timer.
	if red, green, blue, _ := first.At(100, 8).RGBA(); red < 0xe000 || green < 0x9000 || blue > 0x9000 {
		t.Errorf("the health bar is %x %x %x", red, green, blue)
	}
	for _, frames := range [][2]int{{10, 10}, {0, MaxFrames + 1}} {
		if Write(t.Context(), io.Discard, r, frames[0], frames[1], 240) == nil {
			t.Errorf("%v was taken", frames)
		}
	}
}
