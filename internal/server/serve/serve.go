//go:build !js

// Package serve assembles the server that anyone can run: signaling's rooms and
// relay, with pages, health, metrics, TLS and NATS. It is kept apart so that
// neither the browser game nor signaling's users link those libraries.
package serve

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/signaling"
)

// Config is the server's command line.
type Config struct {
	Listen string
	// Options is passed on. Its Web serves all but /healthz and /metrics, and
	// Start fills in Proxies, TLS and Bus from the fields below.
	Options signaling.Config
	// NATS is one URL, or several with commas between.
	NATS              string
	CertFile, KeyFile string
	// Proxies are addresses or CIDR ranges.
	Proxies []string
}

// Server is a running server.
type Server struct {
	*signaling.Server
	bus *natsBus // nil when alone
}

// Start returns once the server is listening.
func Start(ctx context.Context, c Config) (*Server, error) {
	o, s := c.Options, &Server{}
	o.Log = sockets.Logger(o.Log)
	var err error
	if o.Proxies, err = parseProxies(c.Proxies); err != nil {
		return nil, err
	}
	if c.CertFile != "" || c.KeyFile != "" {
		if o.TLS, err = loadTLS(c.CertFile, c.KeyFile, o.Log); err != nil {
			return nil, err
		}
	}
	if c.NATS != "" {
		if s.bus, err = connectNATS(c.NATS, o.Log); err != nil {
			return nil, err
		}
		o.Bus = s.bus
	}
	// Requests can come before Listen has returned.
	var started atomic.Pointer[signaling.Server]
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", s.health)
	mux.Handle("GET /metrics", metrics(&started, s.bus))
	if o.Web != nil {
		mux.Handle("/", o.Web)
	}
	o.Web = mux
	if s.Server, err = signaling.Listen(ctx, c.Listen, o); err != nil {
		s.bus.close()
		return nil, err
	}
	started.Store(s.Server)
	return s, nil
}

// Stop is signaling's Shutdown, and then leaves NATS.
func (s *Server) Stop(ctx context.Context) error {
	defer s.bus.close()
	return s.Shutdown(ctx)
}

// health stays 200 without NATS: the server's own rooms still work, and if NATS
// is down for all, a balancer would otherwise take every server away.
func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if s.bus != nil && !s.bus.conn.IsConnected() {
		fmt.Fprintln(w, "ok, but cut off from NATS")
		return
	}
	fmt.Fprintln(w, "ok")
}

func parseProxies(texts []string) (proxies []netip.Prefix, err error) {
	for _, text := range texts {
		text = strings.TrimSpace(text)
		prefix, err := netip.ParsePrefix(text)
		if ip, ipErr := netip.ParseAddr(text); ipErr == nil {
			prefix, err = ip.Unmap().Prefix(ip.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("the proxy %q is not an address like 127.0.0.1 or a range like 10.0.0.0/8", text)
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}

// loadTLS reads the files again at most once a minute, so that a renewed
// certificate needs no restart.
func loadTLS(certFile, keyFile string, log *slog.Logger) (*tls.Config, error) {
	first, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("reading the TLS certificate and key: %w", err)
	}
	var current atomic.Pointer[tls.Certificate]
	current.Store(&first)
	reload := &rate.Sometimes{Interval: time.Minute}
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		reload.Do(func() {
			if next, err := tls.LoadX509KeyPair(certFile, keyFile); err == nil {
				current.Store(&next)
			} else {
				log.Warn("keeping the old certificate", "why", err)
			}
		})
		return current.Load(), nil
	}}, nil
}
