//go:build !js

package netp2p_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// Two players meet. Each half would be a program of its own.
func Example() {
	ctx := context.Background()

	host := must(netp2p.Host(ctx, netp2p.Config{Listen: "127.0.0.1:0"}))
	defer func() { _ = host.Close() }()

	go func() {
		guest := must(netp2p.Join(ctx, host.Invite(), netp2p.Config{}))
		link := must(guest.Accept(ctx))
		_ = link.SendReliable([]byte("ready"))
		_ = guest.Close()
	}()

	link := must(host.Accept(ctx))
	fmt.Printf("seat %d says %s\n", link.Seat(), must(link.WaitReliable(ctx)))
	_, err := link.WaitReliable(ctx)
	fmt.Println(err)
	// Output:
	// seat 1 says ready
	// the other player left
}

// A game loop never waits on a link. Each tick it sends, and takes what has come.
func ExampleLink_Receive() {
	ctx := context.Background()
	host := must(netp2p.Host(ctx, netp2p.Config{Listen: "127.0.0.1:0"}))
	defer func() { _ = host.Close() }()
	guest := must(netp2p.Join(ctx, host.Invite(), netp2p.Config{}))
	defer func() { _ = guest.Close() }()
	toHost, toGuest := must(guest.Accept(ctx)), must(host.Accept(ctx))

	for tick := time.Tick(time.Second / 60); toGuest.Err() == nil; <-tick {
		_ = toHost.Send([]byte("jab")) // It may be lost, so every tick sends it.
		if packet, ok := toGuest.Receive(); ok {
			fmt.Printf("%s\n", packet.Data)
			break
		}
	}
	// Output: jab
}

// Strangers find a public room on a server.
func ExampleList() {
	ctx := context.Background()
	server := must(signaling.Listen(ctx, "127.0.0.1:0", signaling.Config{}))
	defer func() { _ = server.Close() }()

	host := must(netp2p.Host(ctx, netp2p.Config{Game: "tag", Server: server.URL(), Public: true, Title: "Beginners", HostName: "Ann"}))
	defer func() { _ = host.Close() }()

	config := netp2p.Config{Game: "tag", Server: server.URL()}
	for _, room := range must(netp2p.List(ctx, config)) {
		guest := must(netp2p.Join(ctx, room.Invite, config))
		fmt.Printf("%s, by %s: we have seat %d\n", room.Title, room.HostName, guest.Seat())
		_ = guest.Close()
	}
	// Output: Beginners, by Ann: we have seat 1
}

// The server runs a function of the game's for each refereed room.
func ExampleReferee() {
	ctx := context.Background()
	server := must(signaling.Listen(ctx, "127.0.0.1:0", signaling.Config{}))
	defer func() { _ = server.Close() }()
	err := netp2p.Referee(server, netp2p.RefereeConfig{}, func(room *netp2p.Room) {
		for {
			link, err := room.Accept(ctx)
			if errors.Is(err, netp2p.ErrNoRoute) {
				continue // That player could not connect. Another may.
			} else if err != nil {
				return
			}
			// A game would now feed this link's packets to its referee.
			_ = link.SendReliable(fmt.Appendf(nil, "you are player %d of %d", link.Seat()+1, room.Players()))
		}
	})
	if err != nil {
		log.Fatal(err)
	}

	host := must(netp2p.Host(ctx, netp2p.Config{Server: server.URL(), Refereed: true}))
	defer func() { _ = host.Close() }()
	referee := must(host.Accept(ctx))
	fmt.Printf("%s\n", must(referee.WaitReliable(ctx)))
	// Output: you are player 1 of 2
}

// With no server, the players carry two codes between them by chat.
func ExampleHostByOffer() {
	ctx := context.Background()
	host := must(netp2p.HostByOffer(ctx, netp2p.Config{}))
	defer func() { _ = host.Close() }()
	offer := host.Invite()

	guest := must(netp2p.JoinByOffer(ctx, offer, netp2p.Config{}))
	defer func() { _ = guest.Close() }()
	reply := guest.Invite()

	if err := host.TakeReply(reply); err != nil {
		log.Fatal(err)
	}
	fmt.Println("linked to seat", must(host.Accept(ctx)).Seat())
}
