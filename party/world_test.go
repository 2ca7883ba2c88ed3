package party

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/partyfuzz/world"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/rollback"
)

// These tests play whole rooms in the party fuzzer's world, in virtual time.

// tally is a game that remembers who pressed what. It is over after Length frames.
type tally struct {
	Length, Frame int32
	Seed          uint32
	Mix           uint64
	Picks         [8]uint16
	Latest        [8]press
}

type press struct {
	Who, Count uint8
	Empty      bool
}

type tallyGame struct {
	length int32
	wrong  int32 // the frame that this machine gets wrong, if any
}

func (g *tallyGame) Start(s *tally, match Match) {
	s.Length, s.Seed = g.length, match.Seed
	copy(s.Picks[:], match.Picks)
}

func (g *tallyGame) Step(s *tally, inputs []press, _ int, _ rollback.Pass) {
	s.Frame++
	for seat, input := range inputs {
		s.Latest[seat], s.Mix = input, s.Mix*31+uint64(input.Who)<<8+uint64(input.Count)
	}
	if s.Frame == g.wrong {
		s.Mix++
	}
}

func (*tallyGame) Over(s *tally) bool       { return s.Frame == s.Length }
func (*tallyGame) Copy(dst, src *tally)     { *dst = *src }
func (*tallyGame) Checksum(s *tally) uint64 { return s.Mix ^ uint64(s.Seed) }

func (*tallyGame) Encode(dst []byte, s *tally) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, s)
	return dst
}

func (*tallyGame) Decode(s *tally, data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, s)
	return err
}

type (
	config    = Config[tally, press]
	confirmed = rollback.Confirmed[tally, press]
)

// scene is a room's machines.
type scene struct {
	*testing.T
	world  *world.World
	random *rand.Rand
	length int32
	server string // or empty, for the host's own
	people []*person
	log    strings.Builder
	// sums has the checksum of each frame of each match, as first confirmed.
	sums map[[2]uint32]uint64
}

// person is a machine, and its player's habits: they are always ready.
type person struct {
	*Party[tally, press]
	scene   *scene
	id      uint8
	machine *world.Machine
	process *world.Process
	game    tallyGame
	config  config
	invite  string // or empty, for a host
	seat    *runner.SavedSeat[format]
	seatAt  time.Duration
	recent  []tally // confirmed, and yet to be compared
	results []Result
	idle    bool // does not get ready
}

func newScene(t *testing.T, seed uint64, length int32) *scene {
	s := &scene{T: t, world: world.New(seed), random: rand.New(rand.NewPCG(seed, 1)), length: length, sums: map[[2]uint32]uint64{}}
	t.Cleanup(func() {
		s.world.Close()
		if t.Failed() {
			t.Log("\n" + s.log.String())
		}
	})
	return s
}

func (s *scene) notef(format string, args ...any) {
	fmt.Fprintf(&s.log, "%8.3f %s\n", s.world.Elapsed().Seconds(), strings.TrimSpace(fmt.Sprintf(format, args...)))
}

// enter adds a machine, which hosts if there is no invite.
func (s *scene) enter(invite string, c config) *person {
	p := &person{scene: s, id: uint8(len(s.people) + 1), invite: invite, game: tallyGame{length: s.length}}
	c.Name, c.PlayerName, c.EmptyInput, c.Log, c.Net.Server = "tally", fmt.Sprint("P", p.id), press{Empty: true}, p, s.server
	c.OnConfirm, c.OnEnd = p.confirmed, p.ended
	p.config, p.machine = c, s.world.NewMachine(c.PlayerName)
	p.machine.Latency = 20 * time.Millisecond
	s.people = append(s.people, p)
	p.start()
	return p
}

func (p *person) start() {
	way, process := runner.Join, p.machine.Start()
	if p.invite == "" {
		way = runner.Host
	}
	machine := runner.Config[format]{Network: world.Network{Process: process}, Seats: p, Background: process.Background, Random: p.scene.random}
	party := open(machine, &p.game, p.config, way, p.invite)
	p.Party, p.process, p.recent = party, process, nil
	var frame func()
	frame = func() {
		var inputs []press
		for local := range uint8(max(p.config.Local, 1)) {
			inputs = append(inputs, press{Who: p.id<<2 + local, Count: uint8(p.scene.world.Elapsed() / (150 * time.Millisecond))})
		}
		party.Update(p.scene.world.Now(), inputs...)
		party.SetReady(!p.idle)
		if !party.runner.Closed() {
			process.After(rollback.DefaultFrameTime, frame)
		}
	}
	process.After(0, frame)
}

