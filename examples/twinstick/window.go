package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/examples/twinstick/internal/rules"
	"github.com/backstep-game/backstep/fixed"
)

type window struct {
	ctx     context.Context
	online  online
	players int
	canvas  *canvas
	opened  time.Time
}

func runWindow(ctx context.Context, n online, players int) error {
	c, err := newCanvas()
	if err != nil {
		return err
	}
	ebiten.SetWindowTitle("Undertow")
	ebiten.SetWindowSize(screenWidth, screenHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetCursorShape(ebiten.CursorShapeCrosshair)
	ebiten.SetTPS(ebiten.SyncWithFPS) // The party keeps the time.
	return ebiten.RunGame(&window{ctx, n, players, c, time.Now()})
}

func (w *window) Update() error {
	if w.ctx.Err() != nil {
		return ebiten.Termination
	}
	if startPressed() && w.online.between() {
		w.online.SetReady(true)
	}
	w.online.play(func(player, seat int) rules.Input {
		var ship fixed.Vec
		if world := w.online.State(); world != nil {
			ship = world.Ships[seat].Pos
		}
		return controls(player, w.players, ship)
	})
	return nil
}

func (w *window) Draw(screen *ebiten.Image) {
	c, seconds := w.canvas, time.Since(w.opened).Seconds()
	c.screen = screen
	c.drawSea(seconds)
	if world := w.online.State(); world != nil {
		c.drawWorld(world)
		c.drawHUD(world, w.names())
	} else {
		c.drawTitle(seconds)
	}

	switch err, countdown := w.online.Err(), w.online.Stats().Countdown; {
	case err != nil:
		c.writeWrapped(err.Error(), at(screenWidth/2, 290).scaled(0.8), danger)
	case w.online.between():
		w.drawCrew()
	case countdown > 0:
		c.write(fmt.Sprintf("Waiting for a lost player: %.0f", countdown.Seconds()), at(screenWidth/2, 290), white)
	case !w.online.playing():
		c.write("Waiting for a dive…", at(screenWidth/2, 290), pale)
	}
}

func (w *window) names() (names [rules.Seats]string) {
	for seat, s := range w.online.Seats() {
		names[seat] = fmt.Sprintf("%.12s", cmp.Or(s.Name, fmt.Sprint("P", seat+1)))
	}
	return names
}

// drawCrew lights the name of each who is ready to dive.
func (w *window) drawCrew() {
	var taken []int
	seats, names, prompt := w.online.Seats(), w.names(), "Waiting for the crew"
	for seat, s := range seats {
		if s.Taken {
			taken = append(taken, seat)
		}
		if s.Local >= 0 && !s.Ready {
			prompt = "Press Enter or Start to dive"
		}
	}
	w.canvas.write(prompt, at(screenWidth/2, 265), white)
	for i, seat := range taken {
		p, state := at(screenWidth/2+58*float64(2*i+1-len(taken)), 300).scaled(0.7), "…"
		w.canvas.write(names[seat], p, seatTints[seat])
		if p.y += 18; seats[seat].Ready {
			state = "ready"
		}
		w.canvas.write(state, p, pale)
	}
	w.canvas.write("Invite: "+w.online.Invite(), at(screenWidth/2, 350).scaled(0.7), white)
}

func (*window) Layout(int, int) (int, int) { return screenWidth, screenHeight }
