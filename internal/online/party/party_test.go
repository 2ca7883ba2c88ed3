package party_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/recording/history"
	"github.com/backstep-game/backstep/rollback"
)

// These tests have no network, no clock and no Backstep. Package netplay has those that do.

// adding is a game in which each player adds their pick to a total on every frame, up to 1,000.
type adding struct {
	picks []uint16
	ours  []int
	live  party.Live[uint64]
	ended *party.Outcome
}

func (*adding) Differences(json.RawMessage) string     { return "" }
func (*adding) CheckFormat(json.RawMessage, int) error { return nil }
func (*adding) CheckPick(uint16) error                 { return nil }

func (*adding) Setup(_ json.RawMessage, picks []uint16, _ uint32) json.RawMessage {
	setup, _ := json.Marshal(picks)
	return setup
}

func (a *adding) NewMatch(start *protocol.Start, _ party.Role, ours []int) (party.Match[uint64, uint8], party.Opening[uint64, uint8], error) {
	a.ours, a.ended = ours, nil
	return a, party.Opening[uint64, uint8]{State: new(uint64)}, json.Unmarshal(start.Setup, &a.picks)
}

func (*adding) Step(total *uint64, inputs []uint8, _ int, _ rollback.Pass) {
	for _, input := range inputs {
		*total += uint64(input)
	}
}

func (*adding) Decode(total *uint64, data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, total)
	return err
}

func (*adding) Encode(dst []byte, total *uint64) []byte {
	return binary.LittleEndian.AppendUint64(dst, *total)
}
func (*adding) Copy(dst, src *uint64)         { *dst = *src }
func (*adding) Checksum(total *uint64) uint64 { return *total }

func (a *adding) Begin(live party.Live[uint64], _ *uint64)            { a.live = live }
func (a *adding) Input(local int, _ *uint64, _ bool) uint8            { return uint8(a.picks[a.ours[local]]) }
func (a *adding) Drive(live party.Live[uint64])                       { a.live = live }
func (*adding) Confirm(frame rollback.Confirmed[uint64, uint8]) bool  { return *frame.State >= 1000 }
func (*adding) Resting(*uint64) bool                                  { return false }
func (*adding) Skip(rollback.Resync[uint64])                          {}
func (a *adding) End(outcome party.Outcome)                           { a.ended = &outcome }
func (*adding) Past() []byte                                          { return nil }
func (*adding) Trace(rollback.Trace)                                  {}
func (*adding) EndPart(*history.History[uint64, uint8], []int) []byte { return nil }

func (*adding) Replay([]byte, func(rollback.Confirmed[uint64, uint8])) error {
	return errors.ErrUnsupported
}

// room delivers each party's outputs a frame later. A link's id is the place at its far end.
type room struct {
	*testing.T
	now        time.Time
	hub, seats int
	members    []*member
}

type member struct {
	*party.Party
	game   adding
	place  int
	events []party.Event
}

func (r *room) enter(place int, pick protocol.Picks, linkedTo ...*member) *member {
	m := &member{place: place}
	m.Party = party.New(&m.game, party.Config{Format: json.RawMessage(`{}`), Picks: pick, Random: rand.New(rand.NewPCG(1, uint64(place)))})
	spectator := func(place int) bool { return place >= r.seats && place != r.hub }
	m.Enter(r.now, party.Room{Identity: protocol.Identity(100 + place), Place: place, Hub: r.hub, Machines: r.seats, Spectate: spectator(place)})
	for _, other := range linkedTo {
		m.events = append(m.events, party.Event{Kind: party.LinkUp, Link: party.LinkID(other.place), Place: other.place})
		other.events = append(other.events, party.Event{Kind: party.LinkUp, Link: party.LinkID(place), Place: place, Spectator: spectator(place)})
	}
	r.members = append(r.members, m)
	return m
}

func (r *room) run(d time.Duration) {
	kinds := map[party.OutputKind]party.EventKind{party.SendMessage: party.Message, party.SendPacket: party.Packet, party.HangUp: party.LinkDown}
	for range d / rollback.DefaultFrameTime {
		r.now = r.now.Add(rollback.DefaultFrameTime)
		for _, m := range r.members {
			m.Update(r.now, m.events)
			m.events = nil
			m.Tick()
			for _, output := range m.Outputs() {
				kind, forLink := kinds[output.Kind]
				at := slices.IndexFunc(r.members, func(to *member) bool { return to.place == int(output.Link) })
				if forLink && at >= 0 {
					event := party.Event{Kind: kind, Link: party.LinkID(m.place), Data: slices.Clone(output.Data), Err: neterror.ErrLeft}
					r.members[at].events = append(r.members[at].events, event)
				}
			}
		}
	}
}

func (r *room) want(phase party.Phase, members ...*member) {
	r.Helper()
	for _, m := range members {
		if m.Phase() != phase {
			r.Fatalf("place %d is %v (%v), want %v", m.place, m.Phase(), m.Failure(), phase)
		}
	}
}

func TestAnotherGamePlaysWithOrWithoutAReferee(t *testing.T) {
	for _, hub := range []int{0, 36} {
		r := &room{T: t, hub: hub, seats: 2}
		var host *member
		first := r.enter(hub, 3)
		if host = first; hub != 0 {
			host = r.enter(0, 3, first)
		}
		guest, spectator := r.enter(1, 7, first), r.enter(4, 0, first)
		r.run(time.Second)
		r.want(party.Selecting, host, guest)
		host.SetReady(true)
		guest.SetReady(true)
		r.run(5 * time.Second)
		r.want(party.Finished, host, guest, spectator)
		for _, m := range r.members {
			if _, total := m.game.live.Checkpoint(); *total != 1000 || *m.game.ended != (party.Outcome{}) || len(m.Members()) != 3 {
				t.Errorf("place %d ended on %d with %+v, among %+v", m.place, *total, m.game.ended, m.Members())
			}
		}
	}
}

func TestTheLaterOfTwoGuestsWhoCannotLinkIsTurnedAway(t *testing.T) {
	r := &room{T: t, seats: 3}
	host := r.enter(0, 1)
	earlier := r.enter(2, 1, host)
	r.run(time.Second)
	later := r.enter(1, 1, host)
	r.run(15 * time.Second)
	r.want(party.Greeting, host, earlier, later)
	earlier.events = append(earlier.events, party.Event{Kind: party.RoomError, Err: neterror.ErrNoRoute})
	r.run(time.Minute)
	r.want(party.Waiting, host, earlier)
	for _, why := range []*failure.Failure{later.Failure(), host.News(), earlier.News()} {
		if why == nil || why.Cause != failure.NoRoute {
			t.Errorf("got %v", why)
		}
	}
}

func TestARefereeClosesARoomThatIsIdleAndSaysWhy(t *testing.T) {
	r := &room{T: t, hub: 36, seats: 2}
	host := r.enter(0, 1, r.enter(36, 0))
	r.run(14 * time.Minute)
	r.want(party.Waiting, host)
	r.run(2 * time.Minute)
	if why := host.Failure(); why == nil || why.Cause != failure.RoomIdle {
		t.Errorf("got %v", why)
	}
}

func (*adding) Winners() protocol.SeatSet { return 0 }
