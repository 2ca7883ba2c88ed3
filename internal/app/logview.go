package app

import (
	"fmt"

	"github.com/backstep-game/backstep/internal/app/console"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/report"
)

var (
	copyKey     = newShortcut(input.KeyC, input.PadY)
	pageUpKey   = shortcut{keyCap: "PgUp", padCap: "LB", key: input.KeyPageUp, pad: input.PadLB}
	pageDownKey = shortcut{keyCap: "PgDn", padCap: "RB", key: input.KeyPageDown, pad: input.PadRB}
)

// logf adds a line of plain text to the console.
func (a *App) logf(format string, args ...any) {
	fmt.Fprintln(&a.log, report.Faint.Paint(a.now.Format("15:04:05.000")), report.Safe(fmt.Sprintf(format, args...)))
}

// logView shows the console.
type logView struct {
	overlay
	typist
	app *App
}

func (a *App) openConsole() { a.push(&logView{app: a}) }

func (a *App) toggleConsole() {
	if _, open := a.top().(*logView); open {
		a.pop()
	} else {
		a.openConsole()
	}
}

func (v *logView) update() {
	switch a := v.app; {
	case a.wentBack():
	case a.pressed(acceptKey):
		a.pop()
	case a.pressed(copyKey):
		a.copyText("Log", a.log.Text())
	case a.pressed(pageUpKey):
		a.log.Scroll(console.Rows - 1)
	case a.pressed(pageDownKey):
		a.log.Scroll(1 - console.Rows)
	default:
		a.log.Scroll(3*a.pointer.Wheel - a.said.Downward())
	}
}

func (v *logView) draw(b *ui.Batch) {
	box := ui.Rect{X: 16, Y: 26, W: ui.Width - 32, H: 468}
	b.Dim(0.6)
	b.Panel(box, "Console", paint.Teal)
	b.Fill(ui.Rect{X: box.X + 8, Y: box.Y + 18, W: box.W - 16, H: box.H - 30}, paint.Ink)
	v.app.log.Draw(b, ui.Rect{X: box.X + 16, Y: box.Y + 22, W: box.W - 26, H: box.H - 38})
	v.app.footer(b).add(upKey, "").add(downKey, "").add(pageUpKey, "").add(pageDownKey, "Scroll").add(copyKey, "Copy").add(backKey, "Close")
}
