package online

import (
	"testing"

	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
)

func TestSTUNIsAskedOnlyByThoseWhoOptIn(t *testing.T) {
	g := &Screens{Options: func() netplay.Options { return netplay.Options{} }, Select: &selection.Screens{Picks: sim.Duel(0, 1)}, STUNServer: "stun.invalid:3478"}
	if servers := g.codeOptions().ICEServers; len(servers) != 0 {
		t.Errorf("without opting in, the game would ask %v", servers)
	}
}
