//go:build !js

package signaling_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

// A server for any number of rooms. A real one would listen on ":7777".
func ExampleListen() {
	ctx := context.Background()
	server, err := signaling.Listen(ctx, "127.0.0.1:0", signaling.Config{Limits: signaling.Limits{Rooms: 1}})
	if err != nil {
		log.Fatal(err)
	}
	defer func() {
		grace, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		_ = server.Shutdown(grace)
	}()

	// The players' side.
	config := netp2p.Config{Game: "tag", Server: server.URL()}
	room, err := netp2p.Host(ctx, config)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = room.Close() }()
	_, err = netp2p.Host(ctx, config)
	fmt.Println(err)
	// Output: the server has no space for another room, so try again later
}
