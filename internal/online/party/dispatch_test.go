package party

import (
	"testing"

	"github.com/backstep-game/backstep/internal/online/protocol"
)

// A kind with no route would be out of turn from everyone.
func TestEveryMessageHasARoute(t *testing.T) {
	for _, kind := range protocol.Kinds() {
		if r := handlers[kind]; r.from == 0 || r.to == 0 || r.when == 0 {
			t.Errorf("nobody may send %q", kind)
		}
	}
}
