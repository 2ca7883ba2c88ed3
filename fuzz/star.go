package fuzz

import (
	"slices"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// star plays a case between clients who each have a link to a referee. The
// network decides which inputs count, so the truth is not known beforehand: an
// offline machine follows the referee's rulings frame by frame.
type star[G, S any, I comparable] struct {
	*network[G, S, I]
	referee *rollback.Referee[S, I]
	clients []*client[G, S, I] // one for each machine

	begun               bool
	deadline, settledAt time.Duration

	truth    *truth[S]
	shadow   *solo[S, I]
	checks   checks[S, I]
	recorder *recorder[S, I]
}

func (t *trial[G, S, I]) newStar() *star[G, S, I] {
	s := &star[G, S, I]{network: newNetwork(t), truth: &truth[S]{sums: []uint64{0}}, shadow: t.boot(offline)}
	t.rulings = []I{}
	s.checks = t.newChecks(s.shadow)
	if t.match.NewRecorder != nil {
		s.recorder = t.record()
	}
	game := t.corruptible(Machine{t.pastSlots(refereeing), &s.now})
	t.witness.open(nameOffline, s.shadow.game, nil, t.lead, t.start)
	t.witness.open(nameReferee, s.shadow.game, nil, t.lead, t.start)
	referee, err := rollback.NewReferee(game, t.start, rollback.RefereeConfig[S, I]{
		Players: len(t.Peers), Peers: t.Starters(), DroppedInput: t.match.DroppedInput, Epoch: s.epoch, OnConfirm: s.settle,
	})
	if err != nil {
		panic(err) // Only the game's encoding can be at fault.
	}
	s.referee = referee
	referee.EndAt(t.Frames)
	return s
}

func (s *star[G, S, I]) play() {
	if s.match.Over(s.start) {
		return
	}
	for _, slots := range s.Machines() {
		c := &client[G, S, I]{
			star: s, machine: s.newMachine(slots), inputs: make([]I, len(slots)), recent: make([]presses[I], len(slots)),
			ownEpoch: s.epoch, calm: s.Peers[slots[0]].Window == casefile.MaxWindow,
		}
		if c.presence == running {
			c.open()
		}
		s.clients = append(s.clients, c)
	}

	for s.failure == nil && !s.finished() {
		s.proceed()
	}
	for _, c := range s.clients {
		c.finish()
	}
	if s.failure == nil && s.recorder != nil {
		s.failure = s.recorder.verify()
	}
}

func (s *star[G, S, I]) clientOf(slot int) *client[G, S, I] {
	return s.clients[slices.IndexFunc(s.clients, func(c *client[G, S, I]) bool { return c.plays(slot) })]
}

func (s *star[G, S, I]) finished() bool {
	playing := func(c *client[G, S, I]) bool {
		return c.presence == crashed || c.presence == running && c.session.Status() != rollback.StatusDone
	}
	return s.referee.Status() == rollback.StatusDone && !slices.ContainsFunc(s.clients, playing) && !s.watched()
}

// proceed jumps to the next thing that happens, and does it.
func (s *star[G, S, I]) proceed() {
	next := s.clients[0]
	for _, c := range s.clients[1:] {
		if c.tickAt < next.tickAt {
			next = c
		}
	}
	switch c, due := s.due(min(next.tickAt, s.deadline)); {
	case due:
		s.apply(c)
	case next.tickAt <= s.deadline:
		s.now = next.tickAt
		next.tick()
	default:
		s.now = s.deadline
		s.tick()
	}
}

func (s *star[G, S, I]) apply(change change) {
	f := change.fault
	switch {
	case f.Kind.OfLink():
		s.relink(f)
		c := s.clientOf(min(f.Peer, f.To))
		c.calm = c.calm && f.At == 0 && f.Mild()
	case f.Kind == casefile.Watch:
		if !change.ends {
			s.admit(f, source[S]{s.referee, casefile.Referee, s.Origin.Epoch, func() *truth[S] { return s.truth }})
		}
	case !s.clientOf(f.Peer).apply(change):
		return
	}
	s.count(change)
}

func (s *star[G, S, I]) tick() {
	for from, data := range s.arrivals(casefile.Referee) {
		// A burst after a backlog can pass the referee's quota, so a refusal proves nothing.
		_ = s.referee.Receive(s.now, from, data)
	}
	for _, c := range s.clients {
		if c.presence == gone && s.now >= c.backAt {
			s.referee.Drop(c.slot)
		}
	}
	run := s.referee.Poll
	if s.begun = s.begun || s.referee.Ready(); s.begun {
		run = s.referee.Tick
	}
	s.send(casefile.Referee, run(s.now))
	s.deadline += rollback.DefaultFrameTime
	s.feed(casefile.Referee)
	// An ending waits for whoever was admitted, until they have come and caught up.
	waitingSince := s.settledAt
	for _, c := range s.clients {
		waitingSince = max(waitingSince, c.openedAt)
		if c.presence == awaited {
			waitingSince = s.now
		}
	}
	if status := s.referee.Status(); status != rollback.StatusDone && s.stuck(waitingSince) {
		s.fail(checkLiveness, s.shadow.frame, "the referee is %v, and has got no further on a working network", status)
	}
}

// settle holds a ruling to what the players pressed, and to the offline machine.
func (s *star[G, S, I]) settle(c rollback.Confirmed[S, I]) {
	s.settledAt, s.tally.Frames, s.rulings = s.now, int64(c.Frame), append(s.rulings, c.Inputs...)
	for slot, input := range c.Inputs {
		if !s.clientOf(slot).mayHaveGiven(slot, input) {
			s.fail(checkInputs, c.Frame, "the referee settled on the input %s for %s, who has not pressed it", s.hex(input), casefile.Name(slot))
		}
	}
	s.witness.see(nameReferee, s.lead, c)
	s.advance(s.shadow, nil)
	if s.failure != nil || !s.audit(s.checks, s.shadow) {
		return
	}
	s.extend(s.truth, s.shadow)
	if !s.agrees(s.truth, s.shadow.game, c) {
		s.differs(checkPeers, s.truth, c.Frame, nameReferee, c.State, "the referee settled a state that the same inputs do not give offline")
	}
	if s.recorder != nil {
		s.recorder.add(c)
	}
	if s.match.Over(c.State) {
		s.referee.EndAt(c.Frame)
	}
}
