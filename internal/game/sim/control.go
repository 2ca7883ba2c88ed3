package sim

import "math"

const (
	// facedLeft marks an entry of Control.Path made while facing left.
	facedLeft = 0x10
	// chordFrames is how far apart two presses can be and still count as together.
	chordFrames = 2
)

func (t *step) readInputs(inputs []Input) {
	for slot := range t.Slots() {
		f := &t.Fighters[slot]
		in, running := t.heard(inputs[slot]), t.running(f)
		if t.has(Platforming) {
			if t.has(Weapons) {
				in = t.readTrigger(slot, in, running)
			}
			t.readAirJump(slot, in, running)
		}
		f.Control.take(in, running, f.Heading(), t.tuning)
	}
}

// heard returns what counts of an input now.
func (s *State) heard(in Input) Input {
	if in = in.Clean(); s.Phase >= Outro || in&Gone != 0 {
		return in & Gone
	}
	return in
}

// running is false while time stands still for a fighter, and so for their player's hands.
func (s *State) running(f *Fighter) bool { return f.Hitstop == 0 && s.Freeze == 0 }

// readTrigger notes a press that is for the weapon, which waits as long as any
// other, and returns what is left of the input for the fighter.
func (t *step) readTrigger(slot int, in Input, running bool) Input {
	gear := &t.Arena.Gear[slot]
	if running {
		gear.FireAsked = max(gear.FireAsked, 1) - 1
	}
	if in&Special != 0 && gear.WeaponState != Unarmed {
		gear.FireAsked = t.tuning.Buffer
	}
	return t.takeTrigger(slot, in)
}

// readAirJump notes a press of up, which waits likewise to be a second jump.
func (t *step) readAirJump(slot int, in Input, running bool) {
	gear := &t.Arena.Gear[slot]
	if running {
		gear.JumpAsked = max(gear.JumpAsked, 1) - 1
	}
	if in&^t.Fighters[slot].Control.Held&Up != 0 {
		gear.JumpAsked = t.tuning.Buffer
	}
}

// Heading is the way that counts as forward for what is pressed now: the way
// the fighter faces, or will turn to face as soon as they can.
func (f *Fighter) Heading() int8 {
	if f.Stance == Airborne || f.Action == Attack {
		return f.Facing
	}
	return f.Side
}

func (c *Control) age(in Input, tuning *Tuning) {
	if (in^c.Held)&Directions == 0 && c.Dwell[0] < math.MaxUint8 {
		c.Dwell[0]++
	}
	if c.Pressed|c.With == 0 {
		return
	}
	if c.Age++; c.Age >= tuning.Buffer {
		c.Pressed, c.With, c.Direction, c.Motions, c.Age = 0, 0, 0, 0, 0
	}
}

func (c *Control) take(in Input, running bool, heading int8, tuning *Tuning) {
	if running {
		c.age(in, tuning)
	}
	if direction := in.Numpad(1); direction != c.Path[0]&^facedLeft {
		copy(c.Path[1:], c.Path[:])
		copy(c.Dwell[1:], c.Dwell[:])
		c.Path[0], c.Dwell[0] = direction, 1
	}
	c.Path[0] &^= facedLeft
	if heading < 0 {
		c.Path[0] |= facedLeft
	}
	if pressed := in &^ c.Held & Buttons; pressed != 0 {
		c.With = (c.With | c.Pressed) & in &^ pressed
		if c.Age > chordFrames {
			c.With = 0
		}
		c.Pressed, c.Age = pressed, 0
		c.Direction = in.Numpad(heading)
		c.Motions = c.motionsMade(heading, tuning.MotionGap)
		if tuning.Charges {
			c.Motions |= c.chargesMade(heading, tuning.MotionGap)
		}
		if c.Direction == 6 && c.Motions == 0 {
			c.settle() // or 6H and then 236 would be 623
		}
	}
	c.Held = in
}

// settle makes the stick's direction count as long held, and so no part of a
// double tap or of a quick motion.
func (c *Control) settle() { c.Dwell[0] = math.MaxUint8 }

// spend uses up the waiting press. It can still be the first half of a chord.
func (c *Control) spend() {
	c.With |= c.Pressed
	c.Pressed = 0
}

// asksFor reports whether the waiting press is this command.
func (c *Control) asksFor(command *Command) bool {
	return c.Pressed&command.Buttons != 0 && (c.Pressed|c.With)&command.Buttons == command.Buttons &&
		(command.Motion == NoMotion || c.Motions>>command.Motion&1 != 0) && command.Allows(c.Direction)
}

