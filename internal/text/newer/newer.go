// Package newer refuses a stored file that only a later release can read, in
// the same words for every format. It reads no file itself.
package newer

import (
	"errors"
	"fmt"
)

// Err is the cause of every such refusal.
var Err = errors.New("made by a newer release of Backstep")

// Check fails if a file's version of something, such as its "format", is past the newest known.
func Check(what string, version, newest int) error {
	if version > newest {
		return fmt.Errorf("%w: its %s version is %d, and this release reads up to %d", Err, what, version, newest)
	}
	return nil
}
