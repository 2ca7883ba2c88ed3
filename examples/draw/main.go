// Draw is the least that puts a Backstep match in a window: package sim steps it,
// and package render draws it. Move with the arrows and attack with Z, X and C.
//
//	go run ./examples/draw [STAGE]
package main

import (
	"flag"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/render"
	"github.com/backstep-game/backstep/sim"
)

var keys = map[ebiten.Key]sim.Input{
	ebiten.KeyUp: sim.Up, ebiten.KeyDown: sim.Down, ebiten.KeyLeft: sim.Left, ebiten.KeyRight: sim.Right,
	ebiten.KeyZ: sim.Light, ebiten.KeyX: sim.Heavy, ebiten.KeyC: sim.Special,
}

type game struct {
	state *sim.State
	view  *render.View
}

func (g *game) Update() error {
	if g.state.Frame() == 0 && !g.view.Ready() {
		return nil // The match waits for its art.
	}
	var held sim.Input
	for key, input := range keys {
		if ebiten.IsKeyPressed(key) {
			held |= input
		}
	}
	g.state.Step(held, rival(g.state))
	g.view.Step(g.state)
	return nil
}

// rival walks toward the player, and swings once a second.
func rival(s *sim.State) sim.Input {
	switch {
	case s.Frame()%sim.FrameRate == 0:
		return sim.Heavy
	case s.Fighter(0).X < s.Fighter(1).X:
		return sim.Left
	}
	return sim.Right
}

func (g *game) Draw(screen *ebiten.Image) {
	g.view.Draw(screen, render.Frame{Current: g.state})
}

func (g *game) Layout(int, int) (int, int) { return 960, 540 }

func main() {
	flag.Parse()
	state, err := sim.NewState(sim.Builtin(), sim.Setup{Stage: flag.Arg(0), Players: []sim.Player{{Fighter: "rook"}, {Fighter: "brick"}}})
	if err != nil {
		log.Fatal(err)
	}
	view := render.NewView(nil)
	view.Names = []string{"You", "Rival"}
	ebiten.SetWindowSize(960, 540)
	ebiten.SetTPS(sim.FrameRate)
	if err := ebiten.RunGame(&game{state, view}); err != nil {
		log.Fatal(err)
	}
}
