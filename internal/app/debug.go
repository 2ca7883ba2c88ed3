package app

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

// debugOverlay shows how the game and the link are doing. It only reads.
type debugOverlay struct {
	shown bool
	// While it is shown these change how an online match is drawn, and nothing else.
	prediction, smoothing, ghosts bool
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
	online   bool
}

// listen takes the overlay's keys.
func (d *debugOverlay) listen(struck *input.Keys) {
	d.shown = d.shown != struck[input.KeyF3]
	if d.shown && d.latest.online {
		d.prediction = d.prediction != struck[input.KeyF4]
		d.smoothing = d.smoothing != struck[input.KeyF5]
		d.ghosts = d.ghosts != struck[input.KeyF6]
	}
}

// openNetcodeView is those keys for a pad or a mouse.
func (a *App) openNetcodeView() {
	d := &a.debug
	d.shown = true
	a.push(a.newDialog("Netcode view", "",
		menu.Toggle("Prediction", "Off draws only frames that are settled, which come late.", &d.prediction),
		menu.Toggle("Smoothing", "Off shows each correction at once.", &d.smoothing),
		menu.Toggle("Ghosts", "Where the referee, or the last confirmed frame, has everyone.", &d.ghosts)))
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
	height := 246.0
	if d.latest.online {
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
	line("%d draw calls, %d triangles", d.drawn.Calls, d.drawn.Triangles)
	if d.latest.inMatch {
		line("frame    %d", d.latest.frame)
		line("checksum %016x", d.latest.checksum)
	}
	if d.latest.online {
		marks := map[bool]string{true: "✓", false: "✗"}
		line("F4 %s prediction", marks[d.prediction])
		line("F5 %s smoothing", marks[d.smoothing])
		line("F6 %s ghosts of the settled frame", marks[d.ghosts])
	}
}
