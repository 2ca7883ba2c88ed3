package lossylink

import (
	"fmt"
	"hash/crc32"
	"time"
)

// Fingerprint sums up which packets were sent, and when. Tuning can go wrong with every
// match still ending well, so a test pins that of its seeded scenes.
type Fingerprint uint32

// Add takes in one packet.
func (f *Fingerprint) Add(at time.Duration, data []byte) {
	*f = Fingerprint(crc32.Update(uint32(*f)*31+uint32(at/time.Microsecond), crc32.IEEETable, data))
}

// Is returns an error unless the fingerprint is the one that was pinned.
func (f Fingerprint) Is(pinned Fingerprint) error {
	if f == pinned {
		return nil
	}
	return fmt.Errorf("other packets are sent now; if that is meant, compare backstep bench net before and after, and pin %#08x", uint32(f))
}
