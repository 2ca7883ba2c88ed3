package fight

import (
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// buttonLetters has a letter for each of sim.AllButtons. It is kept, since making it allocates.
var buttonLetters = sim.Buttons.Letters()

// DrawInputHistory lists a slot's latest inputs down its side of the screen,
// newest first, each with how long it was held. The directions are the screen's.
// input is asked for no more than the latest frames.
func DrawInputHistory(b *ui.Batch, slot, frames int, input func(ago int) sim.Input) {
	const rows, height, width, longest = 8, 20, 104, 999
	const top = 282 // under the count of a combo and what is called out
	x := 12 + float64(slot/2)*(width+4)
	if slot%2 == 1 {
		x = ui.Width - width - x
	}
	b.Fill(ui.Rect{X: x, Y: top - 3, W: width, H: 3}, paint.Player(slot))
	for row, ago := 0, 0; row < rows && ago < frames; row++ {
		in, held := input(ago), 0
		for ; ago < frames && held < longest && input(ago) == in; ago++ {
			held++
		}
		y := top + height*(float64(row)+0.5)
		b.Fill(ui.Rect{X: x, Y: y - height/2.0, W: width, H: height}, paint.Ink.Fade(0.65))
		b.Number(held, x+28, y, ui.Style{Face: ui.Mono, Size: 12, Align: ui.Right})
		b.Text(ui.Arrow(in.Numpad(1)), x+44, y, ui.Style{Face: ui.Bold, Size: 17, Align: ui.Centre})
		at := x + 56
		for i, button := range sim.AllButtons() {
			if in&button.Input != 0 {
				at += b.ButtonMark(buttonLetters[i:i+1], at, y, 15)
			}
		}
	}
}
