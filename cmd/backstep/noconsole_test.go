package main

import (
	"strings"
	"testing"
)

func TestAMessageBoxGetsOnlyTheReason(t *testing.T) {
	const crashed = "The game crashed. Ctrl+C copies this report.\n\n"
	for stderr, want := range map[string]string{
		"Joined a room named panic: none\n":                        "",
		"Connecting\nbackstep: nobody answers\nAsk your friend.\n": "nobody answers\nAsk your friend.",
		"Connected\npanic: no\n" + strings.Repeat("stack\n", 99):   crashed + "panic: no" + strings.Repeat("\nstack", 23),
		"fatal error: out of memory\n":                             crashed + "fatal error: out of memory",
	} {
		if got := fatalError(stderr); got != want {
			t.Errorf("%q is shown as %q, want %q", stderr, got, want)
		}
	}
}
