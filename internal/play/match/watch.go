package match

import (
	"errors"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
)

// watchBuffer is how many frames a spectator keeps in hand: enough for a lost
// piece of the feed to be sent again on most links.
const watchBuffer = 18

// watch is a spectator's side of a party: one link, to the host or the referee.
type watch struct {
	party *Party
	host  *peer
	show  *show // the latest
	away  *away // the host's last word, if it was that
}

// show drives a match that is only watched.
type show struct {
	game
	party     *Party
	epoch     int
	spectator *rollback.Spectator[sim.State, carried]
	cut       bool // the host will send no more of it
	counts    rollback.Stats
}

// admit takes the link to the host, or a new one if the host's game started again.
func (w *watch) admit(link *netp2p.Link) {
	hub := hostSeat
	if w.party.Refereed() {
		hub = rooms.RefereeSeat
	}
	if link.Seat() != hub {
		w.party.door.hangUp(link)
		return
	}
	w.host = &peer{seat: hub, link: link, heardAt: w.party.now}
	w.host.send(message{Hello: &w.party.hello})
}

func (w *watch) poll() {
	p := w.party
	if w.host == nil || p.phase == Ended {
		return
	}
	if err := w.listen(); err != nil {
		p.end(&NetworkError{err})
	}
}

func (w *watch) listen() error {
	p, host := w.party, w.host
	for range pollQuota {
		data, ok := host.link.ReceiveReliable()
		if !ok {
			break
		}
		if err := w.hear(data); err != nil {
			return err
		}
		host.heardAt = p.now
	}
	switch broken := host.link.Err(); {
	case errors.Is(broken, netp2p.ErrLeft):
		return fmt.Errorf("%s left", host.who())
	case errors.Is(broken, netp2p.ErrLost), p.now.Sub(host.heardAt) > p.options.timeout():
		return p.silence(host)
	case errors.Is(broken, netp2p.ErrRestarted):
		return nil
	default:
		return broken
	}
}

func (w *watch) hear(data []byte) error {
	p, host := w.party, w.host
	if w.away = nil; len(data) > 0 && data[0] == feedMark {
		if p.phase == Playing && w.show.spectator.Receive(data[1:]) != nil {
			return fmt.Errorf("%s sent frames that do not follow on", host.who())
		}
		return nil
	}
	m, err := decode(data)
	switch {
	case err != nil, m.unknown():
	case (m.Hello != nil) != (host.hello == nil):
		err = errOutOfTurn
	case m.Hello != nil:
		host.hello = m.Hello
		if err := p.hello.mismatch(m.Hello, host.who()); err != nil {
			return err
		}
		p.logf("Watching the room, through %s", host.who())
		if p.match == nil {
			err = unplayable(p.adopt(m.Hello.Format))
		}
	case m.View != nil:
		err = w.view(m.View)
	case m.Over != nil && w.show != nil:
		w.show.cut = true
	case m.Away != nil && int(m.Away.Seat) < p.seats:
		if w.away = m.Away; !host.missed && m.Away.Silent > time.Second {
			p.logf("Nothing from player %d; waiting up to %v more", m.Away.Seat+1, m.Away.Remaining.Round(time.Second))
		}
		host.missed = m.Away.Silent > time.Second
	case m.Ping == nil:
		err = errOutOfTurn
	}
	if err != nil {
		return fmt.Errorf("%s sent %w", host.who(), err)
	}
	return nil
}

// view starts on a match. If that is the one being watched, the host's game has
// started again: the match skips ahead, and its recording goes on in a new file.
func (w *watch) view(v *view) error {
	p, state := w.party, new(sim.State)
	seats := p.seats
	if p.Refereed() {
		seats = p.Slots() // the referee plays the bots
	}
	if state.UnmarshalBinary(v.State) != nil || state.Validate(p.options.Rules) != nil || !isFrame(int(state.Frame)) ||
		v.Seats != seats || !p.suits(v.Setup) || int(state.Players) != len(v.Setup.Players) || len(v.Names) != len(v.Setup.Players) {
		return errors.New("a match that cannot be watched")
	}
	s := w.show
	if p.phase == Playing && (s.epoch != v.Epoch || s.cut) {
		s.abandon(errCutShort)
		p.enter(Finished)
	}
	if p.phase != Playing {
		s = &show{party: p, epoch: v.Epoch}
		s.match = &Match{options: &p.options, setup: v.Setup, names: v.Names, driver: s}
	}
	spectator, err := rollback.NewSpectator(&s.game, state, rollback.SpectatorConfig[sim.State, carried]{
		Players: v.Seats, Epoch: v.Seal, Buffer: watchBuffer,
		Start: rollback.Checkpoint{Frame: int(state.Frame), Chain: v.Chain},
		OnConfirm: func(c rollback.Confirmed[sim.State, carried]) {
			s.match.confirm(c.State, s.unpack(c.Inputs), c.Checksum)
		},
	})
	if err != nil {
		return err
	}
	s.match.endRecording()
	if err := s.match.record(state); err != nil {
		return err
	}
	s.match.file("")
	s.spectator, w.show, p.match = spectator, s, s.match
	p.enter(Playing)
	p.logf("Watching match %d from frame %d", v.Epoch, state.Frame)
	return nil
}

var errCutShort = &NetworkError{errors.New("the players' match was cut short")}

func (s *show) tick(now time.Time, _ []sim.Input) bool {
	s.stepped = false
	if s.party.Poll(now); s.match.over {
		return true
	}
	s.counts.Ticks++
	if s.spectator.Tick() == 0 {
		s.counts.StalledTicks++
	}
	if s.spectator.Status() != rollback.StatusPlaying || s.cut && !s.stepped {
		s.abandon(errCutShort)
		s.party.enter(Finished)
	}
	return true
}

// abandon plays at once what has come. The reason counts only if the end has not.
func (s *show) abandon(reason error) {
	for s.spectator.Tick() > 0 {
	}
	if noticed, ok := s.spectator.Desync(); ok {
		desync := &Desync{Frame: noticed.DiffersAt, Fields: []sim.Difference{}}
		desync.Report = report.Bad.Paint("This game parted from the host's at or before "+report.Moment(desync.Frame)) +
			"\nThe players are not affected. To name the fields, run backstep replay diff on this recording and theirs.\n"
		s.match.finish(desync, desync)
	} else if s.spectator.Status() == rollback.StatusDone {
		s.match.finish(nil, nil)
	} else {
		s.match.finish(nil, reason)
	}
}

func (s *show) quit() { s.party.end(nil) }

func (s *show) states() (previous, current, confirmed *sim.State) {
	if current = s.spectator.State(); !s.stepped {
		return current, current, current
	}
	return s.spectator.PreviousState(), current, current
}

func (s *show) pace() float64 { return 1 }

func (s *show) stats() Stats {
	p, host := s.party, s.party.watch.host
	silent := p.now.Sub(host.heardAt)
	stats := Stats{
		Stats: s.counts, Online: true, Route: routeOf(host.link),
		Silent: silent, Remaining: max(p.options.timeout()-silent, 0), SilentSlot: hostSeat,
	}
	// A host who has fallen silent too is the greater trouble.
	if away := p.watch.away; away != nil && silent < 2*time.Second {
		stats.Silent, stats.Remaining, stats.SilentSlot = away.Silent+silent, max(away.Remaining-silent, 0), int(away.Seat)
	}
	if p.Refereed() {
		stats.Route = routeReferee
	}
	return stats
}
