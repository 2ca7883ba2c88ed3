package content

import "testing"

func TestBuiltinCast(t *testing.T) {
	rules := Builtin()
	for _, c := range rules.Characters {
		if len(c.Moves) < 16 {
			t.Errorf("%s has %d moves, want at least 16", c.ID, len(c.Moves))
		}
	}
}
