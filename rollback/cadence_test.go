package rollback

import (
	"slices"
	"testing"
	"time"
)

// sentBy plays two peers who are a tick apart, and returns how many packets the first sends on each tick.
func sentBy(t *testing.T, input func(tick int) uint16, tweaks ...func(*toyConfig)) (sent []int) {
	a, b := pair(t, tweaks...)
	for tick := range 240 {
		now := time.Duration(tick) * DefaultFrameTime
		for slot, p := range []*player{a, b} {
			send, _ := p.Tick(now, input(tick)*uint16(1-slot))
			for _, packet := range send {
				if err := []*player{b, a}[slot].Receive(now, slot, packet.Data); err != nil {
					t.Fatal(err)
				}
			}
			if slot == 0 {
				sent = append(sent, len(send))
			}
		}
	}
	return sent[200:212]
}

func TestWhichTicksSendAPacket(t *testing.T) {
	idle := func(int) uint16 { return 0 }
	press := func(tick int) uint16 { return uint16(tick / 200) }
	ownGuess := func(c *toyConfig) { c.Predict = func(int, uint16, int) uint16 { return 0 } }
	every := slices.Repeat([]int{1}, 12)
	for name, c := range map[string]struct{ got, want []int }{
		"an early change":    {sentBy(t, press, window(32), delay(3)), []int{2, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}},
		"a late change":      {sentBy(t, press, window(32), delay(0)), []int{3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}},
		"a stick":            {sentBy(t, func(tick int) uint16 { return uint16(tick) }, window(32)), every},
		"a narrow window":    {sentBy(t, idle, window(4)), every},
		"a guess of its own": {sentBy(t, idle, window(32), ownGuess), every},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: sent %v, want %v", name, c.got, c.want)
		}
	}
}
