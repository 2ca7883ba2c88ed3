package partyfuzz

import (
	"slices"
	"strings"
	"time"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/partyfuzz/world"
	"github.com/backstep-game/backstep/internal/play/match"
)

// visit is one party of one person, which it drives as the screens do.
type visit struct {
	*person
	entry     entry
	room      *room // nil until it is known
	process   *world.Process
	network   *network
	party     *netplay.Party
	nextFrame func()

	began, enteredAt, ended time.Duration // enteredAt is zero until it has a seat
	metAt                   time.Duration // when it first knew of another player, or zero
	place                   int           // that seat
	ending                  ending
	closed                  bool
	// before is the visit that a crash ended, if this one is owed its seat.
	before *visit

	phaseAt    time.Duration
	phaseActed bool
	fighter    uint8
	pickedAt   time.Duration
	unreadyAt  time.Duration // when it last had a seat, and was not ready
	evening    *evening.Evening
	table      []evening.Row
	overdue    int // frames for which a countdown has stood at zero

	match      *match.Match // nil unless one is under way
	latest     *match.Match
	playing    *playedMatch
	confirmed  []frameSum // that have yet to be compared
	unreported int        // matches whose results have yet to come
	corruptAt  uint32     // the frame that its game gets wrong, if any
	inputs     [sim.MaxPlayers]sim.Input
}

// ending is how a visit ended.
type ending uint8

const (
	notEnded ending = iota
	byChoice
	byFailure
	byCrash
)

// room is what is true of a room, whatever its members believe.
type room struct {
	Room
	invite   string
	host     *person // nil for a quick match
	openedAt time.Duration
	visits   []*visit
	matches  []*playedMatch
	removed  []Actor // by a host
}

// players returns how many seats the visit wants.
func (v *visit) players() int {
	if v.entry.Do == doWatch {
		return 0
	}
	if slices.ContainsFunc(v.visits, func(other *visit) bool { return other.process.Dead() && other.began < v.began }) {
		return v.party.Couch() // A saved seat outranks the command.
	}
	return v.entry.Couch + 1
}

func (v *visit) end(how ending) {
	if v.ending == notEnded {
		v.ending, v.ended, v.visit = how, v.scene.now(), nil
	}
}

func (v *visit) leave() {
	v.end(byChoice)
	v.party.Close()
}

func (v *visit) crash() {
	v.end(byCrash)
	v.closed = true
}

// frame is one drawn frame.
func (v *visit) frame() {
	s, interval := v.scene, match.Frame
	if s.now() < v.hungUntil {
		v.process.After(v.hungUntil-s.now(), v.nextFrame)
		return
	}
	if m := v.match; m == nil || m.Over() {
		v.party.Poll(s.world.Now())
	} else {
		m.Tick(s.world.Now(), v.press(m))
		interval = time.Duration(float64(interval) / m.Pace())
	}
	v.followMatch()
	for _, notice := range v.party.Notices() {
		v.hear(notice)
	}
	if v.unreported < 0 {
		s.fail(ruleUnreported, "%s is given more results than there were matches", v.name)
	}
	if v.ending == notEnded {
		if v.metAt == 0 && len(v.party.Members())-v.party.Watchers() > 1 {
			v.metAt = s.now()
		}
		v.checkCountdown()
		v.checkPick()
		v.checkTable()
		v.getReady()
	}
	v.closed = v.party.Closed()
	if !v.closed {
		v.process.After(interval, v.nextFrame)
	}
}

