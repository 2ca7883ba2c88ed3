package partyfuzz

import (
	"fmt"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
)

// This file is the end of every scene: its faults heal, and then it must come to
// rest, take a newcomer, play on, and leave nothing behind.

const (
	// overdueFrames is time for the word that a countdown has ended to come from a hub.
	overdueFrames = 2 * sim.FrameRate
	lookEvery     = 100 * time.Millisecond
	// restWait is more than all the waits that are not a time-out, one after another.
	restWait = 75 * time.Second
	// forgetWait is more than a server takes to forget all that it knew.
	forgetWait = 15 * time.Minute

	latecomer Actor = "Gil"
)

// checkCountdown sees that a countdown ends at zero, and does not promise more
// time than the other end will give.
func (v *visit) checkCountdown() {
	s := v.scene
	countdown, shown := v.party.Countdown()
	if !shown || countdown.Remaining > 0 || s.hubIsTroubled(v) {
		v.overdue = 0
	} else {
		v.overdue++
	}
	if v.overdue > overdueFrames {
		s.fail(rulePastCountdown, "%s is still waiting, %d s after their countdown ended", v.name, overdueFrames/sim.FrameRate)
	}
	if !shown || countdown.Remaining == 0 || v.party.Phase() < party.Selecting || v.party.ComingBack() || v.room == nil {
		return
	}
	s.reach(groupEvents, eventCountdown)
	// How long a guest waits for another guest is their own affair, without a referee.
	if hub := v.room.hub(); v.room.On == onReferee || countdown.Seat == 0 && hub != "" && !v.room.group() {
		if length, most := countdown.Silent+countdown.Remaining, s.shortestTimeout(v.room, hub); length > most {
			s.fail(ruleLongCountdown, "%s counts down from %v, and the wait will be given up after %v", v.name, length, most)
		}
	}
}

// hubIsTroubled reports whether word from the hub may be held up.
func (s *scene) hubIsTroubled(v *visit) bool {
	if len(s.history) > 0 && v.room != nil && v.room.passes() {
		return !v.party.Hosting() && s.history.of(s.now(), silences, s.everyoneIn(v.room)...).any()
	}
	return len(s.history) > 0 && v.room != nil && v.room.hub() != v.name && s.history.of(s.now(), silences, v.name, v.room.hub()).any()
}

// heal waits for every fault to end, and for a server that is down for good to be started.
func (s *scene) heal() {
	s.waitUntil(never, lookEvery, func() bool {
		return !slices.ContainsFunc(s.history, func(t trouble) bool { return t.to != never && t.to >= s.now() }) &&
			!slices.ContainsFunc(s.computers(), func(c *computer) bool { return c.restarting })
	})
	if s.server.process.Dead() {
		s.server.boot()
		s.note(theServer, "starts again")
		s.server.started(doCrash)
	}
	s.wait(time.Second)
	s.period = settling
	s.note("", "Nothing more goes wrong.")
}

func (s *scene) longestWait() time.Duration {
	longest := s.Server.Timeout
	for _, p := range s.People {
		longest = max(longest, p.Timeout)
	}
	return 3*longest.duration() + restWait + time.Duration(s.Calm)*time.Second/sim.FrameRate
}

// settle waits until everyone is at rest, and has been for a second.
func (s *scene) settle() {
	var (
		broken    *rule
		complaint string
		restless  time.Duration
	)
	rested := s.waitUntil(s.longestWait(), lookEvery, func() bool {
		for _, v := range s.visitors() {
			if r, text := v.unrest(); r != nil {
				broken, complaint, restless = r, string(v.name)+" "+text, s.now()
				break
			}
		}
		return s.now()-restless > time.Second
	})
	if !rested {
		s.fail(broken, "long after the last fault, %s", complaint)
	}
}

// visitors returns the visits that have not ended.
func (s *scene) visitors() (visits []*visit) {
	for _, p := range s.people {
		if p.visit != nil {
			visits = append(visits, p.visit)
		}
	}
	return visits
}

// present returns who really is in a room, and how many of them play.
func (r *room) present() (people []Actor, players int) {
	for _, v := range r.visits {
		if v.ending == notEnded {
			people = append(people, v.name)
			players += v.players()
		}
	}
	slices.Sort(people)
	return people, players
}

