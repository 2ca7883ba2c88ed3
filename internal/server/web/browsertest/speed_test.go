//go:build browser

package browsertest

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

var beside = flag.String("beside", "", "another release's program, for BenchmarkStart")

// byHand lets a test draw frames one at a time, on a clock of its own.
const byHand = `
	const real = { frame: requestAnimationFrame, now: performance.now.bind(performance), context: HTMLCanvasElement.prototype.getContext };
	let clock = null, waiting = [], before;
	performance.now = () => clock ?? real.now();
	window.requestAnimationFrame = (draw) => (clock === null ? real.frame.call(window, draw) : waiting.push(draw));
	HTMLCanvasElement.prototype.getContext = function (kind, options) { return real.context.call(this, kind, { ...options, preserveDrawingBuffer: true }); };
	const pen = Object.assign(document.createElement("canvas"), { width: 140, height: 270 }).getContext("2d", { willReadFrequently: true });
	// drawFrame returns how many pixels of the left fighter have changed.
	window.drawFrame = async (hz) => {
		clock ??= real.now();
		while (waiting.length === 0) await new Promise(setTimeout);
		clock += 1000 / hz;
		for (const draw of waiting.splice(0)) draw(clock);
		while (waiting.length === 0) await new Promise(setTimeout);
		pen.drawImage(document.querySelector("canvas"), -100, 0);
		const now = pen.getImageData(0, 0, 140, 270).data;
		let changed = 0;
		for (let i = 1; before && i < now.length; i += 4) changed += Math.abs(now[i] - before[i]) > 48;
		before = now;
		return changed;
	};`

func TestAPressIsDrawnByTheNextFrame(t *testing.T) {
	const moved = 600 // pixels. Breathing changes about 250.
	b := newTab(t)
	b.prepare(byHand)
	b.visit(serve(t))
	b.use("Learn and train", "Training", "Choose", "Choose", "Choose")
	b.reach("fight")
	b.frames(30)
	heavy := func(event string) {
		eval[bool](b, fmt.Sprintf(`document.querySelector("canvas").dispatchEvent(new KeyboardEvent(%q, { code: "KeyK", key: "k" }))`, event))
	}
	for _, hz := range []int{60, 144} {
		draw := func(hz int) int { return eval[int](b, fmt.Sprintf("drawFrame(%d)", hz)) }
		for range 20 { // The game finds out the display's rate.
			draw(hz)
		}
		for press := range 3 {
			for range 5 { // The last move ends.
				draw(5)
			}
			for range 4 + press {
				draw(hz)
			}
			idle := draw(hz)
			heavy("keydown")
			if changed := draw(hz); idle > moved || changed <= moved {
				t.Errorf("at %d Hz, %d pixels changed before the press, and then %d, %d and %d", hz, idle, changed, draw(hz), draw(hz))
			}
			heavy("keyup")
		}
	}
}

// hurry presses Enter as soon as the game will take it, and notes when the fight begins.
const hurry = `window.fought = new Promise((resolve) => (function look(frame) {
	const screen = document.body?.dataset.screen;
	if (screen === "fight") return resolve(performance.now());
	if (screen === "menu") document.querySelector("canvas").dispatchEvent(new KeyboardEvent(frame % 2 ? "keyup" : "keydown", { code: "KeyJ", key: "j", bubbles: true }));
	requestAnimationFrame(() => look(frame + 1));
})(0));`

// BenchmarkStart is the seconds from opening an invite to the fight, in a new browser and
// then again. With -beside it also gives them as a share of that program's, turn about.
func BenchmarkStart(b *testing.B) {
	var first, second, theirs []float64
	for b.Loop() {
		times := timeVisits(b, processes.Binary(), 2)
		first, second = append(first, times[0]), append(second, times[1])
		if *beside != "" {
			theirs = append(theirs, timeVisits(b, *beside, 1)...)
		}
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	b.ReportMetric(median(first), "s/first")
	b.ReportMetric(median(second), "s/second")
	if theirs != nil {
		b.ReportMetric(median(theirs), "s/beside")
		b.ReportMetric(median(first)/median(theirs), "x-beside")
	}
}

func timeVisits(t testing.TB, program string, visits int) (seconds []float64) {
	native := func(args ...string) *processes.Process {
		return processes.Start(t, processes.Command(t, processes.Local, program, args...))
	}
	b, server := newTab(t), native("serve", "--listen", "127.0.0.1:0").Server(t)
	defer chromedp.Cancel(b.ctx) //nolint:errcheck // It is only to spare the next one's processors.
	b.do(chromedp.EmulateViewport(960, 540))
	b.prepare(hurry)
	for range visits {
		host := native("host", "--headless", "--bot", "1", "--server", server)
		invite := host.Invite(t)
		time.Sleep(2 * time.Second) // for the browser to finish starting
		b.open(invite)
		seconds = append(seconds, eval[float64](b, "fought")/1000)
		t.Log(seconds[len(seconds)-1], b.console.Await(t, `input delay of \d+`))
		b.check(b.driver.navigate("about:blank"))
		b.console.Clear()
		host.Kill()
	}
	return seconds
}
