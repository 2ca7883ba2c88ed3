//go:build !js

package signaling

import (
	"bufio"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

const (
	idleWait = time.Minute
	pageWait = 10 * time.Minute // the browser game, at 100 kbit/s
	// A browser keeps up to six connections for a page.
	requestsPerConnection = 6
)

func (s *Server) newWebServer() *http.Server {
	s.requests = requestCounter{
		limit: requestsPerConnection * s.config.Limits.ConnectionsPerAddress, proxies: s.config.Proxies,
		blocks: map[net.Conn]netip.Addr{}, open: map[netip.Addr]int{},
	}
	return &http.Server{
		Handler: s.routes(), IdleTimeout: idleWait, MaxHeaderBytes: rooms.MaxMessageBytes,
		ReadTimeout: registry.HelloWait, WriteTimeout: pageWait, ConnState: s.requests.note,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc(rooms.SocketPath, s.serveSocket)
	mux.Handle("/", rooms.Pages(s.config.Web))
	return mux
}

// requestCounter bounds an address's connections for pages, and those that have
// yet to ask for anything. A named proxy must do that for its own clients.
type requestCounter struct {
	limit   int
	proxies []netip.Prefix
	refused atomic.Uint64

	mu     sync.Mutex
	blocks map[net.Conn]netip.Addr
	open   map[netip.Addr]int
}

func (r *requestCounter) note(conn net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		ip := sockets.AddrPort(conn.RemoteAddr()).Addr().WithZone("")
		if !isProxy(ip, r.proxies) && !r.add(conn, sockets.Block(ip)) {
			r.refused.Add(1)
			_ = conn.Close()
		}
	case http.StateHijacked, http.StateClosed:
		r.remove(conn)
	}
}

func (r *requestCounter) add(conn net.Conn, block netip.Addr) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open[block] >= r.limit {
		return false
	}
	r.blocks[conn] = block
	r.open[block]++
	return true
}

func (r *requestCounter) remove(conn net.Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	block, counted := r.blocks[conn]
	if !counted {
		return
	}
	delete(r.blocks, conn)
	r.open[block]--
	if r.open[block] == 0 {
		delete(r.open, block)
	}
}

func isProxy(ip netip.Addr, proxies []netip.Prefix) bool {
	return slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(ip) })
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	from := registry.Client{
		Address:    clientAddress(r, s.config.Proxies),
		UDPAddress: s.udpAddress(rooms.Invite{Server: "http://" + r.Host}.Address()),
	}
	err := s.serve(from, false, func() rooms.Conn {
		ws, err := websocket.Accept(leanWriter{w}, r, &websocket.AcceptOptions{Subprotocols: []string{rooms.Subprotocol}, OriginPatterns: s.config.Origins})
		if err != nil {
			s.log.Info("refused", "why", err, "address", from.Address)
			return nil
		}
		return rooms.OverWebSocket(ws, rooms.MaxMessageBytes)
	})
	if why, refused := errors.AsType[rooms.Refusal](err); refused {
		status := http.StatusServiceUnavailable
		if errors.Is(why, neterror.ErrLimit) {
			status = http.StatusTooManyRequests
		}
		w.Header().Set("Connection", "close")
		w.Header().Set(rooms.RefusalHeader, string(why))
		http.Error(w, why.Error(), status)
	}
}

// leanWriter gives a WebSocket smaller buffers than net/http's, which would be a
// third of a waiting room's memory. Few messages are longer than these.
type leanWriter struct{ http.ResponseWriter }

func (w leanWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err == nil && buffers.Reader.Buffered() == 0 {
		buffers = bufio.NewReadWriter(bufio.NewReaderSize(conn, 1024), bufio.NewWriterSize(conn, 1024))
	}
	return conn, buffers, err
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