// unrest says what a visit is still waiting for, or has wrong.
func (v *visit) unrest() (*rule, string) {
	_, counting := v.party.Countdown()
	switch phase := v.party.Phase(); {
	case v.party.ComingBack():
		return ruleStuck, "is still finding the others"
	case phase == party.Connecting && v.entry.Do == doQuick:
		for _, other := range v.scene.visitors() {
			if other != v && other.entry.Do == doQuick && other.party.Phase() == party.Connecting && other.OtherContent == v.OtherContent {
				return ruleStuck, fmt.Sprintf("and %s are both still in the queue", other.name)
			}
		}
		return nil, ""
	case phase == party.Connecting, phase == party.Greeting, phase == party.Playing, v.room == nil:
		return ruleStuck, "is still " + phase.String()
	case counting:
		return ruleStuck, "still has a countdown"
	}
	people, players := v.room.present()
	var members []Actor
	for _, member := range v.party.Members() {
		members = append(members, actorOf(member.Name))
	}
	slices.Sort(members)
	switch full := players == v.room.Seats; {
	case v.room.host == nil && !full:
		return ruleStuck, "waits alone in the room of a quick match"
	case v.room.host != nil && !slices.Contains(people, v.room.host.name) && (!v.room.group() || v.room.On == onOwnServer):
		return ruleStuck, "waits in a room whose host has gone"
	case !slices.Equal(members, people):
		return ruleMembers, fmt.Sprintf("has the members as %v, and they are %v", members, people)
	case v.room.group():
		return v.groupUnrest()
	case full != v.party.Full():
		return ruleMembers, fmt.Sprintf("is wrong about whether the room is full, with %d of %d players", players, v.room.Seats)
	case full && v.party.Phase() == party.Waiting && v.entry.Do != doWatch:
		return ruleStuck, "still waits in a room that is full"
	}
	return nil, ""
}

// admitLatecomer has one more friend use the invite of a room with a free seat. It
// may be held for a while yet, for somebody who crashed.
func (s *scene) admitLatecomer() {
	visitors := s.visitors()
	i := slices.IndexFunc(visitors, func(v *visit) bool {
		if !v.party.Hosting() || v.entry.Do == doQuick || v.party.Rules() != s.rules || v.party.Locked() {
			return false
		}
		_, players := v.room.present()
		return (players < v.room.Seats || v.room.group()) && (v.room.On != onReferee || s.Server.MaxRefereed > 1)
	})
	if i < 0 {
		return
	}
	host, late := visitors[i], s.newPerson(latecomer, Person{Timeout: s.Server.Timeout})
	s.people = append(s.people, late)
	step := Step{Who: latecomer, Do: doJoin, Whom: host.name}
	admitted := s.waitUntil(s.longestWait(), lookEvery, func() bool {
		if late.visit == nil && (len(late.visits) == 0 || s.now()-late.visits[len(late.visits)-1].ended > 7*time.Second) {
			s.take(step)
		}
		return host.ending != notEnded || late.visit != nil && len(late.visit.party.Members()) > 0
	})
	if !admitted {
		s.fail(ruleShutOut, "%s has a free seat, and nobody can get in", host.room)
		return
	}
	s.reach(groupEvents, eventLatecomer)
	s.settle()
}

// playOnceMore sees that each full room can start a match, which everyone in it sees.
func (s *scene) playOnceMore() {
	const framesToSee = 10
	for _, v := range s.visitors() {
		v.wanted = v.played + 1
	}
	s.period = resuming
	s.note("", "Everyone gets ready.")
	var waiting *visit
	started := s.waitUntil(s.longestWait(), lookEvery, func() bool {
		for _, waiting = range s.visitors() {
			if waiting.room == nil {
				continue
			}
			_, players := waiting.room.present()
			seen := waiting.played >= waiting.wanted && (waiting.match == nil || waiting.match.Confirmed().Frame >= framesToSee)
			if enough := players == waiting.room.Seats || waiting.room.group() && players >= 2; enough && !seen {
				return false
			}
		}
		return true
	})
	if !started {
		s.fail(ruleNoMatch, "everyone is ready, and %s gets no match", waiting.name)
	}
}
