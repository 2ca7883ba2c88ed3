package rollback

import "time"

// Time sync keeps every peer predicting the same number of frames. A peer's
// lag is how far its own frame is past the newest input of another at the
// moment that input arrives. Both lags hold the same latency, so half their
// difference is how far one peer is ahead: its advantage.

const (
	// oneFrame is a frame in the fixed point of lags and advantages.
	oneFrame = 1 << 16
	// wireLag is the unit of a lag in a packet, where it has 14 bits.
	wireLag = oneFrame / 256
	// lagSamples is the length of the lag's moving average, in ticks.
	lagSamples = 10
	// stampUnit makes a 16-bit stamp last 16 s.
	stampUnit = 250 * time.Microsecond
	// maxRoundTrip bounds samples well within the life of a stamp.
	maxRoundTrip = 4 * time.Second
	// staleLag is how long a lag is trusted without a new sample.
	staleLag = 250 * time.Millisecond
)

// linkClock measures one link.
type linkClock struct {
	lag, theirLag int
	samples       int
	sampledAt     time.Duration
	reported      bool

	// The most ticks between packets with no news: as the peer asks of us, and we of it.
	rest, askedRest int
	backoff         backoff

	stamp   uint16 // the last one received
	stampAt time.Duration

	rtt, jitter time.Duration
	timed       bool
}

func (c *linkClock) fresh(now time.Duration) bool {
	return c.samples > 0 && now-c.sampledAt < staleLag
}

// sampleLag takes a packet that brought some frames of input.
func (c *linkClock) sampleLag(now time.Duration, frames, brought int) {
	if !c.fresh(now) {
		c.samples = 0
	}
	c.sampledAt = now
	// A plain mean at first, so that the first sample already counts in full.
	weight := min(brought, max(c.askedRest, 1))
	c.samples = min(c.samples+weight, lagSamples)
	c.lag += (min(max(frames, -maxLead), maxLead)*oneFrame - c.lag) * weight / c.samples
}

func (c *linkClock) advantage(now time.Duration) (int, bool) {
	if !c.fresh(now) || !c.reported {
		return 0, false
	}
	return (c.lag - c.theirLag) / 2, true
}

// noLag is sent for want of a fresh sample, so that over a link that works one
// way only, neither end steers.
const noLag = -1 << 13

// report returns the timing to send, and whether it has an echo. The echo is
// the peer's stamp moved on by the time for which it was held here.
func (c *linkClock) report(now time.Duration) (timing, bool) {
	t := timing{stamp: uint16(now / stampUnit), lag: noLag << 2}
	if c.fresh(now) {
		t.lag = int16(min(max(c.lag/wireLag, noLag+1), -noLag-1)<<2 | max(c.askedRest-1, 0))
	}
	held := now - c.stampAt
	t.echo = c.stamp + uint16(held/stampUnit)
	return t, held < maxRoundTrip
}

func (c *linkClock) receive(now time.Duration, t timing, echoed bool) {
	if t.stamp == c.stamp && now-c.stampAt < maxRoundTrip {
		return // a copy
	}
	c.stamp, c.stampAt = t.stamp, now
	c.theirLag, c.reported, c.rest = int(t.lag>>2)*wireLag, t.lag>>2 != noLag, int(t.lag&3)+1
	rtt := time.Duration(int16(uint16(now/stampUnit)-t.echo)) * stampUnit
	if echoed && rtt >= -stampUnit {
		c.backoff.sample(now, rtt)
	}
	if !echoed || rtt < -stampUnit || rtt > maxRoundTrip {
		return
	}
	rtt = max(rtt, 0)
	if !c.timed {
		c.rtt, c.timed = rtt, true
	}
	c.jitter += ((rtt - c.rtt).Abs() - c.jitter) / 16
	c.rtt += (rtt - c.rtt) / 8
}

const (
	// million is a pace of 1.
	million = 1_000_000
	// maxSkew is the furthest that the pace goes from 1, in millionths. It is
	// reached at an advantage of one frame.
	maxSkew = 20_000
	// driftTicks is how long a steady advantage takes to double its effect.
	driftTicks = 180
	// driftMemory is how many ticks the drift takes to fade. Without fading,
	// noise would walk all the peers' paces away from 1 together.
	driftMemory = 2048

	// With easing, an advantage that has been over farApart for apartTicks adds
	// apartSkew for each further frame, up to maxApartSkew.
	farApart, apartTicks    = 2 * oneFrame, 20
	apartSkew, maxApartSkew = 30_000, 120_000
	// maxEase is how much slower the game is at the edge of the window.
	maxEase = 600_000
)

// pacer turns the advantage into a pace: in proportion, to close a gap, plus a
// slow sum that learns how much the peers' clocks differ.
type pacer struct {
	skew  int64 // millionths by which to slow down
	drift int64 // millionths, times driftTicks
	apart int   // ticks
	ease  int64 // millionths more, with easing
}

func (p *pacer) update(advantage int) {
	push := int64(advantage) * maxSkew / oneFrame
	skew := push + p.drift/driftTicks
	p.skew = min(max(skew, -maxSkew), maxSkew)
	// A gap that is being closed at full speed says nothing about the clocks. Noise on top
	// of a drift that takes most of that speed still does.
	if skew == p.skew || max(push, -push) < maxSkew/3 {
		p.drift = min(max(p.drift+push, -maxSkew*driftTicks), maxSkew*driftTicks)
	}
	p.drift -= p.drift / driftMemory
}

// easeOff closes a wide gap quickly, and slows down through the second half of the window.
func (p *pacer) easeOff(advantage, guessed, window int) {
	beyond := max(advantage, -advantage) - farApart
	if p.apart++; beyond <= 0 {
		p.apart = 0
	}
	if p.ease = 0; p.apart >= apartTicks {
		p.ease = min(int64(beyond)*apartSkew/oneFrame, maxApartSkew)
		if advantage < 0 {
			p.ease = -p.ease
		}
	}
	// Once it has stalled, slow ticks would only be late to notice that it can go on.
	if deep := 2*guessed - window; deep > 0 && guessed < window {
		p.ease = max(p.ease, maxEase*int64(deep)/int64(window))
	}
}

func (p *pacer) pace() float64 { return float64(million-p.skew-p.ease) / million }

func (p *pacer) interval(tick time.Duration) time.Duration {
	return tick * million / time.Duration(million-p.skew-p.ease)
}
