//go:build !js

package signaling

import (
	"errors"
	"strings"
	"testing"
)

func TestABadConfigIsRefused(t *testing.T) {
	for want, config := range map[string]Config{
		"negative":             {Limits: Limits{Relays: -1}},
		`origin "games[.test"`: {Origins: []string{"*.example.org", "games[.test"}},
	} {
		if _, err := Listen(t.Context(), "127.0.0.1:0", config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAServerCanBeClosedTwice(t *testing.T) {
	server, err := Listen(t.Context(), "127.0.0.1:0", Config{})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(server.Shutdown(t.Context()), server.Close(), server.Close()); err != nil {
		t.Error(err)
	}
}
