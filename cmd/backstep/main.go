// Backstep is a fighting game that two to four people play, on one machine or online.
// Run "backstep --help" for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/backstep-game/backstep/internal/app"
	"github.com/backstep-game/backstep/internal/app/clip"
	"github.com/backstep-game/backstep/internal/cli"
)

func main() {
	if status, ran := runWithoutConsole(os.Args[1:]); ran {
		os.Exit(status)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first Ctrl-C says goodbye and saves; a second one kills.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Window: app.Run, Clip: clip.Write}))
}
