package fuzzer

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/text/newer"
)

// A saved case must read in every later release. So no key, kind of fault, check
// or limit changes its meaning or goes, and one that is added comes with a new
// formatVersion, which is how an older release knows to refuse it by name.
const (
	formatVersion = 1
	maxFileBytes  = 8 << 20
	// Bytes alone would not bound memory: "{}," becomes a struct many times its size.
	maxFileCommas = 310_000
)

// file is a Case as it is stored. docs/fuzz-cases.md describes it.
type file[G any] struct {
	Version int `json:"fuzz_case"`
	Found   struct {
		Seed  uint64 `json:"seed"`
		Run   int    `json:"run"`
		Check Check  `json:"check"`
		Frame int    `json:"frame"`
	} `json:"found"`
	Frames   int           `json:"frames"`
	Depth    int           `json:"rollback_depth"`
	Refereed bool          `json:"refereed,omitzero"`
	Peers    []Peer        `json:"peers"`
	Faults   []storedFault `json:"faults"`
	LinkSeed uint32        `json:"link_seed"`
	Game     G             `json:"game"`
}

type storedFault struct {
	Kind   *Kind `json:"kind"`
	Peer   *node `json:"peer"`
	To     *node `json:"to,omitzero"`
	Both   bool  `json:"both,omitzero"`
	At     int   `json:"at_ms,omitzero"`
	For    int   `json:"for_ms,omitzero"`
	Amount int   `json:"amount,omitzero"`
}

// node is a slot, or Referee. That is stored by name, so that its number stays
// free for a fifth player.
type node int

const refereeName = `"referee"`

func (n node) MarshalJSON() ([]byte, error) {
	if n == Referee {
		return []byte(refereeName), nil
	}
	return json.Marshal(int(n))
}

func (n *node) UnmarshalJSON(text []byte) error {
	if strings.EqualFold(string(text), refereeName) {
		*n = Referee
		return nil
	}
	slot, err := strconv.Atoi(string(text))
	if err != nil || slot < 0 || slot >= MaxPeers {
		return fmt.Errorf("a fault's peer and to are 0 to %d or %s, not %.40q", MaxPeers-1, refereeName, text)
	}
	*n = node(slot)
	return nil
}

// Encode returns the case as JSON, with a line for each peer and each fault.
func (c *Case[G]) Encode() ([]byte, error) {
	f := file[G]{
		Version: formatVersion, Frames: c.Frames, Depth: c.Depth, Refereed: c.Refereed,
		Peers: c.Peers, Faults: []storedFault{}, LinkSeed: c.LinkSeed, Game: c.Setup,
	}
	f.Found.Seed, f.Found.Run, f.Found.Check, f.Found.Frame = c.Seed, c.Run, c.Found.Check, c.Found.Frame
	for _, fault := range c.Faults {
		stored := storedFault{Kind: &fault.Kind, Peer: new(node(fault.Peer)), At: fault.At, For: fault.For, Amount: fault.Amount}
		if fault.Kind.ofLink() {
			stored.To, stored.Both = new(node(fault.To)), fault.Both
		}
		f.Faults = append(f.Faults, stored)
	}
	compact, err := json.Marshal(f)
	if err != nil {
		return nil, fmt.Errorf("encoding a fuzz case: %w", err)
	}
	// The game comes last, so the first of each of these is ours.
	ours, game, _ := strings.Cut(string(compact), `,"game":`)
	ours = strings.NewReplacer(
		`,"found":`, ",\n \"found\":", `,"frames":`, ",\n \"frames\":", `,"link_seed":`, ",\n \"link_seed\":",
		`,"peers":`, ",\n \"peers\":", `,"faults":`, ",\n \"faults\":",
		`{"delay":`, "\n  {\"delay\":", `{"kind":`, "\n  {\"kind\":",
	).Replace(ours)
	return []byte(ours + ",\n \"game\":" + game + "\n"), nil
}

