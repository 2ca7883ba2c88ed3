package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/backstep-game/backstep/examples/twinstick/internal/rules"
)

// runBots plays dive after dive with no window, and prints how each is going.
func runBots(ctx context.Context, n online) error {
	var surface atomic.Bool
	go func() { // It ends with the program, since a read cannot be interrupted.
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			surface.Store(true)
		}
	}()
	var second uint32
	for ; ctx.Err() == nil && n.Err() == nil; time.Sleep(time.Second / 120) {
		n.play(func(_, seat int) (input rules.Input) {
			if n.playing() {
				input = rules.Bot(n.State(), seat)
			}
			if surface.Load() {
				input.Buttons |= rules.Surface
			}
			return input
		})
		if n.between() {
			surface.Store(false)
			n.SetReady(true)
		}
		if w := n.State(); n.playing() && w.Frame/rules.Second != second {
			second = w.Frame / rules.Second
			aboard, _ := w.Crew()
			fmt.Printf("%d s: wave %d, %d aboard, score %d\n", second, w.Wave, aboard, w.Score)
		}
	}
	return n.Err()
}
