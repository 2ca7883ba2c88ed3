//go:build !js

package rooms

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

func madeUpHostToken(code string) string {
	return token{code: code, key: strings.Repeat("A", 26)}.String()
}

func TestChoosingCodesIsLimited(t *testing.T) {
	for _, choose := range []func(code string) Options{
		func(code string) Options { return Options{Code: code} },
		func(code string) Options { return Options{Token: madeUpHostToken(code)} },
	} {
		onStage(t, ServerOptions{Limits: Limits{RoomsPerAddress: 2}}, func(s *stage) {
			url, ctx := s.server.URL(), s.address()
			s.keep(Host(s.address(), url, Options{Code: "USED"}))
			for i := range 4 {
				_ = s.keep(Host(ctx, url, choose(fmt.Sprint("FREE", i)))).Close()
			}
			s.refused(refuseGuesses)(Host(ctx, url, choose("FREE")))
			s.refused(refuseGuesses)(Host(ctx, url, choose("USED")))
			s.keep(Host(ctx, url, Options{}))
			s.keep(Join(ctx, url+"/r/USED", Options{}))
			time.Sleep(30 * time.Second)
			s.keep(Host(ctx, url, choose("FREE")))
		})
	}
}

func TestALockedRoomDoesNotShutTheQueue(t *testing.T) {
	s := bareServer()
	waiter, _ := enter(t, s, message{Type: typeQuick, Instance: "first"})
	s.handle(waiter, message{Type: typeLock, Locked: true})
	if second, _ := enter(t, s, message{Type: typeQuick, Instance: "second"}); second.room != waiter.room {
		t.Error("the two were not paired")
	}
}

func TestConnectionsForPagesAreLimited(t *testing.T) {
	onStage(t, ServerOptions{Limits: Limits{ConnectionsPerAddress: 1}}, func(s *stage) {
		ctx := s.address()
		dial := func() net.Conn {
			conn, err := sockets.From(ctx).Dial(ctx, "tcp", strings.TrimPrefix(s.server.URL(), "http://"))
			s.want(err, nil)
			s.Cleanup(func() { _ = conn.Close() })
			return conn
		}
		wantClosed := func(conn net.Conn, within time.Duration) {
			s.Helper()
			err := conn.SetReadDeadline(time.Now().Add(within)) // It fails if the server has been quicker.
			if err == nil {
				_, err = io.ReadAll(conn)
			}
			if err != nil && !errors.Is(err, io.ErrClosedPipe) {
				s.Errorf("still open after %v: %v", within, err)
			}
		}
		unfinished := dial()
		_, err := io.WriteString(unfinished, "GET /r/TEST HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n")
		s.want(err, nil)
		for range requestsPerConnection - 1 {
			dial()
		}
		wantClosed(dial(), time.Second)
		s.keep(Host(s.address(), s.server.URL(), Options{}))
		wantClosed(unfinished, 2*helloWait)
		time.Sleep(time.Second)
		s.keep(Host(ctx, s.server.URL(), Options{}))
	})
}

func TestAnAddressOutOfGuessesLearnsNothingOfOtherServers(t *testing.T) {
	onCluster(t, func(a, b *stage, _ *memoryBus) {
		a.keep(Host(a.address(), a.server.URL(), Options{Code: "USED"}))
		ctx, url := b.address(), b.server.URL()
		for range 10 {
			b.refused(neterror.ErrNoRoom)(Join(ctx, url+"/r/FREE", Options{}))
		}
		for _, code := range []string{"FREE", "USED"} {
			b.refused(refuseGuesses)(Host(ctx, url, Options{Token: madeUpHostToken(code)}))
		}
	})
}
