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

// ignoredTheStick reports whether a step found the fighter in an action that can neither
// move nor block, and left them in it.
func (f *Fighter) ignoredTheStick(was *Fighter) bool {
	if f.Action != was.Action || f.Frame != was.Frame+1 && was.Hitstop == 0 {
		return false
	}
	switch f.Action {
	case Jump:
		return f.Stance == Airborne && was.Stance == Airborne
	case Attack, Hitstun, Juggled, Knockdown, Wakeup, Land, DashForward, DashBack, Throwing, ThrowBroken, Rewind:
		return true
	}
	return false
}
