// Package frameloop decides how many steps of the simulation each drawn frame
// takes, on a display of any rate. It reads no clock and draws nothing.
package frameloop

import (
	"math"
	"time"
)

const (
	// Rate is the steps in a second, at a pace of 1.
	Rate = 60
	// Longest is the most time that one drawn frame makes up for. After a longer
	// hitch the game resumes instead of racing to catch up.
	Longest = 250 * time.Millisecond
	// slack is how far, in steps, the debt may stray outside 0 to 1 while the
	// display keeps time with the simulation. Without it, jitter in the frame
	// times alternates no step with two whenever the debt is near a whole number.
	slack = 0.3
	// inStep is how near to a whole number of steps a frame counts as keeping time.
	inStep = 0.05
	// smoothing is the weight of each frame in the measured rate.
	smoothing = 0.05
)

// Accumulator holds the time that has passed but has not been simulated. The
// zero value is ready.
type Accumulator struct {
	debt     float64 // in steps
	perFrame float64 // steps in a drawn frame, smoothed
}

// Advance adds a drawn frame's time and returns the number of steps to take.
// pace scales the Rate.
func (a *Accumulator) Advance(elapsed time.Duration, pace float64) int {
	due := min(max(elapsed, 0), Longest).Seconds() * Rate * pace
	if a.perFrame == 0 {
		a.perFrame = due
	}
	// One hitch says nothing about the display.
	a.perFrame += smoothing * min(due-a.perFrame, 0.5)
	a.debt += due

	steps := max(math.Floor(a.debt), 0)
	if usual, ok := a.usual(); ok && a.debt-usual >= -slack && a.debt-usual < 1+slack {
		steps = usual
	}
	a.debt -= steps
	return int(steps)
}

// Blend says where to draw, from 0 (the state before the last step) to 1 (the
// state after it). A display that keeps time with the simulation always gets 1,
// since blending there would only add delay.
func (a *Accumulator) Blend() float64 {
	if _, ok := a.usual(); ok {
		return 1
	}
	return min(max(a.debt, 0), 1)
}

// usual returns the whole number of steps that a drawn frame takes, if it is one.
func (a *Accumulator) usual() (float64, bool) {
	whole := math.Round(a.perFrame)
	return whole, whole >= 1 && math.Abs(a.perFrame-whole) <= inStep*whole
}
