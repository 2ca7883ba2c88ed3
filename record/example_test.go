package record_test

import (
	"fmt"
	"log"
	"time"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/record"
	"github.com/backstep-game/backstep/rollback"
)

// rope is a tug of war.
type rope struct {
	Middle int32
	Tired  [2]bool
}

// tug has a bug if it slips: on frame 100, this machine's player 2 gets tired.
type tug struct{ slips bool }

func (g tug) Step(r *rope, pulls []int8, frame int, _ rollback.Pass) {
	r.Middle += int32(pulls[1]) - int32(pulls[0])
	r.Tired[1] = r.Tired[1] || g.slips && frame == 100
}

func (tug) Copy(dst, src *rope)     { *dst = *src }
func (tug) Checksum(r *rope) uint64 { return fixed.Checksum(r) }

// Two peers, who would be two programs, play until one of them has a report.
func Example() {
	var peers [2]*record.Session[rope, int8]
	for slot := range peers {
		var err error
		config := rollback.SessionConfig[rope, int8]{Players: 2, Local: slot}
		if peers[slot], err = record.NewSession(tug{slips: slot == 1}, new(rope), config, record.Config{Game: "tug"}); err != nil {
			log.Fatal(err)
		}
	}
	for now := time.Duration(0); peers[0].Report() == nil; now += rollback.DefaultFrameTime {
		for slot, peer := range peers {
			send, _ := peer.Tick(now, int8(slot+1))
			for _, packet := range send {
				_ = peers[packet.To].Receive(now, slot, packet.Data)
			}
		}
	}
	fmt.Println(peers[0].Report().Frame, peers[0].Report().Fields)
	// Output: 100 [{Tired[1] false true}]
}
