package casefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Track is one word of a player's input for each frame from 1. It is stored as runs
// of hex, such as "0*12 18 8*3".
type Track []uint64

func (t Track) at(frame int) uint64 {
	if frame > len(t) {
		return 0
	}
	return t[frame-1]
}

func (t Track) without(from, to int) Track {
	return slices.Delete(t, min(from, len(t)), min(to, len(t)))
}

// MarshalText writes the runs.
func (t Track) MarshalText() (text []byte, _ error) {
	for from, to := range t.Runs {
		if from > 0 {
			text = append(text, ' ')
		}
		text = strconv.AppendUint(text, t[from], 16)
		if to-from > 1 {
			text = fmt.Appendf(text, "*%d", to-from)
		}
	}
	return text, nil
}

// UnmarshalText reads the runs.
func (t *Track) UnmarshalText(text []byte) error {
	*t = nil
	for run := range strings.FieldsSeq(string(text)) {
		digits, times, repeated := strings.Cut(run, "*")
		if !repeated {
			times = "1"
		}
		input, errInput := strconv.ParseUint(digits, 16, 64)
		count, errCount := strconv.ParseUint(times, 10, 64)
		if errInput != nil || errCount != nil {
			return fmt.Errorf("%.40q is not a run of inputs, such as 1a*3", run)
		}
		if count > uint64(MaxFrames-len(*t)) {
			return fmt.Errorf("a player has inputs for more than %d frames", MaxFrames)
		}
		*t = append(*t, slices.Repeat(Track{input}, int(count))...)
	}
	return nil
}

// Runs yields the bounds of each stretch of one input.
func (t Track) Runs(yield func(from, to int) bool) {
	for from, to := 0, 0; from < len(t); from = to {
		for to < len(t) && t[to] == t[from] {
			to++
		}
		if !yield(from, to) {
			return
		}
	}
}
