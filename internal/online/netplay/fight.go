package netplay

import (
	"cmp"
	"errors"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/history"
	"github.com/backstep-game/backstep/rollback"
)

// fight is one online match: a party.Match to the party, and a match.Driver to the screens.
type fight struct {
	*match.Engine
	game     *game
	start    *protocol.Start
	role     party.Role
	ours     []int // seats
	refereed bool
	live     party.Live[sim.State]
	endedAt  time.Time
	past     []byte // a peer's confirmed frames

	people  []sim.Input                  // of the tick under way
	given   [protocol.MaxCouch]sim.Input // the latest for each of our seats
	stepped bool                         // in the last tick
	depth   int                          // frames that the last tick stepped again

	stalls, freezes int
	frozen          bool // the last tick stalled
}

func newFight(g *game, start *protocol.Start, role party.Role, ours []int, setup sim.Setup, cpus []match.CPU) *fight {
	o := g.options
	f := &fight{game: g, start: start, role: role, ours: ours}
	var names []string
	for seat, person := range start.Seats {
		names = append(names, party.NameAt(person.Name, seat-start.Seats.First(person)))
	}
	for range cpus {
		names = append(names, bot.Name)
	}
	var local sim.Slots
	for _, seat := range ours {
		local |= 1 << seat
	}
	f.Engine = match.NewEngine(&o.Options, setup, names, local, f)
	for _, seat := range ours {
		if o.Bot != nil {
			f.Bots[seat] = bot.New(o.Rules, seat, o.Bot.Seed+uint64(start.Number-1), o.Bot.Level)
		}
	}
	for i, cpu := range cpus {
		if slot := len(start.Seats) + i; role == party.Referee || role == party.Peer {
			f.Bots[slot] = bot.New(o.Rules, slot, uint64(setup.Seed)+uint64(slot), cpu.Level)
		}
	}
	return f
}

func (f *fight) opening(first *sim.State) party.Opening[sim.State, sim.Input] {
	opening := party.Opening[sim.State, sim.Input]{
		State: first, DroppedInput: sim.Gone,
		// One frame of Gone would take a fighter out of harm's way.
		CleanInput: func(in sim.Input) sim.Input { return in.Clean() &^ sim.Gone },
		Amend:      f.Amend,
	}
	for slot := len(f.start.Seats); slot < int(first.Players); slot++ {
		opening.Bots = append(opening.Bots, func(s *sim.State) sim.Input {
			in, _ := f.Engine.Input(slot, s, nil)
			return in
		})
	}
	return opening
}

func (f *fight) Step(state *sim.State, inputs []sim.Input, _ int, pass rollback.Pass) {
	if pass == rollback.PassRollback {
		f.depth++
	} else {
		f.stepped = true
	}
	f.Engine.Step(state, inputs)
}

func (*fight) Copy(dst, src *sim.State)         { src.CopyTo(dst) }
func (*fight) Checksum(state *sim.State) uint64 { return state.Checksum() }
func (*fight) Resting(state *sim.State) bool    { return state.Phase == sim.Outro }

func (*fight) Encode(dst []byte, state *sim.State) []byte {
	dst, _ = state.AppendBinary(dst) // it cannot fail
	return dst
}

func (f *fight) Decode(state *sim.State, data []byte) error {
	if err := cmp.Or(state.UnmarshalBinary(data), state.Validate(f.Match.Rules())); err != nil {
		return err
	}
	if setup := f.Match.Setup(); int(state.Players) != len(setup.Players) || state.Stage != setup.Stage || state.Frame > recording.MaxFrames {
		return errors.New("the state is of another match")
	}
	return nil
}

func (f *fight) Begin(live party.Live[sim.State], first *sim.State) {
	g := f.game
	f.live, g.latest, g.unreported = live, f, append(g.unreported, f)
	config := g.owner.began(f)
	if f.role == party.Peer { // The others may need them.
		config.InMemory, f.past = true, make([]byte, 0, pastBytes)
	}
	f.Record(g.now, first, config, f.ours)
	if f.role != party.Client { // One that has come back may begin with a skip.
		f.Recorder.Open()
	}
}

func (f *fight) Drive(live party.Live[sim.State]) { f.live = live }

// Input asks a bot once for each frame, however long its answer has to wait.
func (f *fight) Input(local int, state *sim.State, again bool) sim.Input {
	if seat := f.ours[local]; !again || f.Bots[seat] == nil {
		f.given[local], _ = f.Engine.Input(seat, state, f.people[min(local, len(f.people)):])
	}
	return f.given[local]
}

func (f *fight) Confirm(frame rollback.Confirmed[sim.State, sim.Input]) bool {
	if f.role == party.Peer {
		f.past = appendFrame(f.past, frame)
	}
	return f.Engine.Confirm(frame.State, frame.Inputs, frame.Checksum)
}

func (f *fight) Skip(to rollback.Resync[sim.State]) {
	if to.Repair {
		f.noteRepair(to)
	} else if f.role == party.Client {
		f.game.owner.logf("Caught up with the referee at frame %d", to.Frame)
	}
	f.Engine.Skip(to.State)
}

func (f *fight) Trace(tick rollback.Trace) { f.Recorder.Tick(recording.Tick(tick)) }

func (f *fight) EndPart(recent *history.History[sim.State, sim.Input], disputed []int) []byte {
	for _, frame := range disputed {
		f.Recorder.Keep(frame, recent.State(frame))
	}
	return f.Recorder.EndPart()
}

func (f *fight) Winners() protocol.SeatSet {
	return protocol.SeatSet(f.Match.Leaders()) & (1<<len(f.start.Seats) - 1)
}

func (f *fight) End(outcome party.Outcome) {
	f.endedAt = f.game.now
	switch {
	case outcome.Desync != nil:
		desync := f.explainDesync(outcome.Desync)
		f.Finish(desync, desync)
	case outcome.Failure != nil:
		f.Finish(nil, outcome.Failure)
	default:
		f.Finish(nil, nil)
	}
}

// The rest is for the screens.

func (f *fight) Tick(now time.Time, people []sim.Input) (consumed bool) {
	f.stepped, f.depth, f.people = false, 0, people
	consumed = f.game.owner.tick(now)
	stalls := f.live.Stats().StalledTicks
	if stalls > f.stalls && !f.frozen {
		f.freezes++
	}
	f.frozen, f.stalls = stalls > f.stalls, stalls
	return consumed
}

func (f *fight) States() (previous, current, confirmed *sim.State) {
	_, confirmed = f.live.Checkpoint()
	if !f.stepped {
		return f.live.State(), f.live.State(), confirmed
	}
	return f.live.PreviousState(), f.live.State(), confirmed
}

func (f *fight) Pace() float64 { return f.live.Pace() }
func (f *fight) Quit()         { f.game.owner.quit() }

func (f *fight) Stats() match.Stats {
	s := f.live.Stats()
	stats := match.Stats{
		Stats: s.Stats, Online: true, Freezes: f.freezes, Route: s.Route.String(), Transport: match.TransportWebRTC, Depth: f.depth, Ahead: s.Ahead, RTT: s.RTT, Jitter: s.Jitter, Slow: s.Slow,
		Silent: s.Silence.Silent, Remaining: s.Silence.Remaining, SilentSlot: max(s.Silence.Seat, 0),
	}
	if f.refereed {
		stats.Route = match.RouteReferee
	}
	if s.Route == routes.WebSocket {
		stats.Transport = match.TransportWebSocket
	}
	return stats
}
