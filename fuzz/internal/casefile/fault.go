package casefile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/text/jsonfile"
)

// Fault is one thing that happens to a link or a peer.
type Fault struct {
	Kind Kind
	// Peer is the slot that it happens to. A fault of a link affects the packets
	// from Peer to To, and with Both those that come back.
	Peer int
	To   int
	Both bool
	// It starts At and lasts For, in milliseconds. A For of 0 is for good.
	At     int
	For    int
	Amount int
}

// Kind is a kind of fault. It is stored by name.
type Kind uint8

// The kinds. Those up to Cut are faults of a link.
const (
	Latency Kind = iota
	Jitter
	Loss
	Burst
	Duplicate
	InOrder
	Outage
	Backlog
	Cut
	Drift
	Hitch
	Late
	Delay
	Leave
	Crash
	Watch
	Corrupt
	Join

	KindCount
)

// kinds gives each kind's name, the range of its Amount, and its description,
// in which # stands for the Amount.
var kinds = [KindCount]struct {
	name        string
	least, most int
	text        string
}{
	Latency:   {"latency", 0, 1000, "packets take # ms longer"},
	Jitter:    {"jitter", 0, 1000, "packets take up to # ms more or less"},
	Loss:      {"loss", 0, 100, "#% of packets are lost"},
	Burst:     {"burst", 1, 100, "packets are lost in runs of about #"},
	Duplicate: {"duplicate", 0, 100, "#% of packets come twice"},
	InOrder:   {"in-order", 0, 0, "no packet overtakes another"},
	Outage:    {"outage", 0, 0, "every packet is lost"},
	Backlog:   {"backlog", 0, 0, "packets are held, then all come at once"},
	Cut:       {"cut", 0, 0, "the link is lost, and the others must forward"},
	Drift:     {"drift", -100, 100, "the clock gains # ms a second"},
	Hitch:     {"hitch", 0, 0, "the game freezes"},
	Late:      {"late", 0, 0, "the game has not started yet"},
	Delay:     {"delay", 0, MaxDelay, "the input delay becomes #"},
	Leave:     {"leave", 0, 0, "leaves, and the others wait before they go on"},
	Crash:     {"crash", 0, 0, "crashes, then takes the seat back"},
	Watch:     {"spectator", 5, 100, "feeds a spectator who runs at #% speed"},
	Corrupt:   {"corrupt", 0, 0, "the state goes wrong, for the referee to repair"},
	Join:      {"join", 0, MaxPeers - 1, "is admitted, and drops in once the snapshot has come"},
}

func (k Kind) String() string { return kinds[k].name }

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kind's name.
func (k *Kind) UnmarshalText(text []byte) error {
	for *k = 0; *k < KindCount; *k++ {
		if strings.EqualFold(k.String(), string(text)) {
			return nil
		}
	}
	return fmt.Errorf("there is no kind of fault called %.40q", text)
}

// OfLink reports whether it is a fault of a link, and not of a peer.
func (k Kind) OfLink() bool { return k <= Cut }

// BearableLoss is the most loss, in percent, under which play must go on.
const BearableLoss = 25

// Stalls reports whether the fault is a fair reason for a match to stand still.
func (f Fault) Stalls() bool {
	switch f.Kind {
	case Burst, Outage, Backlog, Hitch, Late, Leave, Crash:
		return true
	}
	return f.Kind == Loss && f.Amount > BearableLoss
}

// Mild reports whether a link with only such faults is one to play well on.
func (f Fault) Mild() bool {
	switch f.Kind {
	case Latency:
		return f.Amount <= 60
	case Jitter:
		return f.Amount <= 20
	case Loss:
		return f.Amount <= 5
	}
	return f.Kind == Duplicate || f.Kind == InOrder
}

// Start is when it begins.
func (f Fault) Start() time.Duration { return time.Duration(f.At) * time.Millisecond }

// End is when it is over, unless it lasts for good.
func (f Fault) End() time.Duration { return time.Duration(f.At+f.For) * time.Millisecond }

// ActiveAt reports whether it has begun, and is not over.
func (f Fault) ActiveAt(now time.Duration) bool {
	return f.Start() <= now && (f.For == 0 || now < f.End())
}

// Affects reports whether it is a fault of this direction of a link.
func (f Fault) Affects(from, to int) bool {
	return f.Kind.OfLink() && (f.Peer == from && f.To == to || f.Both && f.Peer == to && f.To == from)
}

func (f Fault) validate(players []Peer, refereed bool) error {
	peers := len(players)
	shares := func(slot int) bool { return slot < peers && players[slot].With != nil }
	slot := f.Peer // the highest that it names
	switch {
	case refereed && f.Kind.OfLink():
		slot = min(f.Peer, f.To)
	case refereed && f.Kind == Watch:
		slot = 0
	case f.Kind.OfLink():
		slot = max(f.Peer, f.To)
	}
	switch {
	case refereed && f.Kind.OfLink() && max(f.Peer, f.To) != Referee:
		return errors.New("in a refereed case, one end of each link is the referee")
	case refereed && f.Kind == Watch && f.Peer != Referee:
		return errors.New("in a refereed case, a spectator's peer is the referee")
	case f.Kind == Corrupt && !refereed:
		return errors.New("only a referee can repair a corrupt state")
	case f.Kind == Cut && refereed:
		return errors.New("with a referee there is nobody to forward past a cut")
	case f.Kind.OfLink() && f.To == f.Peer:
		return errors.New("a link joins two different peers")
	case slot == Referee:
		return fmt.Errorf("this %s cannot happen to a referee here", f.Kind)
	case slot >= peers:
		return fmt.Errorf("there is no peer %d: the slots are 0 to %d", slot, peers-1)
	case f.Kind != Delay && shares(f.Peer), f.Kind.OfLink() && shares(f.To):
		return fmt.Errorf("this %s happens to a whole machine, which goes by its lowest slot", f.Kind)
	case f.Kind == Join && f.For == 0:
		return errors.New("a join needs a for_ms, which is how long its snapshot takes")
	case f.Stalls() && f.For == 0:
		return fmt.Errorf("this %s stops the match, so it needs a for_ms", f.Kind)
	}
	return cmp.Or(
		jsonfile.Within("at_ms", f.At, 0, maxMillis),
		jsonfile.Within("for_ms", f.For, 0, maxMillis),
		jsonfile.Within("amount", f.Amount, kinds[f.Kind].least, kinds[f.Kind].most),
	)
}

// Describe says when the fault happens, to whom, and what it is.
func (f Fault) Describe() (when, who, what string) {
	switch {
	case f.For > 0:
		when = fmt.Sprintf("%v to %v", f.Start(), f.End())
	case f.At > 0:
		when = fmt.Sprintf("from %v", f.Start())
	default:
		when = "throughout"
	}
	switch {
	case !f.Kind.OfLink():
		who = Name(f.Peer)
	case f.Both:
		who = Name(f.Peer) + " <-> " + Name(f.To)
	default:
		who = Name(f.Peer) + " -> " + Name(f.To)
	}
	return when, who, strings.Replace(kinds[f.Kind].text, "#", fmt.Sprint(f.Amount), 1)
}

// Name says who has a slot.
func Name(slot int) string {
	if slot == Referee {
		return "the referee"
	}
	return fmt.Sprintf("player %d", slot+1)
}
