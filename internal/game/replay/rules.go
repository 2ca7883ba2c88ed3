package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"weak"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
)

// The limits of a recording's ruleset. They hold the largest that a content
// folder can make, as a test in package content shows from that package's limits.
const (
	// MaxRulesBytes bounds its JSON.
	MaxRulesBytes = 16 << 20

	maxRulesValues = 1_000_000
	maxListValues  = 512 // in one list or object
	maxRulesDepth  = 32
)

// packedRules maps a weak pointer to each ruleset in use to its packer, since
// checking and packing one is nearly all the cost of starting a recording.
var packedRules sync.Map

// packer packs one ruleset, once.
type packer struct {
	once   sync.Once
	packed []byte
	err    error
}

// Prepare does the slow part of starting a recording by these rules, so that no
// match waits for it, or says why they cannot be recorded.
func Prepare(rules *sim.Rules) error {
	_, err := packRules(rules)
	return err
}

// packRules returns a ruleset as it is stored. The bytes are shared.
func packRules(rules *sim.Rules) ([]byte, error) {
	if rules == nil {
		return nil, errors.New("the header has no rules")
	}
	key := weak.Make(rules)
	entry, known := packedRules.LoadOrStore(key, new(packer))
	if !known {
		runtime.AddCleanup(rules, func(key weak.Pointer[sim.Rules]) { packedRules.Delete(key) }, key)
	}
	p := entry.(*packer)
	p.once.Do(func() { p.packed, p.err = packAnew(rules) })
	return p.packed, p.err
}

func packAnew(rules *sim.Rules) ([]byte, error) {
	if err := rules.Validate(); err != nil {
		return nil, fmt.Errorf("the ruleset: %w", err)
	}
	text, err := json.Marshal(rules)
	if err != nil {
		return nil, err
	}
	if err := CheckRulesSize(text); err != nil {
		return nil, err
	}
	packed := recording.Deflate(text)
	if len(packed) > recording.MaxPackedRules {
		return nil, fmt.Errorf("%w: a ruleset packs to at most %d MiB", recording.ErrTooLarge, recording.MaxPackedRules>>20)
	}
	return packed, nil
}

// CheckRulesSize bounds what decoding a ruleset's JSON can allocate. Bytes alone
// would not: "{}," becomes a struct a hundred times its size.
func CheckRulesSize(text []byte) error {
	if len(text) > MaxRulesBytes {
		return fmt.Errorf("%w: a ruleset is at most %d MiB of JSON", recording.ErrTooLarge, MaxRulesBytes>>20)
	}
	var commas [maxRulesDepth + 1]int // so far, in each list or object that is open
	total, depth, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			if depth == maxRulesDepth {
				return fmt.Errorf("%w: the ruleset is nested more than %d deep", recording.ErrDamaged, maxRulesDepth)
			}
			depth++
			commas[depth] = 0
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		case c == ',':
			total++
			commas[depth]++
			if total > maxRulesValues || commas[depth] >= maxListValues {
				return fmt.Errorf("%w: a ruleset has at most %d values, and %d in one list", recording.ErrTooLarge, maxRulesValues, maxListValues)
			}
		}
	}
	return nil
}

func unpackRules(packed []byte) (*sim.Rules, error) {
	text, err := recording.Inflate("the ruleset", packed, MaxRulesBytes)
	if err != nil {
		return nil, err
	}
	if err := CheckRulesSize(text); err != nil {
		return nil, err
	}
	rules := new(sim.Rules)
	strict := json.NewDecoder(bytes.NewReader(text))
	// A rule that this release does not know would be played wrongly, not ignored.
	strict.DisallowUnknownFields()
	if err := strict.Decode(rules); err != nil {
		if json.Unmarshal(text, new(sim.Rules)) == nil {
			return nil, fmt.Errorf("%w: its ruleset has a rule that this release lacks (%w)", recording.ErrNewer, err)
		}
		return nil, fmt.Errorf("%w: the ruleset: %w", recording.ErrDamaged, err)
	}
	if err := rules.Validate(); err != nil {
		return nil, fmt.Errorf("%w: the ruleset: %w", recording.ErrDamaged, err)
	}
	return rules, nil
}
