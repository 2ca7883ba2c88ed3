//go:build !js

package rooms

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/coder/websocket"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc(socketPath, s.serveSocket)
	if s.options.Web != nil {
		mux.Handle("/", s.options.Web)
		return mux
	}
	// The answer is the same for every code, so it is no way to guess one.
	mux.HandleFunc("GET /r/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "This is an invite to a game. Open the game, choose Join, and paste this page's address.")
	})
	return mux
}

// countRequests bounds an address's connections for pages, and those that have
// yet to ask for anything. A named proxy must do that for its own clients.
func (s *Server) countRequests() func(net.Conn, http.ConnState) {
	counted := map[net.Conn]*usage{}
	return func(conn net.Conn, state http.ConnState) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if u := counted[conn]; u != nil && (state == http.StateHijacked || state == http.StateClosed) {
			u.requests--
			delete(counted, conn)
		}
		ip := sockets.AddrPort(conn.RemoteAddr()).Addr().WithZone("")
		if state != http.StateNew || isProxy(ip, s.options.Proxies) {
			return
		}
		if u := s.usageOf(ip); u.requests < requestsPerConnection*s.limits.ConnectionsPerAddress {
			u.requests++
			counted[conn] = u
		} else {
			s.refusals[string(refuseConnections)]++
			_ = conn.Close()
		}
	}
}

func isProxy(ip netip.Addr, proxies []netip.Prefix) bool {
	return slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(ip) })
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	m := &member{
		outbox: newOutbox(), dialled: Invite{Server: "http://" + r.Host}.address(),
		inProcess: r.URL.Query().Get("key") == s.key,
	}
	err := s.attend(m, clientAddress(r, s.options.Proxies), func() pipe {
		ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, OriginPatterns: s.options.Origins})
		if err != nil {
			s.log.Info("refused", "why", err, "address", m.from)
			return nil
		}
		return socket{ws, maxMessageBytes}
	})
	if err != nil {
		status := http.StatusServiceUnavailable
		if errors.Is(err, neterror.ErrLimit) {
			status = http.StatusTooManyRequests
		}
		w.Header().Set("Connection", "close")
		http.Error(w, err.Error(), status)
	}
}

// clientAddress walks X-Forwarded-For from the right while the hop is one of our
// proxies. What lies further left is whatever the client chose to write.
func clientAddress(r *http.Request, proxies []netip.Prefix) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	ip := peer.Addr().Unmap().WithZone("")
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		next, err := netip.ParseAddr(strings.TrimSpace(hop))
		if withPort, portErr := netip.ParseAddrPort(strings.TrimSpace(hop)); portErr == nil {
			next, err = withPort.Addr(), nil
		}
		if err != nil || !isProxy(ip, proxies) {
			break
		}
		ip = next.Unmap().WithZone("")
	}
	return ip
}
