package rollback

import (
	"testing"
	"time"
)

// BenchmarkFrame is one peer's whole frame on a game that costs nothing: it
// receives any packet of 4 frames ago, rolls back when the input in it has
// changed, steps, confirms and writes a packet if one is due.
func BenchmarkFrame(b *testing.B) {
	var peers [2]*Session[[1]uint64, uint64]
	for slot := range peers {
		peers[slot], _ = NewSession(wideGame{}, &[1]uint64{}, SessionConfig[[1]uint64, uint64]{Players: 2, Local: slot, Delay: 2})
	}
	var flying [8][]byte
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		now, slot := time.Duration(i/2)*frame, i%2
		if data := flying[(i+1)%len(flying)]; len(data) > 0 {
			if err := peers[slot].Receive(now, 1-slot, data); err != nil {
				b.Fatal(err)
			}
		}
		send, _ := peers[slot].Tick(now, uint64(i/20))
		sent := &flying[i%len(flying)]
		if *sent = (*sent)[:0]; len(send) > 0 {
			*sent = append(*sent, send[0].Data...)
		}
	}
}
