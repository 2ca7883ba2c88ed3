package rollback

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

const (
	ms     = time.Millisecond
	second = time.Second
	frame  = DefaultFrameTime
	gone   = 0x8000 // the toy's input for a player who has left
)

// toy remembers every input that it was ever stepped on.
type toy struct {
	frame int
	mix   uint64
}

type toyGame struct {
	slipAt int                        // a frame to get wrong
	onStep func(*toy, []uint16, Pass) // sees each stepped state
	copies int
}

func (g *toyGame) Step(s *toy, inputs []uint16, frame int, pass Pass) {
	s.frame++
	if s.frame != frame {
		panic("Step was told the wrong frame")
	}
	for _, input := range inputs {
		s.mix = s.mix*1099511628211 + uint64(input)
	}
	if frame == g.slipAt {
		s.mix++
	}
	if g.onStep != nil {
		g.onStep(s, inputs, pass)
	}
}
func (g *toyGame) Copy(dst, src *toy)   { *dst = *src; g.copies++ }
func (*toyGame) Checksum(s *toy) uint64 { return s.mix ^ uint64(s.frame)<<40 }

type toyConfig = SessionConfig[toy, uint16]

// row is a confirmed frame.
type row struct {
	inputs [maxPlayers]uint16
	state  toy
	chain  uint64
}

// player drives one session.
type player struct {
	*Session[toy, uint16]
	game   toyGame
	config toyConfig

	random *rand.Rand
	odds   int // the input changes on one frame in this many
	input  uint16

	next time.Duration
	hz   time.Duration // of its loop, which believes that it is 60
	off  bool

	taken   []uint16
	rows    []row // from config.Start
	longest int   // packet
}

// rig is a match in virtual time.
type rig struct {
	t       testing.TB
	net     *lossylink.Network
	players []*player
	now     time.Duration
	refused int
	sent    lossylink.Fingerprint
	each    func(slot int, p *player) // after every tick
}

func profile(name string) lossylink.Link {
	link, ok := lossylink.Named(name)
	if !ok {
		panic(name)
	}
	return link
}

func cut(link lossylink.Link, start, end time.Duration) lossylink.Link {
	link.Outages = []lossylink.Outage{{Start: start, End: end}}
	return link
}

const forever = time.Hour

func newRig(t testing.TB, players int, link lossylink.Link, seed int, tweaks ...func(*toyConfig)) *rig {
	r := &rig{t: t, net: lossylink.New(players, uint64(seed)), players: make([]*player, players)}
	r.net.ConnectAll(link)
	for slot := range players {
		config := toyConfig{Players: players, Local: slot, Delay: 2, DroppedInput: gone}
		for _, tweak := range tweaks {
			tweak(&config)
		}
		r.seat(config, &toy{}, seed)
	}
	return r
}

// seat starts a session, in place of any that had the slot.
func (r *rig) seat(config toyConfig, state *toy, seed int) *player {
	p := &player{config: config, odds: 6, hz: 60, random: rand.New(rand.NewPCG(uint64(seed), uint64(config.Local)))}
	p.next = r.now + time.Duration(p.random.Int64N(int64(frame)))
	config.OnConfirm = func(c Confirmed[toy, uint16]) {
		if want := config.Start.Frame + len(p.rows) + 1; c.Frame != want || c.Checksum != p.game.Checksum(c.State) {
			r.t.Fatalf("slot %d confirmed %+v, want frame %d with its state's checksum", config.Local, c, want)
		}
		p.rows = append(p.rows, row{state: *c.State, chain: c.Chain})
		copy(p.rows[len(p.rows)-1].inputs[:], c.Inputs)
		if p.config.OnConfirm != nil {
			p.config.OnConfirm(c)
		}
	}
	var err error
	if p.Session, err = NewSession(&p.game, state, config); err != nil {
		r.t.Fatal(err)
	}
	r.players[config.Local] = p
	return p
}

func (r *rig) run(length time.Duration) {
	for end := r.now + length; ; {
		slot := 0
		for i, p := range r.players {
			if p.next < r.players[slot].next {
				slot = i
			}
		}
		if r.now = min(r.players[slot].next, end); r.now == end {
			return
		}
		r.tick(slot, r.players[slot])
	}
}

