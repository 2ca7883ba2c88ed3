package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/play/match"
)

// The exit statuses. An error that names none is bad input.
const (
	statusFine        = 0
	statusDifferent   = 1 // a desync, a failed verify, a diff or a fuzz failure
	statusBadInput    = 2
	statusNetwork     = 3   // the network or the peer failed us, or refused
	statusInterrupted = 130 // what a shell reports for Ctrl-C
)

// exitStatus, returned from a command, is the exit status and prints nothing:
// the command has already said what it found.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// fail reports a command's error and returns its exit status.
func (env *Env) fail(err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, context.Canceled) {
		return statusInterrupted
	}
	env.warn(err.Error())
	if _, ok := errors.AsType[*match.Desync](err); ok {
		return statusDifferent
	}
	if why, ok := errors.AsType[*failure.Failure](err); ok && why.Cause != failure.BadInput {
		if advice := why.Advice(); advice != "" {
			fmt.Fprintln(env.Stderr, advice)
		}
		return statusNetwork
	}
	return statusBadInput
}