// Decode reads what Encode wrote. It leaves the set-up for Target.Open to check.
func Decode[G any](in io.Reader) (*Case[G], error) {
	data, err := io.ReadAll(io.LimitReader(in, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := screen[G](data); err != nil {
		return nil, err
	}
	c, err := parse[G](data)
	if err != nil {
		return nil, fmt.Errorf("a damaged fuzz case: %w", err)
	}
	return c, nil
}

// Versioned is a set-up with a version of its own. Its method is called on the
// zero value, with the JSON of a set-up that may not decode.
type Versioned interface {
	CheckVersion(setup []byte) error
}

var opening = regexp.MustCompile(`^\s*\{\s*"fuzz_case"\s*:\s*(\d{1,9})\b`)

// screen refuses what is too new, too large or not a case. Too new comes first,
// since a later release may have other limits and keys.
func screen[G any](data []byte) error {
	if found := opening.FindSubmatch(data[:min(len(data), 256)]); found != nil {
		version, _ := strconv.Atoi(string(found[1]))
		if err := newer.Check("format", version, formatVersion); err != nil {
			return err
		}
	}
	if len(data) > maxFileBytes || bytes.Count(data, []byte{','}) > maxFileCommas {
		return fmt.Errorf("too large: a fuzz case is at most %d MiB, with %d commas", maxFileBytes>>20, maxFileCommas)
	}
	var outline struct {
		Version json.RawMessage `json:"fuzz_case"`
		Game    json.RawMessage
		Peers   []struct{}
	}
	err := json.Unmarshal(data, &outline)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not a fuzz case, or a damaged one: line %d: %w", lineAt(data, syntax.Offset), err)
	}
	// A value of the wrong type leaves the others read, and parse names it.
	if outline.Version == nil {
		return errors.New(`not a fuzz case: it has no "fuzz_case" version`)
	}
	version, err := strconv.Atoi(string(outline.Version))
	if err != nil || version < 1 {
		return errors.New(`a damaged fuzz case: its "fuzz_case" version must be a whole number from 1 up, with no quotes or decimal point`)
	}
	if err := newer.Check("format", version, formatVersion); err != nil {
		return err
	}
	if setup, ok := any(*new(G)).(Versioned); ok {
		if err := setup.CheckVersion(outline.Game); err != nil {
			return err
		}
	}
	// A short run stands for many inputs, so count the peers before reading any.
	if len(outline.Peers) > MaxPeers {
		return fmt.Errorf("too large: a fuzz case has at most %d peers", MaxPeers)
	}
	return nil
}

func parse[G any](data []byte) (*Case[G], error) {
	var f file[G]
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&f); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("line %d: %.80q must be %s", lineAt(data, wrong.Offset), wrong.Field, kindOf(wrong.Type))
		}
		return nil, err
	}
	c := &Case[G]{
		Seed: f.Found.Seed, Run: f.Found.Run, Found: Verdict{f.Found.Check, f.Found.Frame},
		Frames: f.Frames, Depth: f.Depth, Refereed: f.Refereed, Peers: f.Peers, LinkSeed: f.LinkSeed, Setup: f.Game,
	}
	for i, stored := range f.Faults {
		switch {
		case stored.Kind == nil || stored.Peer == nil:
			return nil, fmt.Errorf("faults[%d]: it needs a kind and a peer", i)
		case stored.Kind.ofLink() && stored.To == nil:
			return nil, fmt.Errorf("faults[%d]: %v is a fault of a link, so it needs a to", i, stored.Kind)
		case !stored.Kind.ofLink() && (stored.To != nil || stored.Both):
			return nil, fmt.Errorf("faults[%d]: %v is a fault of one peer, so it has no to or both", i, stored.Kind)
		}
		fault := Fault{Kind: *stored.Kind, Peer: int(*stored.Peer), Both: stored.Both, At: stored.At, For: stored.For, Amount: stored.Amount}
		if stored.To != nil {
			fault.To = int(*stored.To)
		}
		c.Faults = append(c.Faults, fault)
	}
	return c, c.validate()
}

func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte{'\n'})
}

// kindOf says what JSON a type is read from, for someone who has only the file.
func kindOf(t reflect.Type) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String, reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "text in quotes"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanUint():
		return fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-t.Bits()))
	case zero.CanInt() && t.Kind() != reflect.Int:
		most := int64(math.MaxInt64) >> (64 - t.Bits())
		return fmt.Sprintf("a whole number from %d to %d", -most-1, most)
	case zero.CanInt():
		return "a whole number"
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return "a list in [ ]"
	}
	return "an object in { }"
}
