package rollback_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

// heavyRules encode a world with bytes behind it that are zero at frame 0. From then
// on some stay the same, and the rest change on every frame.
type heavyRules struct {
	rules
	steady, changing int
}

func (r *heavyRules) Encode(dst []byte, w *world) []byte {
	dst = r.rules.Encode(dst, w)
	for i := range r.steady + r.changing {
		b := byte(min(w.Frame, 1))
		if i >= r.steady {
			b *= byte(w.Frame%255 + 1)
		}
		dst = append(dst, b)
	}
	return dst
}

func (r *heavyRules) Decode(w *world, data []byte) error {
	if err := r.rules.Decode(w, data); err != nil || !slices.Equal(r.Encode(nil, w), data) {
		return errors.New("not a world")
	}
	return nil
}

type player struct {
	*rollback.Client[world, pad]
	hands
	next     time.Duration
	resyncAt time.Duration
	sent     int // bytes, by the referee
}

// server is a refereed match in virtual time. Each client's node is its lowest slot.
type server struct {
	*rollback.Referee[world, pad]
	t       testing.TB
	net     *lossylink.Network
	rules   heavyRules
	slots   int
	clients map[int]*player
	match   map[int][]pad
	now     time.Duration
	// narrow, if set, is how many bytes a tick can reach each client.
	narrow int
}

const serverNode = 8