// motionsMade returns the motions that the stick has just traced. One that was
// begun before the fighters changed sides counts as it was begun.
func (c *Control) motionsMade(heading int8, gap uint8) (made uint8) {
	if c.Dwell[0] > gap || !c.wasDown() {
		return 0
	}
	turned := c.turned(heading)
	for motion := Motion236; motion <= Motion236236; motion++ {
		_, ok := c.trace(motion, heading, gap)
		if !ok && turned {
			first, mirrored := c.trace(motion, -heading, gap)
			ok = mirrored && facedAway(c.Path[first], heading)
		}
		if ok {
			made |= 1 << motion
		}
	}
	// Two quarter circles pass through 6, 2 and 3, but are not meant as that.
	if made>>Motion236236&1 != 0 {
		made &^= 1 << Motion623
	}
	return made
}

// wasDown reports whether the path passes through 2, as every motion does.
func (c *Control) wasDown() bool {
	for _, entry := range &c.Path {
		if entry&^facedLeft == 2 {
			return true
		}
	}
	return false
}

// turned reports whether any of the path was made while facing the other way.
func (c *Control) turned(heading int8) bool {
	for _, entry := range &c.Path {
		if facedAway(entry, heading) {
			return true
		}
	}
	return false
}

func facedAway(entry uint8, heading int8) bool { return (entry&facedLeft != 0) == (heading > 0) }

// chargesMade returns the charges that the stick has just let go.
func (c *Control) chargesMade(heading int8, gap uint8) (made uint8) {
	now := c.direction(0, heading)
	if now%3 == 0 && c.Charged(ChargeBack, heading, gap) {
		made |= 1 << ChargeBack
	}
	if now >= 7 && c.Charged(ChargeDown, heading, gap) {
		made |= 1 << ChargeDown
	}
	return made
}

// Charged reports whether a charge's first direction was held for long enough, until
// at most gap frames ago.
func (c *Control) Charged(motion Motion, heading int8, gap uint8) bool {
	held, waited := 0, 0
	for i := range c.Path {
		digit := c.direction(i, heading)
		if motion == ChargeBack && digit%3 == 1 || motion == ChargeDown && digit >= 1 && digit <= 3 {
			held += int(c.Dwell[i])
		} else if waited += int(c.Dwell[i]); held > 0 || waited > int(gap) {
			break
		}
	}
	return held >= ChargeFrames
}

// trace looks back along the path for the motion's directions in order, with at
// most gap frames from each to the next, and returns the entry where it began.
func (c *Control) trace(motion Motion, facing int8, gap uint8) (first int, ok bool) {
	steps := motion.String()
	if motion == Motion63214 {
		steps = "624" // the diagonals of a half circle are easily missed
	}
	want, waited := len(steps)-1, 0
	wanted := faced(steps[want]-'0', facing)
	for i := range c.Path {
		if c.Path[i]&^facedLeft != wanted {
			if waited += int(c.Dwell[i]); waited > int(gap) {
				break
			}
			continue
		}
		if want == 0 {
			// Walking forward and then making 236 passes through 6, 2 and 3 as well.
			walked := motion == Motion623 && c.direction(0, facing) == 6 && c.Dwell[i] > gap
			return i, !walked
		}
		want--
		wanted = faced(steps[want]-'0', facing)
		if waited = int(c.Dwell[i]); waited > int(gap) {
			break
		}
	}
	return 0, false
}

// direction returns an entry of the path as numpad for the given facing.
func (c *Control) direction(i int, facing int8) uint8 { return faced(c.Path[i]&^facedLeft, facing) }

// faced turns a digit from facing right to a given facing, or back.
func faced(digit uint8, facing int8) uint8 {
	if facing < 0 {
		return mirrorNumpad(digit)
	}
	return digit
}

func mirrorNumpad(digit uint8) uint8 {
	if digit == 0 {
		return 0
	}
	return digit + 2 - (digit-1)%3*2
}

// doubleTap returns 1 or -1 if right or left has just been tapped twice, or 0.
func (c *Control) doubleTap(tuning *Tuning) int8 {
	// The second tap may be over already, if it was made before the fighter was free.
	at, age := 0, int(c.Dwell[0])
	if c.direction(0, 1) == 5 {
		at, age = 1, age+int(c.Dwell[1])
	}
	tap := c.direction(at, 1)
	if age > int(tuning.Buffer) || tap != 4 && tap != 6 ||
		c.direction(at+1, 1) != 5 || c.Dwell[at+1] > tuning.DashGap ||
		c.direction(at+2, 1) != tap || c.Dwell[at+2] > tuning.DashGap {
		return 0
	}
	return int8(tap) - 5
}
