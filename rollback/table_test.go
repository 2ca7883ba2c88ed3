package rollback_test

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

const (
	ms     = time.Millisecond
	second = time.Second
)

// pad is a twin-stick input, with padding after Away and after Fire.
type pad struct {
	Away   bool
	Move   [2]int16
	Aim    struct{ X, Y int16 }
	Fire   bool
	Serial uint32 // counts a player's inputs, so that each can be told from the rest
	Extra  [18]byte
}

var away = pad{Away: true}

// world remembers every input that it was ever stepped on.
type world struct {
	Frame int64
	Mix   uint64
}

type rules struct {
	steps, copies int
	onStep        func(inputs []pad, frame int, pass rollback.Pass)
}

func (r *rules) Step(w *world, inputs []pad, frame int, pass rollback.Pass) {
	r.steps++
	w.Frame++
	for _, in := range inputs {
		w.Mix = w.Mix*1099511628211 + uint64(in.Serial)<<32 + uint64(in.Move[1]) + uint64(in.Aim.X)<<8 + uint64(in.Extra[17])
		if in.Away {
			w.Mix++
		}
	}
	if r.onStep != nil {
		r.onStep(inputs, frame, pass)
	}
}
func (r *rules) Copy(dst, src *world)   { *dst = *src; r.copies++ }
func (*rules) Checksum(w *world) uint64 { return w.Mix ^ uint64(w.Frame)<<40 }
func (*rules) Encode(dst []byte, w *world) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, w)
	return dst
}

func (*rules) Decode(w *world, data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, w)
	return err
}

type config = rollback.SessionConfig[world, pad]

// hands are the players at one machine.
type hands struct {
	slots  []int
	random *rand.Rand
	inputs []pad
	taken  [][]pad // by local player
}

func newHands(slots []int, seed uint64) hands {
	h := hands{slots: slots, random: rand.New(rand.NewPCG(seed, uint64(slots[0]))), inputs: make([]pad, len(slots)), taken: make([][]pad, len(slots))}
	for i := range h.inputs {
		h.inputs[i].Serial = h.random.Uint32()>>1 + 1
	}
	return h
}

func (h *hands) move(taken []bool) {
	for i, was := range taken {
		if in := &h.inputs[i]; was {
			h.taken[i] = append(h.taken[i], *in)
			in.Serial++
			in.Move[1], in.Aim.X, in.Fire = int16(h.random.Uint32()), -int16(h.random.IntN(3)), h.random.IntN(2) == 0
			in.Extra[h.random.IntN(len(in.Extra))]++
		}
	}
}

// machine drives one session.
type machine struct {
	*rollback.Session[world, pad]
	hands
	rules  rules
	config config
	node   int
	next   time.Duration
	off    bool
	inputs map[int][]pad // by confirmed frame
}

// table is a match among machines in virtual time, through the exported API alone.
type table struct {
	t        testing.TB
	net      *lossylink.Network
	seed     uint64
	players  int
	now      time.Duration
	machines []*machine // by node
	routes   []*machine // by slot: the last to have been given it
	epoch    uint16
	each     func(*machine) // after every tick
	invalid  int
	sent     lossylink.Fingerprint
}

const maxNodes = 16

func profile(name string) lossylink.Link {
	link, _ := lossylink.Named(name)
	return link
}

func newTable(t testing.TB, players int, peers [][]int, link lossylink.Link, seed int, tweaks ...func(*config)) *table {
	tb := &table{t: t, net: lossylink.New(maxNodes, uint64(seed)), seed: uint64(seed), players: players, routes: make([]*machine, players)}
	tb.net.ConnectAll(link)
	for _, slots := range peers {
		c := config{Peers: peers, Local: slots[len(slots)-1], Delay: 2}
		for _, tweak := range tweaks {
			tweak(&c)
		}
		tb.start(slots, c, &world{})
	}
	return tb
}

func (tb *table) start(slots []int, c config, state *world) *machine {
	m := &machine{hands: newHands(slots, tb.seed<<8+uint64(len(tb.machines))), node: len(tb.machines), inputs: map[int][]pad{}}
	m.next = tb.now + time.Duration(m.random.Int64N(int64(rollback.DefaultFrameTime)))
	c.Players, c.DroppedInput = tb.players, away
	c.OnConfirm = func(f rollback.Confirmed[world, pad]) {
		if want := c.Start.Frame + len(m.inputs) + 1; f.Frame != want {
			tb.t.Fatalf("slots %v confirmed frame %d, want %d", slots, f.Frame, want)
		}
		m.inputs[f.Frame] = slices.Clone(f.Inputs)
	}
	m.config = c
	var err error
	if m.Session, err = rollback.NewSession(&m.rules, state, c); err != nil {
		tb.t.Fatal(err)
	}
	tb.machines = append(tb.machines, m)
	for _, slot := range slots {
		tb.routes[slot] = m
	}
	return m
}

// join has a sponsor admit a new machine, whose snapshot takes some time to reach it.
func (tb *table) join(sponsor *machine, slots []int, transfer time.Duration, tweaks ...func(*config)) *machine {
	tb.t.Helper()
	tb.epoch++
	if err := sponsor.Admit(slots, tb.epoch); err != nil {
		tb.t.Fatal(err)
	}
	start, state := sponsor.Checkpoint()
	c := config{Peers: [][]int{slots}, Local: slots[0], Delay: 2, Epoch: tb.epoch, Start: start, Join: true}
	for _, tweak := range tweaks {
		tweak(&c)
	}
	m := tb.start(slots, c, state)
	m.next += transfer
	return m
}

