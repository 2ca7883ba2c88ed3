package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/text/report"
)

// Env is all that a command touches besides files and the network.
type Env struct {
	// Stdin is for a file that is named "-". It may be nil.
	Stdin io.Reader
	// Stdout is for the result alone; progress and errors go to Stderr.
	Stdout, Stderr io.Writer
	// Window and Clip are nil in a program that cannot draw.
	Window launch.Window
	Clip   func(ctx context.Context, out io.Writer, r *replay.Replay, from, to, width int) error

	json bool // --json was given
}

// printJSON writes a result as one line.
func printJSON[Result any](env *Env, result Result) error {
	if err := json.NewEncoder(env.Stdout).Encode(result); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}

// open runs the window until it closes.
func (env *Env) open(ctx context.Context, request launch.Request) error {
	if env.Window == nil {
		return errors.New("this build has no window, so it can only play with --headless")
	}
	return env.Window(ctx, request)
}

// printResult prints a result as JSON or, for a person, as the text.
func printResult[Result any](env *Env, result Result, text string) error {
	if env.json {
		return printJSON(env, result)
	}
	return report.Print(env.Stdout, text)
}

// warn writes to standard error. The text may hold a file's name or a peer's words.
func (env *Env) warn(text string) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = report.Safe(line)
	}
	fmt.Fprintf(env.Stderr, "backstep: %s\n", strings.Join(lines, "\n"))
}
