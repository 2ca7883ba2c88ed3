package fight

import (
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestStandings(t *testing.T) {
	builtin := content.Builtin()
	final, err := sim.NewState(builtin, sim.ModeArena.Setup(builtin.StagesFor(sim.ModeArena)[0], sim.Player{Team: 1}, sim.Player{}, sim.Player{Team: 1}, sim.Player{}))
	if err != nil {
		t.Fatal(err)
	}
	// The last player led, but left.
	for slot, kos := range []uint8{1, 2, 3, 6} {
		final.Fighters[slot].Marks = kos
	}
	final.Winners = 0b0101
	if got := Standings(final); !slices.Equal(got, []int{2, 0, 3, 1}) || Score(final) != "4 - 6 - 2" {
		t.Errorf("the standings are %v, and the score %q", got, Score(final))
	}
}
