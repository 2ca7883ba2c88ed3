//go:build !js

package signaling_test

import (
	"context"
	"fmt"
	"log"

	"github.com/backstep-game/backstep/signaling"
)

// A server for any number of rooms. Games reach it with netp2p.Config.Server.
func ExampleListen() {
	ctx := context.Background()
	server, err := signaling.Listen(ctx, "127.0.0.1:0", signaling.ServerOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = server.Close() }()

	_, err = signaling.Join(ctx, server.URL()+"/r/NOPE", signaling.Options{})
	fmt.Println(err)
	// Output: there is no room with that code, so check the invite or ask for a new one
}

func ExampleParseInvite() {
	invite, _ := signaling.ParseInvite("come and play: <192.168.1.5:7777/r/test>!")
	fmt.Println(invite, invite.LocalOnly())
	// Output: http://192.168.1.5:7777/r/TEST true
}
