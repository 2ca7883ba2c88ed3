// Package cli is the command line: it parses it, runs the command and turns the
// outcome into an exit status. Each command has a file of its own. The package
// must not import Ebitengine; it is handed a function that opens the window.
package cli

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/backstep-game/backstep/internal/sim"
)

// root is the command list. A command is a struct of flags whose Run method may
// take a context.Context, which ends on Ctrl-C, and an *Env.
type root struct {
	JSON    bool             `help:"Put the result, and nothing else, on standard output as JSON."`
	Version kong.VersionFlag `help:"Print the version."`

	Play   playCommand   `cmd:"" default:"withargs" help:"Open the title screen (the default)."`
	Host   hostCommand   `cmd:"" help:"Open a room, print its invite and play whoever joins."`
	Join   joinCommand   `cmd:"" help:"Join a room by its invite."`
	Local  localCommand  `cmd:"" help:"Play on one machine: people, bots or both."`
	Serve  serveCommand  `cmd:"" help:"Run a server: rooms, the lobby, a relay and the browser game."`
	Replay replayCommand `cmd:"" help:"Verify, compare and watch recorded matches."`
	Fuzz   fuzzCommand   `cmd:"" help:"Hunt for desyncs in simulated matches, and shrink what fails."`
	Moves  movesCommand  `cmd:"" help:"Print every fighter's frame data, or export the built-in files."`
	Check  checkCommand  `cmd:"" help:"Validate fighter, stage and settings files, and print what was understood."`
	Bench  benchCommand  `cmd:"" help:"Measure the netcode."`
}

// Run runs the command line, which leaves out the program's name, and returns
// the exit status.
func Run(ctx context.Context, args []string, env Env) int {
	var line root
	// kong asks to exit after --help and --version, and carries on if we don't.
	answered := false
	parser := kong.Must(&line,
		kong.Name("backstep"),
		kong.Description("A fighting game that two people play online as if they shared a couch."),
		kong.Vars{"version": version()},
		kong.Writers(env.Stdout, env.Stderr),
		kong.Exit(func(int) { answered = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(&env),
	)
	command, err := parser.Parse(args)
	if answered {
		return statusFine
	}
	if err != nil {
		return env.fail(fmt.Errorf("%w (see backstep --help)", err))
	}
	env.json = line.JSON
	if err := command.Run(); err != nil {
		return env.fail(err)
	}
	return statusFine
}

func version() string {
	release := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		release = build.Main.Version
	}
	return fmt.Sprintf("backstep %s (sim %d)", release, sim.Version)
}