func newServer(t testing.TB, slots int, peers [][]int, link lossylink.Link, game heavyRules) *server {
	s := &server{t: t, net: lossylink.New(serverNode+1, 1), rules: game, slots: slots, clients: map[int]*player{}, match: map[int][]pad{}}
	s.net.ConnectAll(link)
	var err error
	s.Referee, err = rollback.NewReferee(&s.rules, &world{}, rollback.RefereeConfig[world, pad]{
		Players: slots, Peers: peers, DroppedInput: away,
		OnConfirm: func(f rollback.Confirmed[world, pad]) { s.match[f.Frame] = slices.Clone(f.Inputs) },
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, own := range peers {
		s.start(own, 0)
	}
	return s
}

func (s *server) start(slots []int, epoch uint16) *player {
	p := &player{hands: newHands(slots, uint64(epoch)), next: s.now}
	var err error
	p.Client, err = rollback.NewClient(&s.rules, &world{}, rollback.ClientConfig[world, pad]{
		Players: s.slots, Peers: [][]int{slots}, Local: slots[len(slots)-1], Epoch: epoch,
		OnResync: func(rollback.Resync[world]) { p.resyncAt = s.now },
	})
	if err != nil {
		s.t.Fatal(err)
	}
	s.clients[slots[0]] = p
	return p
}

func (s *server) admit(slots []int, epoch uint16) *player {
	if err := s.Admit(slots, epoch); err != nil {
		s.t.Fatal(err)
	}
	return s.start(slots, epoch)
}

func (s *server) run(length time.Duration) {
	for end := s.now + length; s.now < end; s.now += rollback.DefaultFrameTime {
		for from, data, ok := s.net.Receive(s.now, serverNode); ok; from, data, ok = s.net.Receive(s.now, serverNode) {
			if p := s.clients[from]; p != nil && errors.Is(s.Receive(s.now, p.slots[len(p.slots)-1], data), rollback.ErrInvalidPacket) {
				s.t.Fatalf("the referee refused slot %d's % x", from, data)
			}
		}
		tick := s.Poll
		if s.Ready() {
			tick = s.Tick
		}
		var sent [serverNode]int
		for _, packet := range tick(s.now) {
			if p := s.clients[packet.To]; p != nil {
				p.sent += len(packet.Data)
			}
			if sent[packet.To] += len(packet.Data); s.narrow == 0 || sent[packet.To] <= s.narrow {
				s.send(serverNode, packet.To, packet.Data)
			}
		}
		for node := range s.slots {
			for p := s.clients[node]; p != nil && p.next <= s.now; p.next += p.Interval() {
				s.tick(node, p)
			}
		}
	}
}

func (s *server) tick(node int, p *player) {
	for _, data, ok := s.net.Receive(s.now, node); ok; _, data, ok = s.net.Receive(s.now, node) {
		if errors.Is(p.Receive(s.now, data), rollback.ErrInvalidPacket) {
			s.t.Fatalf("slot %d refused % x", node, data)
		}
	}
	send, taken := p.TickAll(s.now, p.inputs)
	for _, packet := range send {
		s.send(node, serverNode, packet.Data)
	}
	p.move(taken)
}

func (s *server) send(from, to int, data []byte) {
	if len(data) > rollback.MaxPacketBytes {
		s.t.Fatalf("a packet of %d bytes", len(data))
	}
	s.net.Send(s.now, from, to, data)
}

// finish ends the match, on which every client must agree, with each of its players' latest inputs in it.
func (s *server) finish() {
	s.t.Helper()
	end := len(s.match)
	s.EndAt(end)
	s.run(3 * second)
	_, want := s.Checkpoint()
	for _, p := range s.clients {
		if p.Status() != rollback.StatusDone || *p.State() != *want || s.Status() != rollback.StatusDone {
			s.t.Fatalf("slots %v are %v at frame %d of %d", p.slots, p.Status(), p.Frame(), end)
		}
		for i, slot := range p.slots {
			if taken := p.taken[i]; !slices.Contains(taken[max(len(taken)-100, 0):], s.match[end][slot]) {
				s.t.Errorf("slot %d ended on %+v", slot, s.match[end][slot])
			}
		}
	}
}

func TestARefereeSeatsCouchesWithWideInputs(t *testing.T) {
	for _, peers := range [][][]int{{{0}}, {{0, 2}, {1, 3}}, {{0, 1, 2, 3, 4, 5, 6}, {7}}} {
		for _, link := range []string{"lan", "ocean"} {
			t.Run(fmt.Sprint(peers, link), func(t *testing.T) {
				s := newServer(t, len(slices.Concat(peers...)), peers, profile(link), heavyRules{})
				s.run(5 * second)
				s.finish()
				for _, p := range s.clients {
					if stats := p.Stats(); stats.StalledTicks > 0 || stats.Overruled > 15 || p.resyncAt != 0 {
						t.Errorf("slots %v: %+v", p.slots, stats)
					}
				}
			})
		}
	}
}

func TestEachPlayerOfAClientHasTheirOwnDelay(t *testing.T) {
	s := newServer(t, 3, [][]int{{0, 2}, {1}}, profile("lan"), heavyRules{})
	couch := s.clients[0]
	for _, delays := range [][]int{{0, 4}, {16, 1}, {2, 2}} {
		couch.SetDelays(delays)
		s.run(second)
		shown, last := couch.Frame(), [2]pad{couch.taken[0][len(couch.taken[0])-1], couch.taken[1][len(couch.taken[1])-1]}
		if couch.Guessed(2, shown) || !couch.Guessed(1, shown+20) || couch.Guessed(1, couch.ConfirmedFrame()) {
			t.Error("only another's input that is not settled is a guess")
		}
		s.run(second)
		for i, slot := range couch.slots {
			if got := firstFrameOf(s.match, slot, last[i:]) - shown; got != delays[i] {
				t.Errorf("slot %d's input took effect after %d frames, want %d", slot, got, delays[i])
			}
		}
	}
	s.finish()
}

func TestDroppingInUnderAReferee(t *testing.T) {
	for _, after := range []time.Duration{0, 2 * second, 12 * second} {
		s := newServer(t, 5, [][]int{{0}, {2, 3}}, profile("wifi"), heavyRules{})
		s.run(after)
		delete(s.clients, 2)
		s.Drop(3)
		s.admit([]int{4}, 1)
		delete(s.clients, 4) // It dies before it has caught up.
		couch, from := s.admit([]int{1, 3}, 2), len(s.match)
		if p := s.PeerStats(3); !p.Joining || p.Dropped || !s.PeerStats(2).Dropped {
			t.Errorf("the seat is %+v", p)
		}
		if after == 0 {
			s.Drop(4) // or the referee would never be ready
		}
		s.run(3 * second)
		s.Drop(4)
		s.finish()
		seated := false
		for f := from + 1; f <= len(s.match); f++ {
			inputs := s.match[f]
			if inputs[2] != away || inputs[4] != away || (inputs[1] == away) != (inputs[3] == away) || seated && inputs[1] == away {
				t.Fatalf("frame %d has %+v", f, inputs)
			}
			seated = inputs[1] != away
		}
		if (couch.resyncAt != 0) != (after > 10*second) || s.PeerStats(1).Joining || s.clients[0].Stats().StalledTicks > 0 {
			t.Errorf("after %v: a snapshot at %v, %+v, %+v", after, couch.resyncAt, s.PeerStats(1), s.clients[0].Stats())
		}
	}
}

func TestARefereeSaysWhyItCannotSeat(t *testing.T) {
	bots := []func(*world) pad{1: func(*world) pad { return pad{} }}
	_, both := rollback.NewReferee(&rules{}, &world{}, rollback.RefereeConfig[world, pad]{Players: 2, Peers: [][]int{{0, 1}}, Bots: bots})
	r, _ := rollback.NewReferee(&rules{}, &world{}, rollback.RefereeConfig[world, pad]{Players: 3, Peers: [][]int{{0}}, Bots: bots})
	errs := map[string]error{"both Peers and Bots": both, "slot 0 is taken": r.Admit([]int{0}, 1), "slot 1 is taken": r.Admit([]int{1, 2}, 1), "0 to 2": r.Admit([]int{3}, 1)}
	r.EndAt(0)
	errs["the match is ending"] = r.Admit([]int{2}, 1)
	for want, err := range errs {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARefereeSendsTheLargestStates(t *testing.T) {
	const worldBytes, mib = 16, 1 << 20
	for name, c := range map[string]struct {
		game   heavyRules
		link   string
		narrow int
		within time.Duration
	}{
		"128 kB":                 {heavyRules{changing: 128_000}, "continent", 0, 2 * second},
		"1 MiB":                  {heavyRules{changing: mib}, "wifi", 0, 3 * second},
		"the limit":              {heavyRules{changing: rollback.MaxStateBytes() - worldBytes}, "ocean", 0, 5 * second},
		"1 MiB over a 1 Mb link": {heavyRules{steady: mib, changing: 100_000}, "city", 2400, 13 * second},
	} {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, 2, [][]int{{0}}, profile(c.link), c.game)
			s.narrow = c.narrow
			s.run(10 * second)
			joiner, began := s.admit([]int{1}, 1), s.now
			s.run(c.within + 2*second)
			size := c.game.steady + c.game.changing
			t.Logf("%v, %d bytes", joiner.resyncAt-began, joiner.sent)
			if took := joiner.resyncAt - began; took < 0 || took > c.within || joiner.sent > 2*size+60_000 {
				t.Errorf("it took %v and %d bytes", took, joiner.sent)
			}
			s.finish()
		})
	}
}