func (r *rig) tick(slot int, p *player) {
	p.next += p.Interval() * 60 / p.hz
	for from, data, ok := r.net.Receive(r.now, slot); ok; from, data, ok = r.net.Receive(r.now, slot) {
		if !p.off && p.Receive(r.now, from, data) != nil {
			r.refused++
		}
	}
	if p.off {
		return
	}
	send, taken := p.Tick(r.now, p.input)
	for _, packet := range send {
		p.longest = max(p.longest, len(packet.Data))
		r.net.Send(r.now, slot, packet.To, packet.Data)
		r.sent.Add(r.now, packet.Data)
	}
	if taken {
		p.taken = append(p.taken, p.input)
		if p.random.IntN(p.odds) == 0 {
			p.input = uint16(p.random.IntN(gone))
		}
	}
	if r.each != nil {
		r.each(slot, p)
	}
}

func (r *rig) endAt(frame int) {
	for _, p := range r.players {
		p.EndAt(frame)
	}
}

// dropTimedOut is an each that does what a game would.
func (r *rig) dropTimedOut(_ int, p *player) {
	for slot := range r.players {
		if p.PeerStats(slot).TimedOut {
			p.Drop(slot)
		}
	}
}

// finish ends the match a little after the furthest frame, and checks it.
func (r *rig) finish() {
	r.t.Helper()
	end := 0
	for _, p := range r.players {
		end = max(end, p.Frame()+60)
	}
	r.endAt(end)
	r.run(20 * second)
	r.wantDone(end)
}

// wantDone checks that the players who are still on ended together, on what an
// offline run of their inputs gives.
func (r *rig) wantDone(end int) {
	r.t.Helper()
	var whole []row
	for slot, p := range r.players {
		if p.off {
			continue
		}
		if p.Status() != StatusDone || p.Frame() != end || p.ConfirmedFrame() != end {
			r.t.Fatalf("slot %d is %v at frame %d (%d confirmed), want done at %d", slot, p.Status(), p.Frame(), p.ConfirmedFrame(), end)
		}
		if len(p.rows) > len(whole) {
			whole = p.rows
		}
	}
	state, chain := whole[0].state, whole[0].chain
	if state.frame == 1 {
		state, chain = toy{}, 0
	}
	for _, got := range whole {
		if got.state.frame > state.frame {
			new(toyGame).Step(&state, got.inputs[:len(r.players)], state.frame+1, PassFirst)
			chain = ChainChecksum(chain, new(toyGame).Checksum(&state))
		}
		if got.state != state || got.chain != chain {
			r.t.Fatalf("frame %d differs from an offline run", state.frame)
		}
	}
	for slot, p := range r.players {
		if p.off {
			continue
		}
		if !slices.Equal(p.rows, whole[len(whole)-len(p.rows):]) || *p.State() != state {
			r.t.Fatalf("slot %d confirmed another match", slot)
		}
		r.wantInputsKept(slot, p)
	}
}

// wantInputsKept checks that each input taken fills one frame, in order.
func (r *rig) wantInputsKept(slot int, p *player) {
	r.t.Helper()
	first := p.line.log.have[slot] - len(p.taken) - p.config.Start.Frame
	if !p.config.Resume && first != p.config.Delay {
		r.t.Fatalf("slot %d's first input fell %d frames in, want %d", slot, first, p.config.Delay)
	}
	for i, got := range p.rows[min(first, len(p.rows)):] {
		if got.inputs[slot] != p.taken[i] {
			r.t.Fatalf("slot %d played %#x at frame %d, want %#x", slot, got.inputs[slot], got.state.frame, p.taken[i])
		}
	}
}

// pair is two sessions whose packets the test carries by hand.
func pair(t testing.TB, tweaks ...func(*toyConfig)) (a, b *player) {
	r := newRig(t, 2, lossylink.Link{}, 1, tweaks...)
	return r.players[0], r.players[1]
}

// say ticks once and returns a copy of the first packet.
func (p *player) say(input uint16) []byte {
	send, _ := p.Tick(0, input)
	return slices.Clone(send[0].Data)
}

func (p *player) hear(t testing.TB, from int, data []byte) {
	t.Helper()
	if err := p.Receive(0, from, data); err != nil {
		t.Fatal(err)
	}
}

func delay(frames int) func(*toyConfig)  { return func(c *toyConfig) { c.Delay = frames } }
func window(frames int) func(*toyConfig) { return func(c *toyConfig) { c.Window = frames } }
func timeout(d time.Duration) func(*toyConfig) {
	return func(c *toyConfig) { c.Timeout = d }
}
func sparse(c *toyConfig) { c.SparseSaving = true }
