// Command tag takes a tiny game online with rollback and netp2p. Run it with no
// argument to host, and with the invite that it prints to join. Two runners
// chase each other along a line. They steer at random: read your keys in steer.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
)

// The game. It uses integers only, so that every processor gets the same result.

type keys uint8 // zero must mean that nothing is held

const (
	left keys = 1 << iota
	right
)

const track = 400

type world struct {
	Runner [2]int32
	Tags   int32
}

// rules is all that rollback needs to know of the game.
type rules struct{}

func (rules) Step(w *world, held []keys, _ int, _ rollback.Pass) {
	for slot, k := range held {
		w.Runner[slot] = (w.Runner[slot] + 3*(int32(k&right)/2-int32(k&left)) + track) % track
	}
	if gap := w.Runner[0] - w.Runner[1]; -10 < gap && gap < 10 {
		w.Tags++
		w.Runner[1] = (w.Runner[0] + track/2) % track
	}
}

func (rules) Copy(dst, src *world) { *dst = *src }

func (rules) Checksum(w *world) uint64 {
	return uint64(w.Tags)<<32 | uint64(w.Runner[0])<<16 | uint64(w.Runner[1])
}

func steer(held keys) keys {
	if rand.N(15) == 0 {
		return rand.N(left | right)
	}
	return held
}

func draw(screen io.Writer, w *world) {
	line := []byte(strings.Repeat(".", track/10))
	line[w.Runner[0]/10], line[w.Runner[1]/10] = 'A', 'B'
	fmt.Fprintf(screen, "\r%s  tags: %d", line, w.Tags)
}

// The network.

// meet hosts a room or joins one. Peers whose Game differs are kept apart.
func meet(ctx context.Context, listen, invite string) (*netp2p.Room, error) {
	config := netp2p.Config{Game: fmt.Sprint("tag 1, rollback ", rollback.ProtocolVersion())}
	if invite != "" {
		return netp2p.Join(ctx, invite, config)
	}
	config.Listen = listen
	return netp2p.Host(ctx, config)
}

// play runs one match, and returns the chained checksum of all its frames.
func play(ctx context.Context, room *netp2p.Room, frames int, screen io.Writer) (uint64, error) {
	defer func() { _ = room.Close() }()
	link, err := room.Accept(ctx)
	if err != nil {
		return 0, err
	}
	session, err := rollback.NewSession(rules{}, &world{Runner: [2]int32{0, 60}}, rollback.SessionConfig[world, keys]{
		Players: 2, Local: room.Seat(), Delay: 2,
	})
	if err != nil {
		return 0, err
	}
	session.EndAt(frames) // or call it from SessionConfig.OnConfirm, when someone has won

	var held keys
	start := time.Now()
	for next := start; !session.Status().Stopped(); {
		for packet, ok := link.Receive(); ok; packet, ok = link.Receive() {
			_ = session.Receive(packet.At.Sub(start), link.Seat(), packet.Data) // a bad one is ignored
		}
		held = steer(held)
		send, _ := session.Tick(time.Since(start), held)
		for _, packet := range send {
			_ = link.Send(packet.Data) // Err, below, tells of a link that has ended
		}
		draw(screen, session.State())

		// A peer who hangs up after the last frame has only finished first.
		if err := errors.Join(link.Err(), ctx.Err()); err != nil && session.Status() == rollback.StatusPlaying {
			return 0, err
		} else if err != nil {
			session.Drop(link.Seat())
		}
		// The interval is a little off 1/60 s while one peer catches the other up.
		next = next.Add(session.Interval())
		time.Sleep(time.Until(next))
	}
	if desync, found := session.Desync(); found {
		return 0, desync
	}
	end, _ := session.Checkpoint()
	return end.Chain, nil
}

func main() {
	listen := flag.String("listen", ":7777", "the host's address; guests need its port over TCP and UDP")
	flag.Parse()
	log.SetFlags(0)
	ctx := context.Background()

	room, err := meet(ctx, *listen, flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	log.Println("The invite is", room.Invite())
	checksum, err := play(ctx, room, 10*60, os.Stdout)
	if err != nil {
		log.Fatal("\n", err)
	}
	fmt.Printf("\nBoth ended on checksum %016x\n", checksum)
}
