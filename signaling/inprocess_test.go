//go:build !js

package signaling

import (
	"context"
	"io"
	"testing"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

func TestAConnectionInTheProcessSpeaksTheProtocolAndEndsWithTheServer(t *testing.T) {
	onStage(t, Config{}, func(s *stage) {
		host, err := s.server.Connect()
		s.want(err, nil)
		silent, err := s.server.Connect()
		s.want(err, nil)
		s.want(host.Write(s.Context(), []byte("hello")), rooms.RefuseMalformed)
		s.want(host.Write(s.Context(), []byte(rawHost)), nil)
		g := s.keep(rooms.Join(s.address(), s.server.URL()+"/r/TEST", rooms.Options{}))
		if got, want := s.next(g, rooms.PeerPresent).Peer.Address, s.cloud.IP().String()+":7777"; got != want {
			s.Errorf("the guest is to reach the host at %q; want %s", got, want)
		}
		s.want(host.Close(), nil)
		s.want(host.Close(), nil)
		s.next(g, rooms.PeerAway)

		s.want(s.server.Close(), nil)
		_, err = silent.Read(s.Context())
		s.want(err, io.EOF)
		_, err = s.server.Connect()
		s.want(err, neterror.ErrServerStopping)
	})
}

func TestARefereeNeedsAPlaceAndAFunction(t *testing.T) {
	onStage(t, Config{}, func(s *stage) {
		s.want(s.server.Referee(0, func(context.Context, *Conn) {}), neterror.ErrBadConfig)
		s.want(s.server.Referee(1, nil), neterror.ErrBadConfig)
		s.refused(neterror.ErrNoReferee)(rooms.Host(s.address(), s.server.URL(), rooms.Options{Refereed: true}))
	})
}
