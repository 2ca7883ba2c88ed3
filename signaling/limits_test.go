//go:build !js

package signaling

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

func madeUpHostToken(code string) string {
	return rooms.Token{Code: code, Key: strings.Repeat("A", 26)}.String()
}

func TestChoosingCodesIsLimited(t *testing.T) {
	for _, choose := range []func(code string) rooms.Options{
		func(code string) rooms.Options { return rooms.Options{Code: code} },
		func(code string) rooms.Options { return rooms.Options{Token: madeUpHostToken(code)} },
	} {
		onStage(t, Config{Limits: Limits{RoomsPerAddress: 2}}, func(s *stage) {
			url, ctx := s.server.URL(), s.address()
			s.keep(rooms.Host(s.address(), url, rooms.Options{Code: "USED"}))
			for i := range 4 {
				_ = s.keep(rooms.Host(ctx, url, choose(fmt.Sprint("FREE", i)))).Close()
			}
			s.refused(rooms.RefuseGuesses)(rooms.Host(ctx, url, choose("FREE")))
			s.refused(rooms.RefuseGuesses)(rooms.Host(ctx, url, choose("USED")))
			s.keep(rooms.Host(ctx, url, rooms.Options{}))
			s.keep(rooms.Join(ctx, url+"/r/USED", rooms.Options{}))
			time.Sleep(30 * time.Second)
			s.keep(rooms.Host(ctx, url, choose("FREE")))
		})
	}
}

func TestConnectionsForPagesAreLimited(t *testing.T) {
	onStage(t, Config{Limits: Limits{ConnectionsPerAddress: 1}}, func(s *stage) {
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
		s.keep(rooms.Host(s.address(), s.server.URL(), rooms.Options{}))
		wantClosed(unfinished, 20*time.Second)
		time.Sleep(time.Second)
		s.keep(rooms.Host(ctx, s.server.URL(), rooms.Options{}))
	})
}

func TestAnAddressOutOfGuessesLearnsNothingOfOtherServers(t *testing.T) {
	onCluster(t, func(a, b *stage, _ *memoryBus) {
		a.keep(rooms.Host(a.address(), a.server.URL(), rooms.Options{Code: "USED"}))
		ctx, url := b.address(), b.server.URL()
		for range 10 {
			b.refused(neterror.ErrNoRoom)(rooms.Join(ctx, url+"/r/FREE", rooms.Options{}))
		}
		for _, code := range []string{"FREE", "USED"} {
			b.refused(rooms.RefuseGuesses)(rooms.Host(ctx, url, rooms.Options{Token: madeUpHostToken(code)}))
		}
	})
}
