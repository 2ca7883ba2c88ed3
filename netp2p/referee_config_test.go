//go:build !js

package netp2p_test

import (
	"errors"
	"testing"

	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

// A nil function would otherwise crash the server when the first host came.
func TestARefereeNeedsAServerAndAFunction(t *testing.T) {
	server, err := signaling.Listen(t.Context(), "127.0.0.1:0", signaling.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Close() }()
	for _, err := range []error{
		netp2p.Referee(server, netp2p.RefereeConfig{}, nil),
		netp2p.Referee(nil, netp2p.RefereeConfig{}, func(*netp2p.Room) {}),
	} {
		if !errors.Is(err, netp2p.ErrBadConfig) {
			t.Errorf("got %v", err)
		}
	}
}