func (v *visit) hear(notice party.Notice) {
	s := v.scene
	switch notice.Kind {
	case party.InviteChanged:
		v.enterRoom(v.party.Invite())
	case party.MatchBegan: // Only this shows one that began and ended within a frame.
		v.unreported++
	case party.News:
		v.isTold(notice.Failure, false)
	case party.Said:
		v.hearTalk(notice)
	case party.SetOver:
		s.note(v.name, "is told of a set: %s", v.party.Evening().Last)
		v.checkSet()
	case party.Progress, party.Detail:
		if strings.HasPrefix(notice.Text, "Watching match") {
			v.confirmed = nil // The latest may be frames that only a player who then crashed ever had.
		}
		if s.verbose {
			s.note(v.name, "logs: %s", notice.Text)
		}
	case party.NotRecorded, party.Warning:
		s.note(v.name, "is warned: %s", notice.Text)
	case party.PhaseChanged:
		v.phaseAt, v.phaseActed = s.now(), false
		switch {
		case notice.Failure != nil:
			v.isTold(notice.Failure, true)
			v.end(byFailure)
		case notice.Phase == party.Connecting:
			s.note(v.name, "is in the queue again")
			v.requeue()
		case notice.Phase != party.Ended:
			s.note(v.name, "is %v", notice.Phase)
		}
	}
}

func (v *visit) enterRoom(invite string) {
	s := v.scene
	if invite == "" {
		return // It is in the queue again already.
	}
	r := s.rooms[invite]
	if r == nil {
		r = &room{Room: v.entry.Room, invite: invite, host: v.person, openedAt: s.now()}
		if v.entry.Do == doQuick {
			r.Room, r.host = Room{On: onServer, Seats: 2}, nil
		}
		s.rooms[invite] = r
	}
	v.room, v.enteredAt, r.visits = r, s.now(), append(r.visits, v)
	v.place = v.network.room.Seat()
	if r.host != nil {
		v.person.room = r
	}
	s.note(v.name, "is let into %s", r)
	v.checkSameRoom()
}

// requeue leaves a record of the quick match that came to nothing.
func (v *visit) requeue() {
	if v.room == nil {
		return
	}
	former := *v
	former.ending, former.ended, former.closed = byFailure, v.scene.now(), true
	for i, other := range v.room.visits {
		if other == v {
			v.room.visits[i] = &former
		}
	}
	v.room, v.enteredAt = nil, 0
}

// getReady is the person's habit, once on each screen.
func (v *visit) getReady() {
	s, phase := v.scene, v.party.Phase()
	if slot := v.party.Slot(); slot >= 0 && !v.party.Seat(slot).Ready {
		v.unreadyAt = s.now()
	}
	if s.period == resuming {
		v.party.SitOut(false)
	}
	switch {
	case phase != party.Selecting && phase != party.Finished:
	case s.period == resuming && (v.played < v.wanted || v.party.Group()):
		v.party.SetReady(true)
	case s.period == scripted && !v.phaseActed && v.fought < v.Matches && s.now()-v.phaseAt >= v.Think.duration():
		v.phaseActed = true
		v.party.SetReady(true)
	}
}

// press walks up to the next fighter and jabs, which with one point of health
// ends a round in about a second.
func (v *visit) press(m *match.Match) []sim.Input {
	state, inputs := m.State(), v.inputs[:0]
	if int(state.Frame) < v.scene.Calm && v.scene.period == scripted {
		return nil
	}
	for slot := range state.Slots() {
		if !m.Local().Has(slot) {
			continue
		}
		me, next := &state.Fighters[slot], &state.Fighters[(slot+1)%int(state.Players)]
		if (next.Pos.X-me.Pos.X).Abs() < fixed.Int(110) && v.random.IntN(6) == 0 {
			inputs = append(inputs, sim.Light)
		} else {
			inputs = append(inputs, sim.FromNumpad(6, me.Side))
		}
	}
	return inputs
}

func (v *visit) corrupt() {
	v.corruptAt, v.playing.corrupt = v.match.State().Frame+1, true
}

func (v *visit) step(rules *sim.Rules, state *sim.State, inputs []sim.Input, scratch *sim.Scratch) {
	sim.Step(rules, state, inputs, scratch)
	if state.Frame == v.corruptAt {
		state.Fighters[0].Meter = (state.Fighters[0].Meter + 7) % sim.MaxMeter
	}
}
