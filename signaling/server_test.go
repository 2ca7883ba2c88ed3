//go:build !js

package signaling

import (
	"errors"
	"strings"
	"testing"
)

func TestANegativeLimitIsRefused(t *testing.T) {
	if _, err := Listen(t.Context(), "127.0.0.1:0", Config{Limits: Limits{Relays: -1}}); err == nil || !strings.Contains(err.Error(), "negative") {
		t.Errorf("got %v", err)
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
