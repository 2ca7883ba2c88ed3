package shell

import (
	"fmt"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// graphSamples is how many drawn frames a graph shows.
const graphSamples = 120

// DebugOverlay shows how the game and the link are doing. It only reads.
type DebugOverlay struct {
	Shown bool
	// While it is shown these change how an online match is drawn, and nothing else.
	Prediction, Smoothing, Ghosts bool
	// Whichever screen is stepping a match fills in the latest in each frame.
	Latest DebugReading

	frameTime, rollback, ping [graphSamples]float32
	next                      int
	Drawn                     ui.Stats
	text                      []byte
}

// DebugReading is the state of a match in one drawn frame.
type DebugReading struct {
	InMatch  bool
	Rollback int // the deepest in this drawn frame
	Ping     time.Duration
	Frame    uint32 // confirmed
	Checksum uint64
	Online   bool
}

// listen takes the overlay's keys.
func (d *DebugOverlay) listen(struck *input.Keys) {
	d.Shown = d.Shown != struck[input.KeyF3]
	if d.Shown && d.Latest.Online {
		d.Prediction = d.Prediction != struck[input.KeyF4]
		d.Smoothing = d.Smoothing != struck[input.KeyF5]
		d.Ghosts = d.Ghosts != struck[input.KeyF6]
	}
}

// OpenNetcodeView is those keys for a pad or a mouse.
func (sh *Shell) OpenNetcodeView() {
	d := &sh.Debug
	d.Shown = true
	sh.Push(sh.NewDialog("Netcode view", "",
		menu.Toggle("Prediction", "Off draws only frames that are settled, which come late.", &d.Prediction),
		menu.Toggle("Smoothing", "Off shows each correction at once.", &d.Smoothing),
		menu.Toggle("Ghosts", "Where the referee, or the last confirmed frame, has everyone.", &d.Ghosts)))
}

func (d *DebugOverlay) record(elapsed time.Duration) {
	d.frameTime[d.next] = float32(elapsed.Seconds() * 1000)
	d.rollback[d.next] = float32(d.Latest.Rollback)
	d.ping[d.next] = float32(d.Latest.Ping.Seconds() * 1000)
	d.next = (d.next + 1) % graphSamples
}

// DeepestLately returns the deepest rollback on the graph. A single frame's
// would be gone before it could be read.
func (d *DebugOverlay) DeepestLately() int { return int(slices.Max(d.rollback[:])) }

func (d *DebugOverlay) Draw(b *ui.Batch) {
	if !d.Shown {
		return
	}
	const x, width = 18, 230
	style, y := ui.Style{Face: ui.Mono, Size: 12}, 140.0
	line := func(format string, args ...any) {
		d.text = fmt.Appendf(d.text[:0], format, args...)
		b.Bytes(d.text, x, y, style)
		y += 16
	}
	height := 246.0
	if d.Latest.Online {
		height += 48
	}
	b.Fill(ui.Rect{X: x - 8, Y: y - 14, W: width + 16, H: height}, paint.Ink.Fade(0.85))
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
	line("%d draw calls, %d triangles", d.Drawn.Calls, d.Drawn.Triangles)
	if d.Latest.InMatch {
		line("frame    %d", d.Latest.Frame)
		line("checksum %016x", d.Latest.Checksum)
	}
	if d.Latest.Online {
		marks := map[bool]string{true: "✓", false: "✗"}
		line("F4 %s prediction", marks[d.Prediction])
		line("F5 %s smoothing", marks[d.Smoothing])
		line("F6 %s ghosts of the settled frame", marks[d.Ghosts])
	}
}
