package partyfuzz

import (
	"context"
	"slices"

	"github.com/backstep-game/backstep/internal/evening"
)

// shrinkBudget bounds a shrink in scenes tried, and not in time, so that one
// failure always shrinks to the same case.
const shrinkBudget = 400

type shrinker struct {
	ctx     context.Context
	stage   *stage
	best    *Case
	failure *Failure
	budget  int
	changed bool
}

// shrink returns the smallest case that it finds to fail in the same way, and how that fails.
func shrink(ctx context.Context, st *stage, c *Case, failure *Failure) (*Case, *Failure) {
	s := &shrinker{ctx: ctx, stage: st, best: c, failure: failure, budget: shrinkBudget, changed: true}
	for s.changed {
		s.changed = false
		s.dropSteps()
		s.dropPeople()
		s.try(func(c *Case) { c.Calm = 0 })
		s.plainPeople()
		s.plainSteps()
	}
	s.best.Found.Check, s.best.Found.At = s.failure.Check, s.failure.At
	return s.best, s.failure
}

// try keeps a change if the case still breaks the same rule of the same check.
func (s *shrinker) try(change func(*Case)) bool {
	c := s.best.clone()
	change(c)
	same := c.Calm == s.best.Calm && slices.Equal(c.People, s.best.People) && slices.Equal(c.Steps, s.best.Steps)
	if same || s.budget == 0 || s.ctx.Err() != nil || c.validate() != nil {
		return false
	}
	s.budget--
	failure := s.stage.play(c).Failure
	if failure == nil || failure.rule != s.failure.rule || failure.told != s.failure.told {
		return false
	}
	s.best, s.failure, s.changed = c, failure, true
	return true
}

func (s *shrinker) dropSteps() {
	for size := len(s.best.Steps) / 2; size > 0; size /= 2 {
		for end := len(s.best.Steps); end >= size; end -= size {
			s.try(func(c *Case) { c.Steps = slices.Delete(c.Steps, end-size, end) })
		}
	}
}

// dropPeople takes out each person with their steps, and with their seat if need be.
func (s *shrinker) dropPeople() {
	for i := len(s.best.People) - 1; i >= 0; i-- {
		if s.try(func(c *Case) { c.dropPerson(i) }) {
			continue
		}
		s.try(func(c *Case) {
			c.dropPerson(i)
			for j := range c.Steps {
				if room := &c.Steps[j].Room; room.Seats > 2 {
					room.Seats--
				}
			}
		})
	}
}

func (c *Case) dropPerson(i int) {
	c.People = slices.Delete(c.People, i, i+1)
	c.Steps = slices.DeleteFunc(c.Steps, func(s Step) bool { return s.Who == names[i] || s.Whom == names[i] })
	for j := range c.Steps {
		for _, who := range []*Actor{&c.Steps[j].Who, &c.Steps[j].Whom} {
			if at := slices.Index(names, *who); at > i {
				*who = names[at-1]
			}
		}
	}
}

func (s *shrinker) plainPeople() {
	for _, plainer := range []func(*Person){
		func(p *Person) { p.Loss = 0 },
		func(p *Person) { p.OtherContent = false },
		func(p *Person) { p.TakesMods = false },
		func(p *Person) { p.Matches = 0 },
		func(p *Person) { p.Matches = min(p.Matches, 1) },
		func(p *Person) { p.Frames = 0 },
		func(p *Person) { p.Think = 0 },
		func(p *Person) { p.Latency = min(p.Latency, 10) },
		func(p *Person) { p.Timeout = s.best.Server.Timeout },
	} {
		everyone := s.try(func(c *Case) {
			for i := range c.People {
				plainer(&c.People[i])
			}
		})
		for i := 0; !everyone && i < len(s.best.People); i++ {
			s.try(func(c *Case) { plainer(&c.People[i]) })
		}
	}
}

func (s *shrinker) plainSteps() {
	for i := range s.best.Steps {
		for _, plainer := range []func(*Step){
			func(s *Step) { s.Wait = 0 },
			func(s *Step) { s.Until = "" },
			func(s *Step) { s.For = 0 },
			func(s *Step) { s.For = s.For / 200 * 100 },
			func(s *Step) { s.Room.Bots = 0 },
			func(s *Step) { s.Room.Arena = false },
			func(s *Step) { s.Room.Sets, s.Room.FirstTo = 0, min(s.Room.FirstTo, 1) },
			func(s *Step) {
				if s.Room.group() {
					s.Room.Rotation = evening.WinnerStays
				}
			},
			func(s *Step) {
				if s.Do == doPowerCut {
					s.Do = doCrash
				}
			},
		} {
			s.try(func(c *Case) { plainer(&c.Steps[i]) })
		}
	}
}
