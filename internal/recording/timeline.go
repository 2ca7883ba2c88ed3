package recording

import (
	"encoding/binary"
	"fmt"
	"iter"
	"time"
)

// ticksPerRecord is how many ticks a Writer holds back.
const ticksPerRecord = 60

// Tick is one entry of a recording's timeline. It has the fields of rollback.Trace.
type Tick struct {
	Now        time.Duration // stored to the millisecond
	Frame      int
	RolledBack int
	Stalled    bool
	Received   []int
}

// tickCoder is what the next tick of a record is counted from.
type tickCoder struct{ millis, frame int64 }

func (c *tickCoder) append(b []byte, t Tick) []byte {
	events := int64(t.RolledBack) << 1
	if t.Stalled {
		events |= 1
	}
	b = binary.AppendVarint(b, t.Now.Milliseconds()-c.millis)
	b = binary.AppendVarint(b, int64(t.Frame)-c.frame)
	b = binary.AppendVarint(b, events)
	for _, received := range t.Received {
		b = binary.AppendVarint(b, int64(received-t.Frame))
	}
	c.millis, c.frame = t.Now.Milliseconds(), int64(t.Frame)
	return b
}

// readTicks reports whether a record is sound, unless yield stops it first.
func readTicks(body []byte, players int, yield func(Tick) bool) (more, sound bool) {
	var (
		c        tickCoder
		numbers  [3 + maxPlayers]int64
		received [maxPlayers]int
	)
	for len(body) > 0 {
		for i := range 3 + players {
			var size int
			if numbers[i], size = binary.Varint(body); size <= 0 || i > 0 && max(numbers[i], -numbers[i]-1) > 2*MaxFrames {
				return false, false
			}
			body = body[size:]
		}
		c.millis, c.frame = c.millis+numbers[0], c.frame+numbers[1]
		if c.frame < 0 || c.frame > 2*MaxFrames || numbers[2] < 0 {
			return false, false
		}
		for slot := range players {
			received[slot] = int(c.frame + numbers[3+slot])
		}
		if !yield(Tick{time.Duration(c.millis) * time.Millisecond, int(c.frame), int(numbers[2] >> 1), numbers[2]&1 != 0, received[:players]}) {
			return false, true
		}
	}
	return true, true
}

func (r *Recording) addTicks(body []byte) error {
	if _, sound := readTicks(body, r.Game.Players, func(Tick) bool { return true }); !sound {
		return fmt.Errorf("%w: its timeline cannot be read", ErrDamaged)
	}
	r.timeline = append(r.timeline, body)
	return nil
}

// Ticks yields the timeline, which only a replay that a player made online has.
// Each tick's Received is valid until the next.
func (r *Recording) Ticks() iter.Seq[Tick] {
	return func(yield func(Tick) bool) {
		for _, body := range r.timeline {
			if more, _ := readTicks(body, r.Game.Players, yield); !more {
				return
			}
		}
	}
}