// resume replaces a machine with one started from the oldest checkpoint.
func (tb *table) resume(old *machine) *machine {
	old.off = true
	tb.epoch++
	var donor *machine
	peers := [][]int{old.slots}
	for _, m := range tb.machines {
		if m.off || m.Status().Stopped() {
			continue
		}
		_ = m.Readmit(old.slots[len(old.slots)-1], tb.epoch)
		if m.Status() == rollback.StatusJoining {
			continue
		}
		if donor == nil || m.ConfirmedFrame() < donor.ConfirmedFrame() {
			donor = m
		}
		peers = append(peers, m.slots)
	}
	c := old.config
	var state *world
	c.Start, state = donor.Checkpoint()
	c.Peers, c.Epoch, c.Join, c.Resume = peers, tb.epoch, false, true
	return tb.start(old.slots, c, state)
}

func (tb *table) run(length time.Duration) {
	for end := tb.now + length; ; {
		m := slices.MinFunc(tb.machines, func(a, b *machine) int { return int(min(max(a.next-b.next, -1), 1)) })
		if tb.now = min(m.next, end); tb.now == end {
			return
		}
		tb.tick(m)
	}
}

func (tb *table) tick(m *machine) {
	m.next += m.Interval()
	if m.off {
		m.next += time.Hour
		return
	}
	for node, data, ok := tb.net.Receive(tb.now, m.node); ok; node, data, ok = tb.net.Receive(tb.now, m.node) {
		from := tb.machines[node]
		if tb.routes[from.slots[0]] == from && errors.Is(m.Receive(tb.now, from.slots[0], data), rollback.ErrInvalidPacket) {
			tb.invalid++
		}
	}
	send, taken := m.TickAll(tb.now, m.hands.inputs)
	for _, p := range send {
		if len(p.Data) > rollback.MaxPacketBytes {
			tb.t.Fatalf("a packet of %d bytes", len(p.Data))
		}
		tb.sent.Add(tb.now, p.Data)
		if to := tb.routes[p.To]; to != nil && !to.off {
			tb.net.Send(tb.now, m.node, to.node, p.Data)
		}
	}
	m.move(taken)
	if tb.each != nil {
		tb.each(m)
	}
}

func (tb *table) on() []*machine {
	return slices.DeleteFunc(slices.Clone(tb.machines), func(m *machine) bool { return m.off })
}

// finish ends the match. Every machine that is still on must have played what an
// offline run gives, with each input that it took in exactly one frame, in order.
func (tb *table) finish() (match map[int][]pad) {
	tb.t.Helper()
	end := 0
	for _, m := range tb.on() {
		end = max(end, m.Frame()+60)
	}
	for _, m := range tb.on() {
		m.EndAt(end)
	}
	for range 10 {
		if slices.ContainsFunc(tb.on(), func(m *machine) bool { return !m.Status().Stopped() }) {
			tb.run(second)
		}
	}
	match = map[int][]pad{}
	for _, m := range slices.Backward(tb.machines) {
		for f, inputs := range m.inputs {
			if _, known := match[f]; !known && (m.off || m.Status() == rollback.StatusDone) {
				match[f] = inputs
			}
		}
	}
	var want world
	for _, m := range tb.on() {
		if m.Status() != rollback.StatusDone || m.Frame() != end {
			tb.t.Fatalf("slots %v are %v at frame %d (%d confirmed), want done at %d", m.slots, m.Status(), m.Frame(), m.ConfirmedFrame(), end)
		}
		for f, inputs := range m.inputs {
			match[f] = inputs
		}
	}
	for f := 1; f <= end; f++ {
		new(rules).Step(&want, match[f], f, rollback.PassFirst)
	}
	for _, m := range tb.on() {
		if *m.State() != want {
			tb.t.Fatalf("slots %v ended on another state than an offline run", m.slots)
		}
		for i, slot := range m.slots {
			first := firstFrameOf(match, slot, m.taken[i])
			for f := first; f <= end; f++ {
				if first == 0 || f-first >= len(m.taken[i]) || match[f][slot] != m.taken[i][f-first] {
					tb.t.Fatalf("slot %d did not play the inputs that it took, from frame %d, at frame %d", slot, first, f)
				}
			}
		}
	}
	if tb.invalid > 0 {
		tb.t.Errorf("%d honest packets were called invalid", tb.invalid)
	}
	return match
}

// firstFrameOf returns the frame on which a slot played the first of some inputs, or 0.
func firstFrameOf(match map[int][]pad, slot int, taken []pad) int {
	for f := 1; f <= len(match) && len(taken) > 0; f++ {
		if match[f][slot] == taken[0] {
			return f
		}
	}
	return 0
}

// stalls returns how many ticks some machines stall while something happens.
func stalls(machines []*machine, something func()) (ticks int) {
	for _, m := range machines {
		ticks -= m.Stats().StalledTicks
	}
	something()
	for _, m := range machines {
		ticks += m.Stats().StalledTicks
	}
	return ticks
}
