package lossylink

import "time"

// Chance is a probability in millionths.
type Chance uint32

// Chances to build others from.
const (
	Percent Chance = 10_000
	Certain        = 100 * Percent
)

// Link describes one direction between two nodes. The zero Link is perfect.
type Link struct {
	Latency   time.Duration // one way
	Jitter    time.Duration // uniform, plus or minus
	Loss      Chance        // of each packet, independently
	Duplicate Chance        // that a second copy makes its own trip
	// Burst is the chance that a packet starts a run of losses, which is
	// BurstLength packets long on average.
	Burst       Chance
	BurstLength int
	// InOrder holds a packet back until those sent before it have arrived.
	InOrder bool
	Outages []Outage
	// Rate, if set, is how many bytes a second leave a queue that never overflows.
	// Each packet counts as Header bytes more.
	Rate, Header int
	// Trace, if set, holds each packet until its next chance to pass.
	Trace Trace
}

// Outage loses every packet that is sent from Start until End.
type Outage struct {
	Start, End time.Duration
	// Hold delivers them in one stale burst after End instead.
	Hold bool
}

// Profile is a named kind of connection, the same in both directions.
type Profile struct {
	Name string
	Link Link
}

// Profiles returns the five reference connections, on which packets may
// overtake each other.
func Profiles() [5]Profile {
	const ms = time.Millisecond
	return [...]Profile{
		{"lan", Link{Latency: 1 * ms}},
		{"city", Link{Latency: 15 * ms, Jitter: 3 * ms, Loss: Percent / 2}},
		{"continent", Link{Latency: 45 * ms, Jitter: 10 * ms, Loss: 2 * Percent}},
		{"wifi", Link{Latency: 30 * ms, Jitter: 30 * ms, Loss: 5 * Percent}},
		{"ocean", Link{Latency: 90 * ms, Jitter: 15 * ms, Loss: 3 * Percent}},
	}
}

// Named returns the link of the profile with the given name.
func Named(name string) (Link, bool) {
	for _, p := range Profiles() {
		if p.Name == name {
			return p.Link, true
		}
	}
	return Link{}, false
}
