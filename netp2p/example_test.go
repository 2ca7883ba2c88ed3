//go:build !js

package netp2p_test

import (
	"context"
	"fmt"
	"log"

	"github.com/backstep-game/backstep/netp2p"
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
