package netbench

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/backstep-game/backstep/internal/game/sim"
)

const maxHandsBytes = 4 << 20

// Recorded is what people pressed: for each match and each of its two players, a list
// of an input and the frames for which it was held.
type Recorded [][2][][2]uint16

// ReadHands reads a Recorded as JSON.
func ReadHands(in io.Reader) (Recorded, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), maxHandsBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxHandsBytes {
		return nil, fmt.Errorf("a file of inputs is at most %d MiB", maxHandsBytes>>20)
	}
	var recorded Recorded
	if json.Unmarshal(data, &recorded) != nil || len(recorded) == 0 {
		return nil, errors.New("not a JSON list of matches, each with two players' lists of [input, frames held]")
	}
	for i, match := range recorded {
		if len(match[0]) == 0 || len(match[1]) == 0 {
			return nil, fmt.Errorf("match %d lacks a player's inputs", i+1)
		}
	}
	return recorded, nil
}

// newHand plays one player's inputs round and round.
func (r Recorded) newHand(seed, slot int) func(*sim.State) sim.Input {
	presses, at, held := r[seed%len(r)][slot], 0, 0
	return func(*sim.State) sim.Input {
		if held++; held > int(presses[at][1]) {
			at, held = (at+1)%len(presses), 1
		}
		return sim.Input(presses[at][0]).Clean() &^ sim.Gone
	}
}
