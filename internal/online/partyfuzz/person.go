package partyfuzz

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/partyfuzz/world"
	"github.com/backstep-game/backstep/internal/play/match"
)

// fightFrames bounds a match once its players are trying to win it.
const fightFrames = 600

// person is someone at a game's screens.
type person struct {
	computer
	Person
	random *rand.Rand
	visit  *visit   // nil unless they are in a room, or on their way into one
	visits []*visit // all so far
	room   *room    // the latest whose invite they could pass on
	played int      // matches begun
	fought int      // and not just watched
	wanted int      // in all, once the scene is resuming
}

// entry is a way into a room: what they would type.
type entry struct {
	Step
	invited *room // with join and watch
}

func (s *scene) newPerson(name Actor, habits Person) *person {
	p := &person{Person: habits, random: s.newRandom()}
	p.computer = s.newComputer(name, p)
	p.machine.Latency, p.machine.Loss = habits.Latency.duration(), habits.Loss
	p.boot()
	return p
}

// choice returns what a step has the person do, or nil if they cannot.
func (p *person) choice(step Step) func() {
	if p.restarting || p.process.Frozen() && !p.process.Dead() || p.scene.now() < p.hungUntil && !p.process.Dead() {
		return nil
	}
	switch step.Do {
	case doHost, doQuick:
		return func() { p.startAndEnter(entry{Step: step}) }
	case doJoin, doWatch:
		if invited := p.scene.person(step.Whom).room; invited != nil {
			return func() { p.startAndEnter(entry{step, invited}) }
		}
	}
	v := p.visit
	if v == nil {
		return nil
	}
	switch phase := v.party.Phase(); {
	case step.Do == doLeave:
		return v.leave
	case step.Do == doNewer:
		return v.network.sendNewerMessage
	case v.entry.Do == doWatch:
	case step.Do == doPick && phase == party.Selecting:
		return func() {
			// The screen may have come since the last frame, and be gone by the next.
			v.checkPick()
			v.party.Pick(0, (v.fighter+1)%uint8(len(p.scene.rules.Characters)), 0)
			v.checkPick()
		}
	case step.Do == doReady || step.Do == doUnready:
		return func() { v.party.SetReady(step.Do == doReady) }
	case step.Do == doBack && phase == party.Finished:
		return v.party.BackToSelect
	case step.Do == doCorrupt && phase == party.Playing && v.match != nil && v.match.Local() != 0:
		return v.corrupt
	case v.party.Group():
		return v.groupChoice(step)
	}
	return nil
}

func (p *person) startAndEnter(e entry) {
	if p.process.Dead() {
		p.boot()
	}
	if p.visit != nil {
		p.visit.leave()
	}
	p.enter(e, nil)
}

func (p *person) killed() {
	for _, v := range p.visits {
		v.crash()
	}
}

func (p *person) stop(func()) {} // Only the server is told to.

// started goes back to the room that a crash interrupted: after a reload as the
// title screen does, and otherwise by the same command.
func (p *person) started(after Action) {
	if len(p.visits) == 0 {
		return
	}
	before := p.visits[len(p.visits)-1]
	if before.ending != byCrash {
		return
	}
	if after != doReload {
		p.enter(before.entry, nil)
		return
	}
	// A game that was killed on its way back has left the seat of the one before.
	seated := before
	for seated.room == nil && seated.before != nil {
		seated = seated.before
	}
	saved := p.disk.findSeat(func(seat *netplay.SavedSeat) bool { return seated.room != nil && seat.Invite == seated.room.invite })
	switch {
	case saved != nil && !before.entry.saves(&saved.seat): // It is from an earlier visit.
		p.enter(p.lastEntry(seated.room, &saved.seat), new(saved.seat))
	case saved != nil:
		p.enter(before.entry, new(saved.seat))
	case before.entry.invited != nil: // The invite is still in the page's address.
		p.enter(before.entry, nil)
	case p.scene.isOwedSeat(before):
		p.scene.fail(ruleSeatNotKept, "%s reloaded in time, and has no saved seat to go back to", p.name)
	}
}

// repeats reports whether two ways in are the same command.
func (e entry) repeats(other entry) bool {
	return e.Do == other.Do && e.Room == other.Room && e.Couch == other.Couch && e.invited == other.invited
}

// saves reports whether this way into a room can have left a seat.
func (e entry) saves(seat *netplay.SavedSeat) bool {
	return (e.Do == doWatch) == seat.Spectate && (e.Do != doJoin || seat.Room == nil)
}

// lastEntry returns the way in which the person last took a seat in a room.
func (p *person) lastEntry(r *room, seat *netplay.SavedSeat) (last entry) {
	for _, v := range p.visits {
		if v.room == r && v.entry.saves(seat) {
			last = v.entry
		}
	}
	return last
}

func (p *person) enter(e entry, seat *netplay.SavedSeat) {
	s := p.scene
	v := &visit{person: p, entry: e, room: e.invited, process: p.process, began: s.now(), ended: never}
	if len(p.visits) > 0 {
		v.follow(p.visits[len(p.visits)-1], seat != nil)
	}
	p.visit, p.visits = v, append(p.visits, v)
	v.network = &network{scene: s, Network: world.Network{Process: p.process, Own: world.ServerConfig{Observe: s.observeSeats, Tamper: s.plant.tamper}}}
	files := p.disk.in(p.process)
	options := netplay.Options{
		Options: match.Options{
			Rules: p.rules(), Frames: cmp.Or(p.Frames, s.Calm+fightFrames), Recordings: files, Background: p.background(),
			OnResult: v.hearResult, Step: v.step,
		},
		Name: string(p.name), Timeout: p.Timeout.duration(), Spectate: e.Do == doWatch, Couch: e.Couch + 1, Progress: p.log,
		World: netplay.World{Network: v.network, Seats: &seatStore{folder: files}, Random: p.random, Unpack: s.unpack},
		Mods:  s.pack(p.rules()), TakesMods: p.TakesMods,
	}
	switch ctx := context.Background(); {
	case seat != nil:
		v.party = netplay.Rejoin(ctx, options, seat)
	case e.Do == doHost:
		v.party = netplay.Host(ctx, options, s.hosted(e.Room))
	case e.Do == doQuick:
		v.party = netplay.QuickMatch(ctx, options, s.server.machine.URL())
	default:
		v.party = netplay.Join(ctx, options, e.invited.invite)
	}
	v.nextFrame = v.frame
	p.process.After(0, v.nextFrame)
}

func (p *person) rules() *sim.Rules {
	if p.OtherContent {
		return p.scene.otherRules
	}
	return p.scene.rules
}

func (s *scene) hosted(r Room) netplay.Room {
	hosted := netplay.Room{Seats: r.Seats, Referee: r.On == onReferee, House: r.house()}
	if r.On != onOwnServer {
		hosted.Server = s.server.machine.URL()
	}
	if r.Arena {
		hosted.Format = match.Format{Mode: sim.ModeArena, KOs: 1, Seconds: uint16(2 + s.Calm/sim.FrameRate)}
	}
	for range r.Bots {
		hosted.Format.Bots = append(hosted.Format.Bots, match.CPU{Level: bot.Easy})
	}
	return hosted
}
