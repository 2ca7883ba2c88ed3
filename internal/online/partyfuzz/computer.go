package partyfuzz

import (
	"io"
	"time"

	"github.com/backstep-game/backstep/internal/background"
	"github.com/backstep-game/backstep/internal/online/partyfuzz/world"
)

// computer is what a person and the server have in common: a machine, the program
// on it, and all that can go wrong with them.
type computer struct {
	scene   *scene
	name    Actor
	machine *world.Machine
	disk    *disk
	program program

	process    *world.Process
	log        io.Writer // the program's, which never blocks
	hungUntil  time.Duration
	restarting bool
}

// program is the game, or the server.
type program interface {
	// started follows each start but the first, which is for the given reason.
	started(after Action)
	// killed follows a crash.
	killed()
	// stop asks it to end, and calls done when it has.
	stop(done func())
}

func (s *scene) newComputer(name Actor, p program) computer {
	return computer{scene: s, name: name, machine: s.world.NewMachine(string(name)), disk: &disk{scene: s}, program: p}
}

func (c *computer) boot() {
	c.process, c.hungUntil, c.restarting = c.machine.Start(), 0, false
	c.scene.history.ended(c.name, c.scene.now())
	c.log = terminal{c.process}
	if !c.scene.plant.logInTick {
		c.log = background.NewTerminal(c.process.Background, c.log)
	}
}

type terminal struct{ process *world.Process }

func (t terminal) Write(line []byte) (int, error) {
	t.process.Use(&t.process.Terminal, "the terminal", 0)
	return len(line), nil
}

func (c *computer) background() background.Start {
	if c.scene.plant.diskInTick {
		return func(work func() bool) func() { return func() { work() } }
	}
	return c.process.Background
}

// mishap returns what a step does to the computer, or nil if that is nothing.
func (c *computer) mishap(step Step) func() {
	s, span := c.scene, step.For.duration()
	record := func() { s.history.add(trouble{step.Who, step.Do, step.Whom, s.now(), s.now() + span}) }
	during := func(count func(change int)) func() {
		return func() {
			record()
			count(1)
			s.world.After(span, func() { count(-1) })
		}
	}
	switch step.Do {
	case doOutage:
		return during(func(change int) { c.machine.Offline += change })
	case doBlockUDP:
		return during(func(change int) { c.machine.NoUDP[s.computerOf(step.Whom).machine] += change })
	case doStallDisk:
		return during(func(change int) { c.machine.Disk.Stalled += change })
	case doFillDisk:
		return during(func(change int) { c.disk.full += change })
	case doStallLog:
		return during(func(change int) { c.machine.Terminal.Stalled += change })
	}
	if c.process.Dead() || c.restarting {
		return nil
	}
	switch step.Do {
	case doFreeze:
		return func() { record(); c.process.Freeze(span) }
	case doHang:
		return func() { record(); c.hungUntil = max(c.hungUntil, s.now()+span) }
	case doReload, doCrash, doPowerCut:
		return func() { c.goDown(step); c.kill(step) }
	case doStop:
		return func() { c.goDown(step); c.program.stop(func() { c.kill(step) }) }
	}
	return nil
}

func (c *computer) goDown(step Step) {
	c.restarting = true
	c.scene.history.add(trouble{who: c.name, what: step.Do, from: c.scene.now(), to: never})
}

// kill ends the program, and starts it again after the step's For, if it has one.
func (c *computer) kill(step Step) {
	c.program.killed()
	if step.Do == doPowerCut {
		c.process.LosePower()
	} else {
		c.process.Kill()
	}
	c.restarting = step.For > 0
	if c.restarting {
		c.scene.world.After(step.For.duration(), func() {
			c.boot()
			c.scene.note(c.name, "starts again")
			c.program.started(step.Do)
		})
	}
}
