//go:build !js

package cli

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/background"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// paused is a terminal after Ctrl+S, or a pipe that nobody reads.
type paused struct {
	resumed <-chan struct{}
	io.Writer
}

func (p paused) Write(b []byte) (int, error) {
	<-p.resumed
	return p.Writer.Write(b)
}

func TestAMatchDoesNotWaitForAPausedTerminal(t *testing.T) {
	atHome(t)
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		internet, line := virtualnet.New(t), virtualnet.Line{Delay: 20 * time.Millisecond}
		host, resumed, status := internet.Machine(virtualnet.Public, line), make(chan struct{}), make(chan int)
		const flags = " --headless --bot 1 --frames 120 --json"
		var stdout strings.Builder
		go func() {
			env := Env{Stdout: paused{resumed, &stdout}, Stderr: paused{resumed, io.Discard}}
			status <- Run(host.Context(t.Context()), strings.Fields("host --room TEST"+flags), env)
		}()
		time.Sleep(time.Second)
		guest := runLine(internet.Machine(virtualnet.Public, line).Context(t.Context()), nil, "join http://"+host.IP().String()+":7777/r/TEST"+flags)
		time.Sleep(time.Hour)
		close(resumed)
		hosted := outcome{status: <-status}
		hosted.stdout = stdout.String()
		if a, b := hosted.result(t), guest.result(t); hosted.status != 0 || b.Frames != 120 || b.StalledTicks != 0 || a.Checksum != b.Checksum {
			t.Errorf("got %+v and %+v", hosted, guest)
		}
	})
}

func TestAServerGoesOnAndStopsThoughNobodyReadsItsLog(t *testing.T) {
	atHome(t)
	synctest.Test(t, func(t *testing.T) {
		resumed := make(chan struct{})
		t.Cleanup(func() { close(resumed); time.Sleep(time.Minute) })
		internet := virtualnet.New(t)
		server, visitor := internet.Machine(virtualnet.Public, virtualnet.Line{}), internet.Machine(virtualnet.Public, virtualnet.Line{})
		ctx, stop := context.WithCancel(server.Context(t.Context()))
		status := make(chan int)
		go func() {
			status <- Run(ctx, []string{"serve"}, Env{Stdout: io.Discard, Stderr: paused{resumed, io.Discard}})
		}()
		time.Sleep(time.Second)
		// Each is two lines of the log.
		for range background.MaxJobs/2 + 50 {
			room, err := rooms.Host(visitor.Context(t.Context()), "http://"+server.IP().String()+":7777", rooms.Options{})
			if err != nil {
				t.Fatal(err)
			}
			_ = room.Close()
		}
		stop()
		select {
		case got := <-status:
			if got != 0 {
				t.Errorf("status %d", got)
			}
		case <-time.After(5 * time.Second):
			t.Error("it does not stop")
		}
	})
}
