package partyfuzz

import (
	"math/rand/v2"
	"slices"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/rollback"
)

// deal makes the case of one run of a search. It first writes a scene in which all
// goes well, and then puts mishaps into it, so that most steps find someone in a room.
func deal(seed uint64, run int, plant string) *Case {
	d := dealer{Rand: rand.New(rand.NewPCG(seed, rollback.ChainChecksum(seed, uint64(run))))}
	d.Case = &Case{Version: format.Version, Found: Found{Seed: seed, Run: run}, Plant: plant, Seed: d.Uint32()}
	d.usualTimeout = pick(d, Millis(3000), 4000, 4000, 6000, 15_000)
	d.Server = Server{Timeout: d.timeout(), MaxRefereed: pick(d, 1, 32, 32)}
	d.Calm = pick(d, 0, 0, 0, 0, 0, 120, 400, 1000)
	for range d.between(2, len(names)) {
		d.People = append(d.People, d.person())
	}
	if d.group = d.oneIn(4); d.group {
		d.gatherGroup()
	}
	for free := names[:len(d.People)]; !d.group && len(free) >= 2 && (len(d.Steps) == 0 || d.oneIn(2)); {
		free = d.gather(free)
	}
	for range pick(d, 1, 2, 2, 3, 4, 6, 8, 12) {
		// Half come once everyone has been asked in.
		at := min(d.between(1, 2*len(d.Steps)), len(d.Steps))
		d.Steps = slices.Insert(d.Steps, at, d.mishap()...)
	}
	return d.Case
}

type dealer struct {
	*rand.Rand
	*Case
	usualTimeout Millis
	group        bool // the scene is of one
}

func pick[T any](d dealer, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dealer) between(least, most int) int { return least + d.IntN(most-least+1) }
func (d dealer) oneIn(n int) bool            { return d.IntN(n) == 0 }
func (d dealer) anyone() Actor               { return names[d.IntN(len(d.People))] }

func (d dealer) anyoneBut(who Actor) Actor {
	for {
		if other := d.anyone(); other != who {
			return other
		}
	}
}

func (d dealer) timeout() Millis {
	if d.oneIn(5) {
		return pick(d, Millis(2000), 3000, 8000, 15_000, 20_000, 60_000)
	}
	return d.usualTimeout
}

// pause is mostly within a round trip or two, which is where protocols go wrong.
func (d dealer) pause() Millis {
	return Millis(d.between(0, pick(d, 0, 40, 300, 300, 1000, 3000)))
}

// span is how long a fault lasts: briefly, about a time-out, or well past it.
func (d dealer) span() Millis {
	timeout := int(d.usualTimeout)
	return Millis(pick(d, d.between(1, 500), d.between(1, timeout), d.between(1, timeout), d.between(timeout-1500, timeout+1500), d.between(timeout, 25_000)))
}

func (d dealer) person() Person {
	return Person{
		Latency: Millis(d.between(0, pick(d, 10, 40, 150))), Loss: pick(d, 0, 0, 0, 1, 5), Timeout: d.timeout(),
		Frames: pick(d, 0, 0, 0, 0, 0, d.between(1, 30), d.between(30, 200)),
		Think:  d.pause(), Matches: pick(d, 0, 1, 2, 2, 3, 3, 3, 4, 4, 4), OtherContent: d.oneIn(30), TakesMods: d.oneIn(2),
	}
}

func (d dealer) room(people int) Room {
	room := Room{On: pick(d, venues...), Seats: d.between(2, min(people, 4))}
	room.Arena, room.FirstTo = room.Seats > 2 || d.oneIn(6), pick(d, 0, 0, 1, 2)
	if room.Arena && d.oneIn(3) {
		room.Bots = d.between(0, 4-room.Seats)
	}
	return room
}

// couch returns how many more than one take some of the free seats.
func (d dealer) couch(free int) int {
	if free == 1 || !d.oneIn(3) {
		return 0
	}
	return d.between(1, free-1)
}

