// Backstep-wasm is the game as it runs in a browser. It is started by the page
// in internal/server/web, and leaves out the command line and the server.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"syscall/js"
	"time"

	"github.com/backstep-game/backstep/internal/app"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

func main() {
	page := js.Global().Get("backstep")
	problem := ""
	if err := app.Run(context.Background(), request(page.Get("request"))); err != nil {
		problem = err.Error()
	}
	page.Call("ended", problem)
	// The browser may still call back, with a socket's last word or for sound.
	select {}
}

// request takes what the page has read from its address.
func request(asked js.Value) launch.Request {
	r := launch.Request{
		Invite:     asked.Get("invite").String(),
		CannotHost: !asked.Get("hosts").Bool(),
		File:       asked.Get("file").String(),
		Room:       netplay.Room{Server: asked.Get("server").String(), Code: asked.Get("room").String()},
		Options: netplay.Options{
			Options:  match.Options{Rules: content.Builtin(), Recordings: recorder.In(recorder.DataDir()), Frames: asked.Get("frames").Int(), OnResult: printResult},
			Timeout:  time.Duration(asked.Get("timeout").Int()) * time.Second,
			SeatDir:  runner.SeatDir(),
			Spectate: asked.Get("spectate").Bool(),
			Progress: os.Stderr,
			Mods:     content.Mods{}.Pack(), TakesMods: true,
		},
	}
	// The tab may have moved on to another room since it was given its address.
	if seat, _ := netplay.FindSeat(r.Options.SeatDir); seat != nil && asked.Get("reloaded").Bool() {
		return r
	}
	switch {
	case r.Invite != "":
		r.Screen = launch.Join
	case r.File != "":
		r.Screen = launch.Replay
	case asked.Get("host").Bool():
		r.Screen = launch.Host
	}
	return r
}

// printResult puts in the browser's console what --json prints in a terminal.
func printResult(result match.Result) {
	if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}
