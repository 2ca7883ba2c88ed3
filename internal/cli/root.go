// Package cli is the command line: it parses it, runs the command and turns the
// outcome into an exit status. Each command has a file of its own. The package
// must not import Ebitengine; it is handed a function that opens the window.
package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
)

// root is the command list. A command is a struct of flags whose Run method may
// take a context.Context, which ends on Ctrl-C, and an *Env. Nothing that has
// been released may be taken away: see docs/commands.txt.
type root struct {
	JSON    bool        `help:"Put the result, and nothing else, on standard output as JSON."`
	Version versionFlag `help:"Print the version."`

	Play   playCommand   `cmd:"" default:"withargs" help:"Open the title screen (the default)."`
	Host   hostCommand   `cmd:"" help:"Open a room, print its invite and play whoever joins."`
	Join   joinCommand   `cmd:"" help:"Join a room by its invite."`
	Quick  quickCommand  `cmd:"" help:"Play the next stranger who asks a server for a quick match."`
	Doctor doctorCommand `cmd:"" help:"Check the connection to a room or a server, for a report that you can paste."`
	Local  localCommand  `cmd:"" help:"Play on one machine: people, bots or both."`
	Serve  serveCommand  `cmd:"" help:"Run a server: rooms, the lobby, a relay and the browser game."`
	Replay replayCommand `cmd:"" help:"Verify, compare and watch recorded matches."`
	Fuzz   fuzzCommand   `cmd:"" help:"Hunt for desyncs in simulated matches, and shrink what fails."`
	Moves  movesCommand  `cmd:"" help:"Print every fighter's frame data, or export the built-in files."`
	Check  checkCommand  `cmd:"" help:"Validate fighter, stage, settings and progress files, and print what was understood."`
	Backup backupCommand `cmd:"" help:"Move your settings, progress and replays between browsers and machines."`
	Bench  benchCommand  `cmd:"" help:"Measure the netcode."`
}

const description = `A fighting game that two to four people play online as if they shared a couch.

Exit status: 0 fine; 1 a difference was found; 2 bad usage or input; 3 the network or a peer failed or refused; 130 interrupted.`

// Run runs the command line, which leaves out the program's name, and returns
// the exit status.
func Run(ctx context.Context, args []string, env Env) int {
	if len(args) > 0 && args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	// This is how a desktop opens a file with a program.
	if len(args) == 1 && !strings.HasPrefix(args[0], "-") && strings.EqualFold(filepath.Ext(args[0]), recording.Extension) {
		args = []string{"replay", "watch", args[0]}
	}
	var line root
	// kong asks to exit after --help and --version, and carries on if we don't.
	answered := false
	command, err := newParser(&line,
		kong.Writers(env.Stdout, env.Stderr),
		kong.Exit(func(int) { answered = true }),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(&env),
	).Parse(args)
	if answered {
		return statusFine
	}
	if err != nil {
		return env.fail(fmt.Errorf("%w (see %s --help)", err, misused(err)))
	}
	env.json = line.JSON
	if err := command.Run(); err != nil {
		return env.fail(err)
	}
	return statusFine
}

func newParser(line *root, options ...kong.Option) *kong.Kong {
	options = append(options,
		kong.Name("backstep"),
		kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.Help(printHelp),
		modeWords(),
		kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(decodeTime)),
		kong.TypeMapper(reflect.TypeFor[sim.Mode](), kong.MapperFunc(decodeMode)),
	)
	for _, kind := range []reflect.Kind{reflect.Int, reflect.Uint8, reflect.Uint16, reflect.Uint64} {
		options = append(options, kong.KindMapper(kind, kong.MapperFunc(decodeNumber)))
	}
	return kong.Must(line, options...)
}

// printHelp shows a command with the flags of its default subcommand, which it takes too.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	if command := ctx.Selected(); command != nil && command.DefaultCmd != nil {
		own := command.Flags
		defer func() { command.Flags = own }()
		command.Flags = slices.Concat(own, command.DefaultCmd.Flags)
	}
	return kong.DefaultHelpPrinter(options, ctx)
}

// misused returns the command whose help explains an error of parsing.
func misused(err error) string {
	parsing, ok := errors.AsType[*kong.ParseError](err)
	if !ok || parsing.Context == nil || parsing.Context.Selected() == nil {
		return "backstep"
	}
	command := parsing.Context.Selected()
	if command.Parent.DefaultCmd == command {
		command = command.Parent
	}
	return command.FullPath()
}
