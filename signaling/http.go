package signaling

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/coder/websocket"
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
		if errors.Is(err, ErrLimit) {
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
		if err != nil || !slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(ip) }) {
			break
		}
		ip = next.Unmap().WithZone("")
	}
	return ip
}
