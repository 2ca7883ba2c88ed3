//go:build !js

package shell

import (
	"errors"
	"os/exec"
	"syscall"

	system "github.com/atotto/clipboard"
)

var errNoClipboard = errors.New("install xclip or xsel (sudo apt install xclip), and start the game again")

// noError reads "The operation completed successfully" on Windows.
const noError = syscall.Errno(0)

// SystemClipboard returns the real one.
func SystemClipboard() Clipboard {
	if system.Unsupported {
		return Clipboard{func() (string, error) { return "", errNoClipboard }, func(string) error { return errNoClipboard }}
	}
	read := func() (string, error) {
		text, err := system.ReadAll()
		// xclip says that it has no text by failing, and Windows by failing with no error.
		if _, failed := errors.AsType[*exec.ExitError](err); failed || errors.Is(err, noError) {
			return "", nil
		}
		return text, err
	}
	write := func(text string) error {
		err := system.WriteAll(text)
		if errors.Is(err, noError) {
			return errors.New("the system did not take the text")
		}
		return err
	}
	return Clipboard{read, write}
}
