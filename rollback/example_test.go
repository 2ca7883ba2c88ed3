package rollback_test

import (
	"fmt"
	"log"
	"time"

	"github.com/backstep-game/backstep/rollback"
)

// track is the state of a race in which an input is a runner's speed.
type track struct{ metres [2]uint32 }

type race struct{}

func (race) Step(t *track, speeds []uint8, _ int, _ rollback.Pass) {
	for slot, speed := range speeds {
		t.metres[slot] += uint32(speed)
	}
}
func (race) Copy(dst, src *track)     { *dst = *src }
func (race) Checksum(t *track) uint64 { return uint64(t.metres[0])<<32 | uint64(t.metres[1]) }

// Two peers race to 100 metres. A real game would put each packet on a socket.
func Example() {
	var peers [2]*rollback.Session[track, uint8]
	for slot := range peers {
		session, err := rollback.NewSession(race{}, &track{}, rollback.SessionConfig[track, uint8]{
			Players: 2,
			Local:   slot,
			OnConfirm: func(c rollback.Confirmed[track, uint8]) {
				if max(c.State.metres[0], c.State.metres[1]) >= 100 {
					peers[slot].EndAt(c.Frame)
				}
			},
		})
		if err != nil {
			log.Fatal(err)
		}
		peers[slot] = session
	}

	for now := time.Duration(0); peers[0].Status() != rollback.StatusDone || peers[1].Status() != rollback.StatusDone; now += rollback.DefaultFrameTime {
		for slot, session := range peers {
			send, _ := session.Tick(now, uint8(3+slot))
			for _, packet := range send {
				if err := peers[packet.To].Receive(now, slot, packet.Data); err != nil {
					log.Print(err)
				}
			}
		}
	}
	for _, session := range peers {
		fmt.Println("frame", session.Frame(), session.State().metres)
	}
	// Output:
	// frame 25 [75 100]
	// frame 25 [75 100]
}

func ExampleSyncTest() {
	test, err := rollback.NewSyncTest(race{}, &track{}, rollback.SyncTestConfig{Players: 2})
	if err != nil {
		log.Fatal(err)
	}
	for range 60 {
		if err := test.Tick([]uint8{1, 2}); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(test.State().metres)
	// Output: [60 120]
}

// A spectator joins a match that is under way, from a player's checkpoint.
func ExampleSpectator() {
	player, err := rollback.NewSession(race{}, &track{}, rollback.SessionConfig[track, uint8]{Players: 2})
	if err != nil {
		log.Fatal(err)
	}
	player.Drop(1) // to keep this short, the rival has gone home
	player.EndAt(50)
	var now time.Duration
	for ; player.Frame() < 20; now += rollback.DefaultFrameTime {
		player.Tick(now, 2)
	}

	start, state := player.Checkpoint()
	spectator, err := rollback.NewSpectator(race{}, state, rollback.SpectatorConfig[track, uint8]{Players: 2, Start: start})
	if err != nil {
		log.Fatal(err)
	}
	var piece []byte
	for sent := start.Frame; spectator.Status() == rollback.StatusPlaying; now += rollback.DefaultFrameTime {
		player.Tick(now, 2)
		if piece, sent, err = player.AppendFeed(piece[:0], sent); err != nil {
			log.Fatal(err)
		}
		if err := spectator.Receive(piece); err != nil {
			log.Fatal(err)
		}
		spectator.Tick()
	}
	fmt.Println("from", start.Frame, "to", spectator.Frame(), spectator.State().metres)
	// Output: from 20 to 50 [100 0]
}
