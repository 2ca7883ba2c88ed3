package shell

import (
	"fmt"

	"github.com/backstep-game/backstep/internal/app/console"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/text/report"
)

// Shortcuts that the console shares with other screens.
var (
	CopyKey     = NewShortcut(input.KeyC, input.PadY)
	PageUpKey   = Shortcut{KeyCap: "PgUp", PadCap: "LB", Key: input.KeyPageUp, Pad: input.PadLB}
	PageDownKey = Shortcut{KeyCap: "PgDn", PadCap: "RB", Key: input.KeyPageDown, Pad: input.PadRB}
)

// Logf adds a line of plain text to the console.
func (sh *Shell) Logf(format string, args ...any) {
	fmt.Fprintln(&sh.Console, report.Faint.Paint(sh.Now.Format("15:04:05.000")), report.Safe(fmt.Sprintf(format, args...)))
}

// logView shows the console.
type logView struct {
	Overlay
	Typist
	shell *Shell
}

// OpenConsole shows the log.
func (sh *Shell) OpenConsole() { sh.Push(&logView{shell: sh}) }

func (sh *Shell) toggleConsole() {
	if _, open := sh.Top().(*logView); open {
		sh.Pop()
	} else {
		sh.OpenConsole()
	}
}

func (v *logView) Update() {
	switch sh := v.shell; {
	case sh.WentBack():
	case sh.Pressed(AcceptKey):
		sh.Pop()
	case sh.Pressed(CopyKey):
		sh.CopyText("Log", sh.Console.Text())
	case sh.Pressed(PageUpKey):
		sh.Console.Scroll(console.Rows - 1)
	case sh.Pressed(PageDownKey):
		sh.Console.Scroll(1 - console.Rows)
	default:
		sh.Console.Scroll(3*sh.Pointer.Wheel - sh.Said.Downward())
	}
}

func (v *logView) Draw(b *ui.Batch) {
	box := ui.Rect{X: 16, Y: 26, W: ui.Width - 32, H: 468}
	b.Dim(0.6)
	b.Panel(box, "Console", paint.Teal)
	b.Fill(ui.Rect{X: box.X + 8, Y: box.Y + 18, W: box.W - 16, H: box.H - 30}, paint.Ink)
	v.shell.Console.Draw(b, ui.Rect{X: box.X + 16, Y: box.Y + 22, W: box.W - 26, H: box.H - 38})
	v.shell.Footer(b).Pair(UpKey, DownKey, "").Pair(PageUpKey, PageDownKey, "Scroll").Add(CopyKey, "Copy").Add(BackKey, "Close")
}
