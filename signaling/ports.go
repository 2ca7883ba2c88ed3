//go:build !js

package signaling

import (
	"context"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pion/transport/v5"
	"github.com/pion/turn/v5"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

// listenBoth opens one port number for TCP and UDP.
func listenBoth(ctx context.Context, stack sockets.Stack, udp transport.Net, address string) (net.Listener, net.PacketConn, error) {
	address = strings.TrimSpace(address)
	if _, err := strconv.Atoi(address); err == nil {
		address = ":" + address
	}
	_, portText, _ := net.SplitHostPort(address)
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, nil, neterror.New(neterror.ErrBadConfig, err, "%q is not an address to listen on, like :7777 or 192.168.1.5:7777", address)
	}
	for try := 0; ; try++ {
		listener, err := stack.Listen(ctx, "tcp", address)
		if err != nil {
			return nil, nil, listenError(address, err)
		}
		packets, err := udp.ListenUDP("udp", net.UDPAddrFromAddrPort(sockets.AddrPort(listener.Addr())))
		if err == nil {
			return listener, packets, nil
		}
		if !opensUDP(udp) {
			return listener, &noUDP{address: listener.Addr(), closed: make(chan struct{})}, nil
		}
		_ = listener.Close()
		// A number that the system picked for TCP may be taken for UDP.
		if port != 0 || try == 10 {
			return nil, nil, listenError(address+" (UDP)", err)
		}
	}
}

func opensUDP(udp transport.Net) bool {
	conn, err := udp.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4zero})
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// noUDP stands for the UDP port on a system that opens none. Nothing comes to it,
// and links go through the WebSockets.
type noUDP struct {
	address net.Addr
	closed  chan struct{}
	once    sync.Once
}

func (n *noUDP) ReadFrom([]byte) (int, net.Addr, error) {
	<-n.closed
	return 0, nil, net.ErrClosed
}

func (n *noUDP) Close() error {
	n.once.Do(func() { close(n.closed) })
	return nil
}

func (n *noUDP) LocalAddr() net.Addr { return net.UDPAddrFromAddrPort(sockets.AddrPort(n.address)) }

func (*noUDP) WriteTo(b []byte, _ net.Addr) (int, error) { return len(b), nil }
func (*noUDP) SetDeadline(time.Time) error               { return nil }
func (*noUDP) SetReadDeadline(time.Time) error           { return nil }
func (*noUDP) SetWriteDeadline(time.Time) error          { return nil }

func listenError(address string, err error) error {
	return neterror.New(neterror.ErrListen, err, "cannot listen on %s (%v), so try another address or port", address, neterror.Root(err))
}

// udpAddress returns where a client that dialled HOST:PORT reaches the UDP port.
func (s *Server) udpAddress(dialled string) string {
	// A router forwards the port that the guest dialled, whatever its number
	// inside. A reverse proxy forwards no UDP.
	if s.config.Embedded {
		return dialled
	}
	if s.config.PublicIP != "" {
		return s.public.String()
	}
	name, _, _ := net.SplitHostPort(dialled)
	return net.JoinHostPort(name, strconv.Itoa(int(s.public.Port())))
}

func (s *Server) iceServers(udpAddress, user string) []rooms.ICEServer {
	servers := []rooms.ICEServer{{URL: "stun:" + udpAddress}}
	if len(s.config.TURN) == 0 {
		username, password := s.relay.Credentials(user)
		return append(servers, rooms.ICEServer{URL: "turn:" + udpAddress + "?transport=udp", Username: username, Password: password})
	}
	// Another server may check the expiry at each refresh, all through a match.
	username, password, _ := turn.GenerateLongTermTURNRESTCredentials(s.config.TURNSecret, user, 12*time.Hour)
	for _, url := range s.config.TURN {
		servers = append(servers, rooms.ICEServer{URL: url, Username: username, Password: password})
	}
	return servers
}
