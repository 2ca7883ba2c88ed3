package sim

// Amend corrects a frame without stepping it, where the inputs that it was stepped on were
// wrong in a way that only the fighters' Controls remember, such as a direction held in
// hitstun. The state must have come of one Step from before, or from a state that differed
// from it in just that way. Amend either leaves it as Step would make it from before and
// inputs, with the same events, or returns false and changes nothing.
func Amend(rules *Rules, s, before *State, inputs []Input) bool {
	if s.Mode.Has(Platforming|Weapons) || s.Phase != before.Phase {
		return false
	}
	var controls [MaxPlayers]Control
	for slot := range s.Slots() {
		f, was, c := &s.Fighters[slot], &before.Fighters[slot], &controls[slot]
		if f.Instance != was.Instance || was.Action == Thrown {
			return false // A press may have been spent.
		}
		*c = was.Control
		c.take(before.heard(inputs[slot]), before.running(was), was.Heading(), &rules.Tuning)

		if c.Held&Gone == f.Control.Held&Gone && f.ignoredTheStick(was) && was.ignoresPress(rules, c.Pressed) {
			continue
		}
		// With the waiting press alike, and who has left, only the stick can matter.
		alike := *c
		alike.Held = alike.Held&^Buttons | f.Control.Held&Buttons
		if before.Freeze > 0 || s.Phase == Intro || f.ignoredTheStick(was) {
			alike.Held = alike.Held&Gone | f.Control.Held&^Gone
			alike.Path, alike.Dwell = f.Control.Path, f.Control.Dwell
		}
		if alike != f.Control {
			return false
		}
	}
	for slot := range s.Slots() {
		s.Fighters[slot].Control = controls[slot]
	}
	return true
}

// ignoredTheStick reports whether a step found the fighter in an action that did not read
// the stick, and left them in it.
func (f *Fighter) ignoredTheStick(was *Fighter) bool {
	if f.Action != was.Action || f.Frame != was.Frame+1 && was.Hitstop == 0 {
		return false
	}
	switch f.Action {
	case Jump:
		return f.Stance == Airborne && was.Stance == Airborne
	case Blockstun: // which asks how they guard only of a new blow
		return was.Hitstop == 0
	case Knockdown:
		return f.Frame <= uint16(f.Stun) // After that it says how they get up.
	case JumpSquat, Attack, Hitstun, Juggled, Wakeup, Land, DashForward, DashBack, Throwing, ThrowBroken, Rewind, Escape:
		return true
	}
	return false
}

// ignoresPress reports whether a press can do nothing for a fighter who stays in their action for another step.
func (f *Fighter) ignoresPress(rules *Rules, pressed Input) bool {
	switch {
	case f.Hitstop > 0:
		return true
	case pressed&Backstep != 0, f.Action == Jump, f.Action == JumpSquat:
		return pressed == 0
	case f.Action != Attack || pressed == 0:
		return true
	}
	for _, cancel := range rules.Characters[f.Character].Moves[f.Move].Cancels {
		if cancel.Has(f.Frame) {
			return false
		}
	}
	return f.Frame > chordFrames
}
