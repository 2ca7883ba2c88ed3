package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// This file turns a program's mistakes into errors. A call that has none to return does
// nothing, and stops the match with StatusMisused.

var errNotMade = errors.New("rollback: this is a zero value, which is of no use; make one with its New function")

// Err returns why the status is [StatusMisused], or nil.
func (s *Session[S, I]) Err() error { return s.line.misuse() }

// Err returns why the status is [StatusMisused], or nil.
func (c *Client[S, I]) Err() error { return c.line.misuse() }

// Err returns why the status is [StatusMisused], or nil.
func (r *Referee[S, I]) Err() error { return r.line.misuse() }

// Err returns why the status is [StatusMisused], or nil.
func (s *Spectator[S, I]) Err() error { return s.line.misuse() }

func (t *timeline[S, I]) misuse() error {
	if t.game == nil {
		return errNotMade
	}
	return t.misused
}

// unlessMisused returns the status to give a caller.
func (t *timeline[S, I]) unlessMisused(status Status) Status {
	if t.misuse() != nil {
		return StatusMisused
	}
	return status
}

// enter reports whether a call that steps or confirms may go on. If so, it must leave.
func (t *timeline[S, I]) enter() bool {
	if t.busy && t.misused == nil {
		t.misused = errors.New("rollback: Tick or Poll was called from within one, by Step or a callback such as OnConfirm")
	}
	if t.game == nil || t.misused != nil {
		return false
	}
	t.busy = true
	return true
}

func (t *timeline[S, I]) leave() { t.busy = false }

// oneEach reports whether a caller gave as many of something as there are local players.
func (t *timeline[S, I]) oneEach(what string, given, players int) bool {
	if given != players {
		t.miscounted(what, given, players)
	}
	return given == players
}

func (t *timeline[S, I]) miscounted(what string, given, players int) {
	t.misused = cmp.Or(t.misused, fmt.Errorf("rollback: %d %s for %d local players", given, what, players))
}

// noneTaken is what a tick that was refused says of its inputs.
func noneTaken(inputs int) []bool { return make([]bool, inputs) }

// spentEpochs is the epochs that each address has had, and whose packets may still be on their way.
type spentEpochs [maxPlayers][]uint16

// spend fails if an address has had an epoch before.
func (e *spentEpochs) spend(address int, epoch uint16) error {
	if slices.Contains(e[address], epoch) {
		return fmt.Errorf("it has had epoch %d before, and needs a new one", epoch)
	}
	e[address] = append(e[address], epoch)
	return nil
}

// beginWith notes the epoch of a match's start.
func (e *spentEpochs) beginWith(epoch uint16) {
	for address := range e {
		e[address] = append(make([]uint16, 0, 16), epoch)
	}
}
