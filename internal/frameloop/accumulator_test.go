package frameloop

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// display returns the times between frames whose instants are each off by up to jitter.
func display(hz float64, jitter time.Duration) func() time.Duration {
	random := rand.New(rand.NewPCG(1, 2))
	var frame float64
	var last time.Duration
	return func() time.Duration {
		frame++
		now := time.Duration(frame/hz*float64(time.Second) + (random.Float64()*2-1)*float64(jitter))
		elapsed := now - last
		last = now
		return elapsed
	}
}

func TestKeepsTimeAtAnyRateAndPace(t *testing.T) {
	for _, hz := range []float64{24, 30, 58, 59.94, 60, 75, 120, 144, 240} {
		for _, pace := range []float64{0.25, 0.98, 1, 1.02, 4} {
			var a Accumulator
			next, steps, frames := display(hz, time.Millisecond), 0, math.Round(hz*100)
			for range int(frames) {
				steps += a.Advance(next(), pace)
			}
			if want := frames / hz * 60 * pace; math.Abs(float64(steps)-want) > 1.6 {
				t.Errorf("%v Hz at pace %v: %d steps, want %.1f", hz, pace, steps, want)
			}
		}
	}
}

func TestSixtyHertzDoesNotFlicker(t *testing.T) {
	// In 100 s a 59.94 Hz display falls six steps behind.
	for hz, want := range map[float64]int{60: 0, 59.94: 6} {
		var a Accumulator
		next, uneven := display(hz, 2*time.Millisecond), 0
		for frame := range 6100 {
			if steps := a.Advance(next(), 1); frame >= 100 && (steps != 1 || a.Blend() != 1) {
				uneven++
			}
		}
		if uneven > want {
			t.Errorf("%v Hz: %d frames were blended or did not take one step, want at most %d", hz, uneven, want)
		}
	}
}

func TestFastDisplayMovesEvenly(t *testing.T) {
	var a Accumulator
	next, steps := display(144, 0), 0
	for frame := 1; frame < 1000; frame++ {
		steps += a.Advance(next(), 1)
		if got, want := float64(steps)+a.Blend(), float64(frame)*60/144; math.Abs(got-want) > 1e-3 {
			t.Fatalf("frame %d is drawn at step %v, want %v", frame, got, want)
		}
	}
}

func TestHitchIsCapped(t *testing.T) {
	var a Accumulator
	if got := a.Advance(time.Hour, 1); got != 15 {
		t.Errorf("an hour's sleep took %d steps", got)
	}
	if got := a.Advance(-time.Hour, 1); got != 0 {
		t.Errorf("a clock set back took %d steps", got)
	}
}
