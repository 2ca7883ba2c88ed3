package rollback_test

import (
	"encoding/binary"
	"errors"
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

// A referee may have to send a state, so for that the game needs these two as well.
func (race) Encode(dst []byte, t *track) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, t.metres)
	return dst
}

func (race) Decode(t *track, data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, &t.metres)
	return err
}

// Two peers race to 100 metres. A real game would put each packet on a socket.
func ExampleSession() {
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

	for now := time.Duration(0); !peers[0].Status().Stopped() || !peers[1].Status().Stopped(); now += rollback.DefaultFrameTime {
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

// gustyRace has a bug: it keeps the wind outside the state, where a rollback does
// not restore it.
type gustyRace struct {
	race
	wind uint32
}

func (g *gustyRace) Step(t *track, speeds []uint8, frame int, pass rollback.Pass) {
	g.race.Step(t, speeds, frame, pass)
	if t.metres[0] >= 30 {
		g.wind++
		t.metres[1] += g.wind
	}
}

// A sync test needs no network to find what would be a desync.
func ExampleSyncTest() {
	test, err := rollback.NewSyncTest(&gustyRace{}, &track{}, rollback.SyncTestConfig{Players: 2})
	for err == nil && test.Frame() < 600 {
		err = test.Tick([]uint8{1, 2})
	}
	fmt.Println(err)
	if wrong, ok := errors.AsType[*rollback.SyncTestError[track]](err); ok {
		fmt.Println(wrong.First.metres, "became", wrong.Again.metres)
	}
	// Output:
	// rollback: frame 30 came out differently after a rollback to frame 22
	// [30 61] became [30 62]
}

// A server decides a race between one client and a bot of its own, and allows no
// speed over 3. The client misses the first frames, as it learns that they began.
func ExampleReferee() {
	referee, err := rollback.NewReferee(race{}, &track{}, rollback.RefereeConfig[track, uint8]{
		Players:    2,
		CleanInput: func(speed uint8) uint8 { return min(speed, 3) },
		Bots:       []func(*track) uint8{1: func(*track) uint8 { return 2 }},
	})
	if err != nil {
		log.Fatal(err)
	}
	referee.EndAt(100)
	client, err := rollback.NewClient(race{}, &track{}, rollback.ClientConfig[track, uint8]{Players: 2, Local: 0})
	if err != nil {
		log.Fatal(err)
	}

	for now := time.Duration(0); !client.Status().Stopped(); now += rollback.DefaultFrameTime {
		tick := referee.Tick
		if !referee.Ready() {
			tick = referee.Poll
		}
		for _, packet := range tick(now) {
			_ = client.Receive(now, packet.Data) // a bad one is ignored
		}
		send, _ := client.Tick(now, 200)
		for _, packet := range send {
			_ = referee.Receive(now, 0, packet.Data)
		}
	}
	_, ruled := referee.Checkpoint()
	fmt.Println(client.Status(), "at frame", client.Frame(), client.State().metres, ruled.metres)
	// Output: done at frame 100 [291 200] [291 200]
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
		if len(piece) > 0 {
			if err := spectator.Receive(piece); err != nil {
				log.Fatal(err)
			}
		}
		spectator.Tick()
	}
	fmt.Println("from", start.Frame, "to", spectator.Frame(), spectator.State().metres)
	// Output: from 20 to 50 [100 0]
}