// gather brings some of the people together, and returns the rest.
func (d dealer) gather(people []Actor) (rest []Actor) {
	if d.oneIn(8) {
		askers := d.between(2, len(people))
		for _, who := range people[:askers] {
			d.Steps = append(d.Steps, Step{Wait: d.pause(), Who: who, Do: doQuick})
		}
		return people[askers:]
	}
	host, room := people[0], d.room(len(people))
	couch := d.couch(room.Seats - 1)
	d.Steps = append(d.Steps, Step{Who: host, Do: doHost, Room: room, Couch: couch})
	rest = people[1:]
	for free := room.Seats - 1 - couch; free > 0; free, rest = free-1-couch, rest[1:] {
		couch = d.couch(free)
		d.Steps = append(d.Steps, Step{Wait: d.pause(), Who: rest[0], Do: doJoin, Whom: host, Couch: couch})
	}
	for ; len(rest) > 0 && d.oneIn(2); rest = rest[1:] {
		d.Steps = append(d.Steps, Step{Wait: d.pause(), Who: rest[0], Do: doWatch, Whom: host})
	}
	return rest
}

// gatherGroup brings everyone into one room, where they take turns.
func (d dealer) gatherGroup() {
	room := Room{On: pick(d, onOwnServer, onServer, onServer, onReferee), Seats: 2, Rotation: pick(d, evening.Rotations()...), FirstTo: pick(d, 1, 1, 2), Sets: pick(d, 0, 0, 0, 0, 1, 3)}
	if !room.Rotation.IsBracket() && d.oneIn(4) {
		room.Arena, room.Seats = true, d.between(2, 4)
	}
	d.Steps = append(d.Steps, Step{Who: names[0], Do: doHost, Room: room})
	for _, who := range names[1:len(d.People)] {
		d.Steps = append(d.Steps, Step{Wait: d.pause(), Who: who, Do: pick(d, doJoin, doJoin, doJoin, doJoin, doJoin, doJoin, doJoin, doWatch), Whom: names[0]})
	}
}

// mishap is a step or two that were not in the plan.
func (d dealer) mishap() []Step {
	s := Step{Wait: d.pause(), Who: d.anyone(), Until: pick(d, "", "", "", whenWaiting, whenGreeting, whenSelecting, whenPlaying, whenPlaying, whenPlaying, whenFinished)}
	if d.oneIn(8) {
		s.Who, s.Until, s.For = theServer, "", d.span()
		s.Do = pick(d, doCrash, doCrash, doPowerCut, doStop, doStop, doFreeze, doOutage, doStallDisk, doFillDisk, doStallLog)
		return []Step{s}
	}
	s.Do = pick(d,
		doHost, doJoin, doJoin, doWatch, doQuick, doLeave, doLeave, doLeave, doLeave, doPick, doPick, doReady, doUnready, doBack, doNewer, doCorrupt,
		doReload, doReload, doReload, doReload, doCrash, doCrash, doCrash, doPowerCut,
		doFreeze, doHang, doOutage, doOutage, doOutage, doBlockUDP, doStallDisk, doFillDisk, doStallLog)
	if d.group && d.oneIn(4) {
		s.Do = pick(d, doSitOut, doSitOut, doQueue, doSay, doRemove, doLock, doRotate)
	}
	if d.group && d.oneIn(3) { // It takes longer than a match, and much of it turns on the host.
		s.Who, s.Wait = pick(d, s.Who, names[0]), s.Wait+Millis(d.between(0, 6000))
	}
	rule, _ := s.Do.rule()
	if rule.hasWhom {
		s.Whom = d.anyoneBut(s.Who)
	}
	switch s.Do {
	case doHost:
		s.Room = d.room(len(d.People))
	case doJoin, doWatch:
		s.Until = ""
		if s.Do == doJoin {
			s.Couch = d.couch(2)
		}
	case doLeave:
		if d.oneIn(2) { // They, or somebody else, come in afterwards.
			next := pick(d, s.Who, d.anyone())
			return []Step{s, {Wait: d.pause(), Who: next, Do: doJoin, Whom: d.anyoneBut(next)}}
		}
	case doCorrupt:
		s.Until, s.Wait = whenPlaying, s.Wait%500
	case doBack:
		s.Until, s.Wait = whenFinished, 0
	case doPick:
		s.Until, s.Wait = whenSelecting, 0
		return []Step{s, {Until: pick(d, moments...), Wait: 200 + d.pause(), Who: s.Who, Do: doReload, For: 1 + d.pause()}}[:d.between(1, 2)]
	case doReload, doCrash, doPowerCut:
		s.For = pick(d, 0, 1+d.pause(), 1+d.pause(), d.span())
	case doBlockUDP:
		s.Whom, s.For = pick(d, s.Whom, s.Whom, theServer), d.span()
	default:
		if rule.lasts {
			s.For = d.span()
		}
	}
	return []Step{s}
}
