package app

import (
	"fmt"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/paint"
	"github.com/backstep-game/backstep/internal/ui"
)

// graphSamples is how many drawn frames a graph shows.
const graphSamples = 120

// debugOverlay shows how the game and the link are doing. It only reads.
type debugOverlay struct {
	shown bool
	// Whichever screen is stepping a match fills in the latest in each frame.
	latest debugReading

	frameTime, rollback, ping [graphSamples]float32
	next                      int
	drawn                     ui.Stats
	text                      []byte
}

type debugReading struct {
	inMatch  bool
	rollback int // the deepest in this drawn frame
	ping     time.Duration
	frame    uint32 // confirmed
	checksum uint64
}

func (d *debugOverlay) record(elapsed time.Duration) {
	d.frameTime[d.next] = float32(elapsed.Seconds() * 1000)
	d.rollback[d.next] = float32(d.latest.rollback)
	d.ping[d.next] = float32(d.latest.ping.Seconds() * 1000)
	d.next = (d.next + 1) % graphSamples
}

// deepestLately returns the deepest rollback on the graph. A single frame's
// would be gone before it could be read.
func (d *debugOverlay) deepestLately() int { return int(slices.Max(d.rollback[:])) }

func (d *debugOverlay) draw(b *ui.Batch) {
	if !d.shown {
		return
	}
	const x, width = 18, 230
	style, y := ui.Style{Face: ui.Mono, Size: 12}, 140.0
	line := func(format string, args ...any) {
		d.text = fmt.Appendf(d.text[:0], format, args...)
		b.Bytes(d.text, x, y, style)
		y += 16
	}
	b.Fill(ui.Rect{X: x - 8, Y: y - 14, W: width + 16, H: 246}, paint.Ink.Fade(0.85))
	for _, graph := range [...]struct {
		label   string
		samples *[graphSamples]float32
		least   float32 // of the scale
		colour  paint.Colour
	}{
		{"frame ms", &d.frameTime, 100.0 / 3, paint.Lime},
		{"rollback", &d.rollback, 8, paint.Coral},
		{"ping ms", &d.ping, 100, paint.Teal},
	} {
		peak := slices.Max(graph.samples[:])
		line("%-9s%6.1f   peak %6.1f", graph.label, graph.samples[(d.next+graphSamples-1)%graphSamples], peak)
		b.Graph(ui.Rect{X: x, Y: y - 7, W: width, H: 40}, graph.samples[:], d.next, float64(max(peak, graph.least)), graph.colour)
		y += 46
	}
	line("%d draw calls, %d triangles", d.drawn.Calls, d.drawn.Triangles)
	if d.latest.inMatch {
		line("frame    %d", d.latest.frame)
		line("checksum %016x", d.latest.checksum)
	}
}
