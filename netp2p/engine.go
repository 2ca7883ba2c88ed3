//go:build !js

package netp2p

import (
	"crypto/rand"
	"math"
	"net"
	"net/netip"
	"net/url"
	"time"

	"github.com/pion/dtls/v3"
	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/webrtc/v4"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

const (
	// pion counts what is unacknowledged as backlog too. Sending on through an
	// outage is what makes the link resume at once when it ends.
	maxPacketBacklog = 64 << 10
	// Left alone, SCTP shrinks its window to one datagram in an outage and then
	// trickles out a queue of stale packets. Our own limits bound what is in
	// flight, and this is more than their sum.
	minCongestionWindow = maxPacketBacklog + 2*windowBytes
)

// newAPI is called for each connection, so that it sees the interfaces as they are now.
func (r *Room) newAPI(conn *connection, peer rooms.Peer) (*webrtc.API, error) {
	udp, err := sockets.From(r.values).UDP()
	if err != nil {
		return nil, err
	}
	s := webrtc.SettingEngine{LoggerFactory: sockets.PionLog(r.log)}
	s.SetNet(bundlingNet{Net: udp, holdMappings: r.byOffer})
	s.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})
	// A browser's .local candidates need no lookup: its checks show its address.
	s.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	s.SetIncludeLoopbackCandidate(r.serverIsHere())
	if r.embedded != nil {
		s.SetICEUDPMux(r.embedded.mux)
	}
	// The relay waits longest, or it would win the race against a direct route.
	s.SetSrflxAcceptanceMinWait(100 * time.Millisecond)
	s.SetPrflxAcceptanceMinWait(100 * time.Millisecond)
	s.SetRelayAcceptanceMinWait(1200 * time.Millisecond)
	s.SetSTUNGatherTimeout(2 * time.Second)
	// The connector decides when to give up, so ICE must not do so first.
	s.SetICEMaxBindingRequests(50)
	checkEvery := otherChecks
	if r.embedded != nil && !r.Refereed() {
		checkEvery = ownServerChecks
	}
	s.SetICETimeouts(max(connectWait, r.config.timeout()), r.config.timeout(), checkEvery)
	if peer.Seat == rooms.HostSeat && peer.Address != "" {
		s.SetICEBindingRequestHandler(r.followHost(conn))
	}
	if r.byOffer {
		s.SetICEMaxBindingRequests(math.MaxUint16)
		s.SetICETimeouts(codeLife, r.config.timeout(), checkEvery)
		s.SetIncludeLoopbackCandidate(sockets.LANAddress(udp).IsLoopback())
		// The shortest that ICE allows.
		s.SetICECredentials(rand.Text()[:4], rand.Text()[:22])
	}
	s.SetDTLSRetransmissionInterval(250 * time.Millisecond)
	s.SetDTLSInsecureSkipHelloVerify(true) // ICE has already proved the address.
	s.SetDTLSCipherSuites(dtls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256)
	s.SetSCTPMinCwnd(minCongestionWindow)
	s.SetSCTPMaxMessageSize(64 << 10)
	return webrtc.NewAPI(webrtc.WithSettingEngine(s), webrtc.WithMediaEngine(&webrtc.MediaEngine{}),
		webrtc.WithInterceptorRegistry(&interceptor.Registry{})), nil
}

// serverIsHere reports whether the server was reached over loopback, which may
// then be the only way to the peers too.
func (r *Room) serverIsHere() bool {
	u, err := url.Parse(r.client.Invite().Server)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return r.embedded != nil || ip.IsLoopback() || ip.IsUnspecified() || u.Hostname() == "localhost"
}

// resolve turns HOST:PORT into IP:PORT for each family that it has.
func (r *Room) resolve(address string) (resolved []string) {
	udp, err := sockets.From(r.values).UDP()
	if err != nil {
		return nil
	}
	for _, network := range []string{"udp4", "udp6"} {
		if a, err := udp.ResolveUDPAddr(network, address); err == nil {
			resolved = append(resolved, (&net.UDPAddr{IP: a.IP, Port: a.Port}).String())
		}
	}
	return resolved
}
