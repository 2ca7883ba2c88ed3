package match

import (
	"errors"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// maxRepairs is how many repairs of one match are reported.
	maxRepairs = 8
	// maxParts is how many files a match's recording may be in. It goes on in a
	// new one after each snapshot, since the frames before that are lost.
	maxParts = 4
)

// refereedFight drives one match under a referee.
type refereedFight struct {
	game
	party  *Party
	link   *netp2p.Link
	epoch  int
	client *rollback.Client[sim.State, carried]
	origin time.Time // the client's time 0
	sentAt time.Time

	held    sim.Input
	holding bool // it was not taken, so a bot is not asked again
	parts   int
	filed   bool // the present part has its file
}

func newRefereedFight(r *refereed, c *call) (*refereedFight, error) {
	p := r.party
	state, err := sim.NewState(p.options.Rules, c.Setup)
	if err != nil {
		return nil, err
	}
	f := &refereedFight{party: p, link: r.referee.link, epoch: c.Epoch, origin: p.now}
	m := &Match{options: &p.options, setup: c.Setup, names: c.Names, local: 1 << p.slot, driver: f}
	f.match = m
	if b := p.options.Bot; b != nil {
		m.bots[p.slot] = bot.New(p.options.Rules, p.slot, b.Seed+uint64(c.Epoch-1), b.Level)
	}
	if invite, err := rooms.ParseInvite(p.Invite()); err == nil && c.Replay != "" {
		m.watchURL = invite.Server + "/?replay=" + c.Replay
	}
	config := rollback.ClientConfig[sim.State, carried]{
		Players: len(c.Setup.Players), Local: p.slot, Epoch: c.Seal, Delay: r.referee.delay(),
		FrameTime: Frame, Timeout: p.options.timeout(), OnConfirm: f.confirmed, OnResync: f.restored,
	}
	if p.options.Delay != nil {
		config.Delay = *p.options.Delay
	}
	if f.client, err = rollback.NewClient(&f.game, state, config); err != nil {
		return nil, err
	}
	return f, m.record(state)
}

// confirmed records only frames that the referee vouches for, so the recording
// verifies even if this game goes wrong.
func (f *refereedFight) confirmed(c rollback.Confirmed[sim.State, carried]) {
	m := f.match
	if m.recorder == nil {
		return
	}
	if !f.filed {
		f.filed, f.parts = true, f.parts+1
		m.file("")
	}
	m.confirm(c.State, f.unpack(c.Inputs), c.Checksum)
}

func (f *refereedFight) restored(s rollback.Resync[sim.State]) {
	m := f.match
	if !s.Repair {
		f.party.logf("Caught up with the referee at frame %d", s.Frame)
	} else if len(m.repairs) < maxRepairs {
		repair := describeRepair(s)
		m.repairs = append(m.repairs, repair)
		f.party.logf("The referee repaired this game at frame %d%s", s.Frame, listFields(repair.Fields))
	}
	m.endRecording()
	if f.parts == maxParts {
		m.tape.note(errors.New("it stops early, because this game had to be repaired so often"))
		return
	}
	f.filed = false
	if err := m.record(s.State); err != nil {
		m.tape.note(err)
	}
}

func describeRepair(s rollback.Resync[sim.State]) Desync {
	repair := Desync{Frame: s.Frame, Fields: []sim.Difference{}}
	if s.Ours != nil {
		repair.Fields = append(repair.Fields, sim.Diff(s.Ours, s.State)...)
	}
	repair.Report = fmt.Sprintf("This game went wrong after frame %d, and took the referee's state.\n", s.AgreedFrame) +
		report.Desync(s.Frame, repair.Fields, nil, "you", "referee")
	return repair
}

func listFields(fields []sim.Difference) string {
	if len(fields) == 0 {
		return ""
	}
	var names []string
	for _, field := range fields {
		names = append(names, field.Field)
	}
	return ": " + firstFew(names)
}

func (f *refereedFight) clock() time.Duration { return f.party.now.Sub(f.origin) }

func (f *refereedFight) receive(packet netp2p.Packet) (ours bool) {
	return f.client.Receive(f.clock()-time.Since(packet.At), packet.Data) == nil
}

func (f *refereedFight) send(packets []rollback.Packet) {
	f.sentAt = f.party.now
	for _, packet := range packets {
		_ = f.link.Send(packet.Data) // listen notices a link that has ended
	}
}

func (f *refereedFight) tick(now time.Time, people []sim.Input) (consumed bool) {
	f.stepped, f.depth = false, 0
	m, slot := f.match, f.party.slot
	if f.party.Poll(now); m.over || f.client.Status() != rollback.StatusPlaying {
		return false
	}
	if !f.holding || m.bots[slot] == nil {
		f.held, _ = m.input(slot, f.client.State(), people)
	}
	packets, consumed := f.client.Tick(f.clock(), carried(f.held))
	f.holding = !consumed
	f.send(packets)
	return consumed
}

// poll notices how the match has ended.
func (f *refereedFight) poll() {
	p := f.party
	if f.client.Status() == rollback.StatusEnding && p.now.Sub(f.sentAt) >= Frame {
		f.send(f.client.Poll(f.clock()))
	}
	switch f.client.Status() {
	case rollback.StatusDropped:
		p.end(&NetworkError{errors.New("the referee lost touch with you, and went on")})
	case rollback.StatusDone:
		f.abandon(nil)
		p.enter(Finished)
	}
}

// ended reports whether the referee's last frame is here.
func (f *refereedFight) ended() bool {
	status := f.client.Status()
	return status == rollback.StatusEnding || status == rollback.StatusDone
}

// abandon ends the match. One that has ended keeps its result, whatever the reason.
func (f *refereedFight) abandon(reason error) {
	if f.ended() {
		reason = nil
	}
	f.match.checksum = f.match.Confirmed().Checksum()
	f.match.finish(nil, reason)
	f.party.log.keep(f.party.now, fmt.Sprintf("Match %d ended at frame %d", f.epoch, f.match.result.Frames))
}

func (f *refereedFight) quit() { f.party.end(nil) }

func (f *refereedFight) states() (previous, current, confirmed *sim.State) {
	_, confirmed = f.client.Checkpoint()
	if current = f.client.State(); !f.stepped {
		return current, current, confirmed
	}
	return f.client.PreviousState(), current, confirmed
}

func (f *refereedFight) pace() float64 { return f.client.Pace() }

func (f *refereedFight) stats() Stats {
	link := f.client.PeerStats()
	return Stats{
		Stats: f.client.Stats(), Online: true, Route: routeReferee,
		Depth: f.depth, Ahead: f.client.Frame() - f.client.ConfirmedFrame(), RTT: link.RTT, Jitter: link.Jitter,
		Silent: link.SilentFor, Remaining: link.TimeoutIn, SilentSlot: f.party.slot,
	}
}

// Repairs returns the first few times that a referee has had to replace this
// game's state. Each has the frame of the referee's state, and the fields in
// which ours differed.
func (m *Match) Repairs() []Desync { return m.repairs }