func (p *person) leave() {
	p.scene.notef("P%d leaves", p.id)
	p.Party.game.leaving = true
	p.runner.End(nil)
}

func (p *person) crash(downFor time.Duration) {
	p.scene.notef("P%d crashes for %v", p.id, downFor)
	p.process.Kill()
	p.scene.world.After(downFor, p.start)
}

func (p *person) here() bool { return !p.process.Dead() && p.Phase() != Ended }

// confirmed leaves out the latest frames, which may rest on inputs that nobody else ever gets.
func (p *person) confirmed(frame confirmed) {
	p.recent = append(p.recent, *frame.State)
	p.compare(64)
}

func (p *person) compare(keep int) {
	// Guests who are cut off from the host together finish the match in their own way.
	if news := p.runner.Party().News(); news != nil && news.Who == "P1" {
		p.recent = nil
	}
	for ; len(p.recent) > keep; p.recent = p.recent[1:] {
		state := &p.recent[0]
		key := [2]uint32{state.Seed, uint32(state.Frame)}
		if sum, known := p.scene.sums[key]; known && sum != state.Mix && p.game.wrong == 0 && !p.scene.Failed() {
			p.scene.Errorf("P%d has another state for frame %d", p.id, state.Frame)
		} else if p.game.wrong == 0 {
			p.scene.sums[key] = state.Mix
		}
	}
}

func (p *person) ended(result Result) {
	p.scene.notef("P%d has the result %+v", p.id, result)
	if result.Err == nil {
		p.compare(0)
	}
	p.results, p.recent = append(p.results, result), nil
}

// These make a person their own log, and disk.

func (p *person) Write(line []byte) (int, error) {
	p.scene.notef("P%d: %s", p.id, line)
	return len(line), nil
}

func (p *person) Take(wanted func(*runner.SavedSeat[format]) bool) (*runner.SavedSeat[format], error) {
	if p.seat == nil || p.scene.world.Elapsed()-p.seatAt > p.seat.Timeout+runner.TouchEvery || !wanted(p.seat) {
		return nil, nil
	}
	return p.seat, nil
}

func (p *person) Save(seat *runner.SavedSeat[format]) error {
	p.seat = seat
	p.Touch()
	return nil
}

func (p *person) Touch()  { p.seatAt = p.scene.world.Elapsed() }
func (p *person) Remove() { p.seat = nil }

func (s *scene) wait(span time.Duration) { s.world.Run(span, func() bool { return false }) }

func (s *scene) until(what string, limit time.Duration, done func() bool) {
	s.Helper()
	for began := s.world.Elapsed(); !done(); s.wait(50 * time.Millisecond) {
		if s.world.Elapsed()-began > limit {
			for _, p := range s.people {
				s.notef("P%d is %v (%v), with %+v", p.id, p.Phase(), p.Err(), p.Seats())
			}
			s.Fatalf("waited %v for %s", limit, what)
		}
	}
}

func (s *scene) host(c config) *person {
	s.Helper()
	host := s.enter("", c)
	s.until("the invite", 5*time.Second, func() bool { return host.Invite() != "" })
	return host
}

// sees reports whether a person's game has the inputs of just these people, each on their own seats.
func (p *person) sees(people ...*person) bool {
	if p.Phase() != Playing {
		return false
	}
	var want, got []uint8
	for _, other := range people {
		for local := range uint8(max(other.config.Local, 1)) {
			want = append(want, other.id<<2+local)
		}
	}
	for seat, holder := range p.Seats() {
		input := p.State().Latest[seat]
		if holder.Taken == input.Empty || holder.Local >= 0 && input.Who != p.id<<2+uint8(holder.Local) {
			return false
		}
		if holder.Taken {
			got = append(got, input.Who)
		}
	}
	return slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

// together waits until some people all play in one match, and any spectators see that.
func (s *scene) together(limit time.Duration, people ...*person) {
	s.Helper()
	players := slices.DeleteFunc(slices.Clone(people), func(p *person) bool { return p.config.Net.Spectate })
	s.until("everyone to play together", limit, func() bool {
		return !slices.ContainsFunc(people, func(p *person) bool { return !p.sees(players...) })
	})
}
