//go:build !js

package shell

import (
	"errors"
	"os/exec"

	system "github.com/atotto/clipboard"
)

var errNoClipboard = errors.New("install xclip or xsel (sudo apt install xclip), and start the game again")

// SystemClipboard returns the real one.
func SystemClipboard() Clipboard {
	if system.Unsupported {
		return Clipboard{func() (string, error) { return "", errNoClipboard }, func(string) error { return errNoClipboard }}
	}
	read := func() (string, error) {
		text, err := system.ReadAll()
		if _, failed := errors.AsType[*exec.ExitError](err); failed {
			return "", nil // which is how xclip says that it has no text
		}
		return text, err
	}
	return Clipboard{read, system.WriteAll}
}
