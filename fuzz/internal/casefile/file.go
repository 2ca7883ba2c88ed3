package casefile

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/text/jsonfile"
)

// A saved case must read in every later release. So no key, kind of fault, check
// or limit changes its meaning or goes, and one that is added comes with a new
// version, which is how an older release knows to refuse it by name.
var format = jsonfile.Format{Name: "fuzz case", VersionKey: "fuzz_case", Version: 2, MaxBytes: 24 << 20, MaxCommas: 1_010_000}

// file is a Case as it is stored. docs/fuzz-cases.md describes it.
type file[G any] struct {
	Version int `json:"fuzz_case"`
	Found   struct {
		Seed   uint64 `json:"seed"`
		Run    int    `json:"run"`
		Check  string `json:"check"`
		Frame  int    `json:"frame"`
		Failed int    `json:"failed,omitzero"`
		Tries  int    `json:"tries,omitzero"`
	} `json:"found"`
	Frames   int           `json:"frames"`
	Depth    int           `json:"rollback_depth"`
	Refereed bool          `json:"refereed,omitzero"`
	Padding  int           `json:"state_padding,omitzero"`
	Peers    []Peer        `json:"peers"`
	Faults   []storedFault `json:"faults"`
	LinkSeed uint32        `json:"link_seed"`
	Origin   Origin        `json:"origin,omitzero"`
	LeadIn   *LeadIn       `json:"lead_in,omitzero"`
	Sums     *Sums         `json:"checksums,omitzero"`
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
// free for another player.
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

// version returns the first that has all that the case uses.
func (c *Case[G]) version() int {
	newer := func(p Peer) bool { return p.Lockstep || p.Ease || p.With != nil || len(p.MoreInputs) > 0 }
	if c.Sums != nil || c.LeadIn != nil || c.Origin != (Origin{}) || c.Found.Tries > 0 {
		return 2
	}
	if len(c.Peers) == 1 || len(c.Peers) > FirstMaxPeers || c.Padding > 0 || c.DropsIn() || slices.ContainsFunc(c.Peers, newer) {
		return 2
	}
	return 1
}

// Encode returns the case as JSON, with a line for each peer and each fault.
func (c *Case[G]) Encode() ([]byte, error) {
	f := file[G]{
		Version: c.version(), Frames: c.Frames, Depth: c.Depth, Refereed: c.Refereed, Padding: c.Padding,
		Peers: c.Peers, Faults: []storedFault{}, LinkSeed: c.LinkSeed, Game: c.Setup,
		Origin: c.Origin, LeadIn: c.LeadIn.Whole(), Sums: c.Sums,
	}
	f.Found.Seed, f.Found.Run, f.Found.Check, f.Found.Frame = c.Seed, c.Run, c.Found.Check, c.Found.Frame
	f.Found.Failed, f.Found.Tries = c.Found.Failed, c.Found.Tries
	for _, fault := range c.Faults {
		stored := storedFault{Kind: &fault.Kind, Peer: new(node(fault.Peer)), At: fault.At, For: fault.For, Amount: fault.Amount}
		if fault.Kind.OfLink() {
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
		`,"origin":`, ",\n \"origin\":", `,"lead_in":`, ",\n \"lead_in\":", `,"checksums":`, ",\n \"checksums\":",
		`{"delay":`, "\n  {\"delay\":", `{"kind":`, "\n  {\"kind\":",
	).Replace(ours)
	return []byte(ours + ",\n \"game\":" + game + "\n"), nil
}

// Decode reads what Encode wrote. It leaves the set-up for the game to check, but
// if G has a method CheckVersion, that is first shown the set-up's JSON.
func Decode[G any](in io.Reader) (*Case[G], error) {
	data, err := format.Read(in)
	if err != nil {
		return nil, err
	}
	type slots []struct {
		More []struct{} `json:"more_inputs"`
	}
	var outline struct {
		Game   json.RawMessage
		Peers  slots
		LeadIn struct{ Slots slots } `json:"lead_in"`
	}
	_ = json.Unmarshal(data, &outline) // A value of the wrong type leaves the other read, and parse names it.
	if setup, ok := any(*new(G)).(interface{ CheckVersion(setup []byte) error }); ok {
		if err := setup.CheckVersion(outline.Game); err != nil {
			return nil, err
		}
	}
	// A short run stands for many inputs, so count the peers before reading any.
	if max(len(outline.Peers), len(outline.LeadIn.Slots)) > MaxPeers {
		return nil, fmt.Errorf("too large: a fuzz case has at most %d peers", MaxPeers)
	}
	for _, p := range slices.Concat(outline.Peers, outline.LeadIn.Slots) {
		if len(p.More) >= MaxWords {
			return nil, fmt.Errorf("too large: a peer has at most %d more_inputs", MaxWords-1)
		}
	}
	c, err := parse[G](data)
	if err != nil {
		return nil, fmt.Errorf("a damaged fuzz case: %w", err)
	}
	return c, nil
}

func parse[G any](data []byte) (*Case[G], error) {
	var f file[G]
	if err := jsonfile.Decode(data, &f); err != nil {
		return nil, err
	}
	c := &Case[G]{
		Seed: f.Found.Seed, Run: f.Found.Run, Found: Verdict{f.Found.Check, f.Found.Frame, f.Found.Failed, f.Found.Tries},
		Origin: f.Origin, LeadIn: f.LeadIn, Sums: f.Sums,
		Frames: f.Frames, Depth: f.Depth, Refereed: f.Refereed, Padding: f.Padding, Peers: f.Peers, LinkSeed: f.LinkSeed, Setup: f.Game,
	}
	for i, stored := range f.Faults {
		switch {
		case stored.Kind == nil || stored.Peer == nil:
			return nil, fmt.Errorf("faults[%d]: it needs a kind and a peer", i)
		case stored.Kind.OfLink() && stored.To == nil:
			return nil, fmt.Errorf("faults[%d]: %v is a fault of a link, so it needs a to", i, stored.Kind)
		case !stored.Kind.OfLink() && (stored.To != nil || stored.Both):
			return nil, fmt.Errorf("faults[%d]: %v is a fault of one peer, so it has no to or both", i, stored.Kind)
		}
		fault := Fault{Kind: *stored.Kind, Peer: int(*stored.Peer), Both: stored.Both, At: stored.At, For: stored.For, Amount: stored.Amount}
		if stored.To != nil {
			fault.To = int(*stored.To)
		}
		c.Faults = append(c.Faults, fault)
	}
	return c, c.Validate()
}
