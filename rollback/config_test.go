package rollback

import (
	"strings"
	"testing"
)

func TestANilGameOrStateIsRefused(t *testing.T) {
	try := func(game RefereedGame[toy, uint16], state *toy) {
		_, session := NewSession(game, state, SessionConfig[toy, uint16]{Players: 2})
		_, spectator := NewSpectator(game, state, SpectatorConfig[toy, uint16]{Players: 2})
		_, referee := NewReferee(game, state, RefereeConfig[toy, uint16]{Players: 2})
		_, client := NewClient(game, state, ClientConfig[toy, uint16]{Players: 2})
		_, syncTest := NewSyncTest(game, state, SyncTestConfig{Players: 2})
		for i, err := range []error{session, spectator, referee, client, syncTest} {
			if err == nil || !strings.Contains(err.Error(), "nil") {
				t.Errorf("constructor %d: %v", i, err)
			}
		}
	}
	try(nil, &toy{})
	try(&sentGame{}, nil)
}
