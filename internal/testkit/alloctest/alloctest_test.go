package alloctest

import "testing"

var kept []byte

func TestCount(t *testing.T) {
	runs := 0
	for name, c := range map[string]struct {
		f    func()
		want int
	}{
		"nothing":  {func() {}, 0},
		"one byte": {func() { kept = make([]byte, 1) }, 1},
		"three": {func() {
			for range 3 {
				kept = make([]byte, 100)
			}
		}, 3},
		"only while warming up": {func() {
			if runs++; runs == 1 {
				kept = make([]byte, 100)
			}
		}, 0},
	} {
		if got := Count(c.f); got != c.want {
			t.Errorf("%s: counted %d, want %d", name, got, c.want)
		}
	}
}
