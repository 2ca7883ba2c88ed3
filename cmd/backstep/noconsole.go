package main

import (
	"regexp"
	"strings"
)

// fatalLine is how the command line's errors begin, and the Go runtime's.
var fatalLine = regexp.MustCompile(`(?m)^(backstep: |panic: |fatal error: |Exception 0x)`)

// fatalError picks the reason that the game stopped out of all that it wrote to
// standard error, short enough for a message box. It is empty if none was given.
func fatalError(stderr string) string {
	const maxLines = 24
	start := fatalLine.FindStringIndex(stderr)
	if start == nil {
		return ""
	}
	reason, expected := strings.CutPrefix(strings.TrimSpace(stderr[start[0]:]), "backstep: ")
	lines := strings.Split(reason, "\n")
	reason = strings.Join(lines[:min(len(lines), maxLines)], "\n")
	if !expected {
		return "The game crashed. Ctrl+C copies this report.\n\n" + reason
	}
	return reason
}
