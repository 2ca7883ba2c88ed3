package fuzz

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
)

const (
	// lag is how many runs later a search acts on what a run reached. It is fixed so that
	// the number of workers does not change what is found.
	lag = 24
	// maxNovelties bounds the corpus. Past it, only a name's new highest value is kept.
	maxNovelties = 8192
	// A place that has been tried so often gives way to another that reaches the same.
	staleAfter = 6
)

// novelty is a thing that a state can reach.
type novelty struct {
	name  string
	value int
}

// sighting is the first frame of a run to reach a novelty.
type sighting struct {
	novelty
	frame int
	last  bool // the match cannot go on from there
}

// scout plays a case offline, with no checks, and returns what it reaches if it is to look.
// Before each frame it calls press, and after each see, unless they are nil.
func (t *trial[G, S, I]) scout(look bool, press func(*S), see func(*solo[S, I])) (sightings []sighting) {
	var (
		run    = t.boot(offline)
		seen   = map[novelty]bool{}
		before []novelty // of the last frame, most of which this one will repeat
		count  int
		last   bool
	)
	reach := func(name string, value int) {
		n := novelty{name, value}
		if count++; count > len(before) {
			before = append(before, n)
		} else if before[count-1] == n {
			return
		}
		if before[count-1] = n; !seen[n] && len(sightings) < maxNovelties {
			seen[n], sightings = true, append(sightings, sighting{n, run.frame, last})
		}
	}
	for over := t.match.Over(&run.state); run.frame < t.Frames && !over; {
		if press != nil {
			press(&run.state)
		}
		t.advance(run, t.opening)
		over = t.match.Over(&run.state)
		if see != nil {
			see(run)
		}
		if look && t.match.Novelty != nil {
			count, last = 0, over || t.lead-t.match.FirstFrame+run.frame >= min(t.match.MaxFrames, casefile.MaxFrames)
			t.match.Novelty(&run.state, reach)
		}
	}
	return sightings
}

// played returns the inputs of the case's first frames as the offline machine steps them.
func (t *trial[G, S, I]) played(frames int) []casefile.Presses {
	slots := make([]casefile.Presses, len(t.Peers))
	for slot := range slots {
		for frame := 1; frame <= frames; frame++ {
			words := t.toWords(t.scripted(slot, frame, t.opening))
			slots[slot].Press(words[:t.wordCount()])
		}
	}
	return slots
}

// place is a state to search on from.
type place[G any] struct {
	setup  G
	leadIn *casefile.LeadIn
}

// entry is what the corpus knows of a novelty.
type entry[G any] struct {
	value          int
	place          *place[G] // nil if it has only been reached as a match ended
	reached, picks int       // in how many runs
}

// corpus is every novelty that a search has reached.
type corpus[G any] struct {
	entries map[novelty]*entry[G]
	names   []string               // in the order in which they came
	byName  map[string][]*entry[G] // those that have a place, in order of value
	// Of the matches that started afresh, and of the others.
	fresh, sequels struct{ runs, frames int64 }
}

func newCorpus[G any]() *corpus[G] {
	return &corpus[G]{entries: map[novelty]*entry[G]{}, byName: map[string][]*entry[G]{}}
}

// add takes what a case reached, and reports whether any of that is new. It calls played
// for the case's inputs if it keeps a place.
func (c *corpus[G]) add(dealt *casefile.Case[G], sightings []sighting, played func(frames int) []casefile.Presses) (novel bool) {
	var (
		slots  []casefile.Presses
		latest *place[G]
	)
	kind := &c.sequels
	if dealt.LeadIn == nil {
		kind = &c.fresh
	}
	kind.runs, kind.frames = kind.runs+1, kind.frames+int64(dealt.Frames)
	for _, s := range slices.Backward(sightings) {
		e := c.entries[s.novelty]
		if ladder := c.byName[s.name]; e == nil {
			if len(c.entries) >= maxNovelties && (len(c.entries) >= 2*maxNovelties || len(ladder) == 0 || s.value < ladder[len(ladder)-1].value) {
				continue
			}
			e, novel = &entry[G]{value: s.value}, true
			c.entries[s.novelty] = e
		}
		if e.reached++; s.last || e.place != nil && e.picks < staleAfter {
			continue
		}
		if slots == nil {
			slots = played(s.frame)
		}
		if latest == nil || latest.leadIn.Frames != s.frame {
			latest = &place[G]{dealt.Setup, &casefile.LeadIn{Before: dealt.LeadIn, Frames: s.frame, Slots: slots}}
		}
		if e.place == nil {
			c.list(s.name, e)
		}
		e.place, e.reached, e.picks = latest, e.reached+e.picks, 0
	}
	return novel
}

func (c *corpus[G]) list(name string, e *entry[G]) {
	ladder := c.byName[name]
	if len(ladder) == 0 {
		c.names = append(c.names, name)
	}
	at, _ := slices.BinarySearchFunc(ladder, e, func(a, b *entry[G]) int { return cmp.Compare(a.value, b.value) })
	c.byName[name] = slices.Insert(ladder, at, e)
}

// pick returns where a run is to start, or nil for a fresh match. Of some name's values it
// takes one near the highest, or else a rare one.
func (c *corpus[G]) pick(random *rand.Rand) *place[G] {
	// These odds give fresh matches a third of the frames.
	fresh, sequel := c.fresh.frames/max(c.fresh.runs, 1), (c.sequels.frames+longestSequel/2)/(c.sequels.runs+1)+1
	if len(c.names) == 0 || random.Int64N(2*fresh+sequel) < sequel {
		return nil
	}
	ladder := c.byName[c.names[random.IntN(len(c.names))]]
	choose := func() *entry[G] { return ladder[random.IntN(len(ladder))] }
	if random.IntN(2) == 0 {
		choose = func() *entry[G] { return ladder[max(len(ladder)-1-bits.TrailingZeros64(random.Uint64()), 0)] }
	}
	const candidates = 4
	e := choose()
	for range candidates - 1 {
		if other := choose(); other.reached+other.picks < e.reached+e.picks {
			e = other
		}
	}
	e.picks++
	return e.place
}
