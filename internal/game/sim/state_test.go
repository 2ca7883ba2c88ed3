package sim_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/game/sim"
)

func TestStateIsPlainFixedSizeData(t *testing.T) {
	sized := []reflect.Kind{reflect.Int8, reflect.Int16, reflect.Int32, reflect.Uint8, reflect.Uint16, reflect.Uint32}
	leaves("State", reflect.ValueOf(sim.State{}), func(path string, leaf reflect.Value) {
		if !slices.Contains(sized, leaf.Kind()) {
			t.Fatalf("%s is a %v", path, leaf.Kind())
		}
	})
	// A slice would be visited by its elements, of which the zero State has none.
	if !reflect.TypeFor[sim.State]().Comparable() {
		t.Error("State holds a slice or a map")
	}
}
