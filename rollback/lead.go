package rollback

// A client runs just far enough ahead of the referee for its inputs to arrive
// on time. Every ruling says how many of them the referee had in hand, which is
// the slack. The client keeps that at one frame, plus more on an uneven link.

const (
	// firstSlack is added to the round trip to guess a lead without feedback.
	firstSlack = 2
	// slackSamples is the length of the slack's moving average, and fewSamples
	// the least on which to act.
	slackSamples = 20
	fewSamples   = 4
	// maxSlip is the most that is left to the pace. Past it frames are skipped or held.
	maxSlip = 3 * oneFrame
	// lostRun is the most rulings in a row with no new input that count as an
	// uneven link. More is an outage, which no lead can cover.
	lostRun = 3
)

type lead struct {
	pacer           pacer
	mean, deviation int // of the slack
	samples         int
	unmoved         int // rulings since the acknowledgement moved
	after           int // the feedback of inputs up to this frame is out of date
	hold            int // ticks to wait
}

func (l *lead) sample(frame, ack int, moved bool) {
	if l.unmoved++; moved {
		l.unmoved = 0
	}
	if ack <= l.after || l.unmoved > lostRun {
		return
	}
	slack := min(max(ack-frame, -maxLead), maxLead) * oneFrame
	l.samples = min(l.samples+1, slackSamples)
	l.mean += (slack - l.mean) / l.samples
	l.deviation += (min(max(slack-l.mean, l.mean-slack), maxSlip) - l.deviation) / slackSamples
}

// restart forgets the feedback, after the lead has changed at the given frame.
func (l *lead) restart(frame int) { l.samples, l.after = 0, frame }

// steer sets the pace or the hold, or returns how many frames to skip.
func (l *lead) steer(head int) (skip int) {
	ahead := 0
	if l.samples >= fewSamples && l.unmoved <= lostRun {
		ahead = l.mean - oneFrame - 2*l.deviation
	}
	l.pacer.update(ahead)
	switch {
	case ahead < -maxSlip, ahead < 0 && l.mean < 0:
		l.restart(head)
		return (oneFrame/2 - ahead) / oneFrame
	case ahead > 2*maxSlip:
		// Being early costs little, and a hold is seen.
		l.hold = ahead / oneFrame
	}
	return 0
}
