package rooms

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/routes"
)

const (
	DialWait = 8 * time.Second
	// This holds a signal or a full list even if escaping made it six times as long.
	maxServerBytes = 256 << 10
)

// Host opens a room on the server at a URL. Its ctx bounds only the opening.
func Host(ctx context.Context, server string, o Options) (*Client, error) {
	server, err := ServerURL(server)
	if err != nil {
		return nil, err
	}
	return dialer{server: server}.host(ctx, o)
}

// HostInProcess is Host for a server in this process, which connect reaches.
func HostInProcess(ctx context.Context, server string, connect func() (Conn, error), o Options) (*Client, error) {
	return dialer{server: server, inProcess: connect}.host(ctx, o)
}

// Join takes a seat in the room of an invite, which it reads with ParseInvite.
// Its ctx bounds only the joining.
func Join(ctx context.Context, invite string, o Options) (*Client, error) {
	where, err := ParseInvite(invite)
	if err != nil {
		return nil, err
	}
	hello, err := o.JoinHello(where.Code, rand.Text())
	if err != nil {
		return nil, err
	}
	return dialer{server: where.Server, local: where.Local, invited: true}.start(ctx, hello, o)
}

// Referee returns the client of a connection that a server has already put in a
// room's RefereeSeat. It never redials.
func Referee(ctx context.Context, server string, conn Conn, log *slog.Logger) (*Client, error) {
	welcome, err := ReadMessage(ctx, conn)
	if err != nil {
		return nil, err
	}
	return newClient(ctx, dialer{server: server}, conn, Message{}, welcome, log), nil
}

// ServerURL returns a server's address, as a player typed it, in the form of Invite.Server.
func ServerURL(text string) (string, error) {
	server, ok := parseServer(text)
	if !ok {
		return "", neterror.New(neterror.ErrBadConfig, nil, "the server's address, %q, is not like http://HOST:PORT", text)
	}
	return server, nil
}

// dialer makes a client's connections to one server.
type dialer struct {
	server string
	local  netip.Addr // the invite's Local
	proxy  *url.URL   // nil to dial straight
	// invited says that the address is an invite's, so it may be a player's own game.
	invited   bool
	inProcess func() (Conn, error) // nil for a WebSocket
	// took is how long the first connection did: three round trips, or four with TLS.
	took time.Duration
}

func (d dialer) host(ctx context.Context, o Options) (*Client, error) {
	hello, err := o.HostHello(rand.Text())
	if err != nil {
		return nil, err
	}
	return d.start(ctx, hello, o)
}

func (d dialer) start(ctx context.Context, hello Message, o Options) (*Client, error) {
	hello.Relays = !routes.IsWebRTCOnly(ctx)
	began := time.Now()
	conn, welcome, err := d.connect(ctx, hello, max(DialWait, o.Timeout/4))
	if err != nil {
		return nil, err
	}
	d.took = time.Since(began)
	return newClient(ctx, d, conn, hello, welcome, o.Log), nil
}

// connect dials, says hello and reads the answer.
func (d dialer) connect(parent context.Context, hello Message, wait time.Duration) (Conn, Message, error) {
	ctx, cancel := context.WithTimeout(parent, wait)
	defer cancel()
	conn, err := d.dial(ctx)
	if err != nil {
		return nil, Message{}, cmp.Or(parent.Err(), err)
	}
	answer, err := d.greet(ctx, conn, hello)
	if err != nil {
		_ = conn.Close()
		return nil, Message{}, cmp.Or(parent.Err(), err)
	}
	return conn, answer, nil
}

func (d dialer) dial(ctx context.Context) (Conn, error) {
	if d.inProcess != nil {
		return d.inProcess()
	}
	return d.dialEither(ctx)
}

func (d dialer) dialAt(ctx context.Context, server string) (Conn, error) {
	socket := "ws" + strings.TrimPrefix(server, "http") + SocketPath
	var answered atomic.Bool
	trace := &httptrace.ClientTrace{GotFirstResponseByte: func() { answered.Store(true) }}
	ws, response, err := websocket.Dial(httptrace.WithClientTrace(ctx, trace), socket, d.options(ctx)) //nolint:bodyclose // Dial owns the body.
	if err != nil {
		return nil, d.explain(err, response, answered.Load())
	}
	if ws.Subprotocol() != Subprotocol {
		hangUp(ws)
		return nil, d.explain(nil, nil, true)
	}
	return OverWebSocket(ws, maxServerBytes), nil
}

func (d dialer) greet(ctx context.Context, conn Conn, hello Message) (Message, error) {
	// A refusal may be waiting even if this fails.
	_ = conn.Write(ctx, hello.Encode())
	data, err := conn.Read(ctx)
	if err != nil {
		return Message{}, d.explain(err, nil, false)
	}
	answer, err := Decode(data)
	if err != nil {
		return Message{}, err
	}
	return answer, CheckAnswer(hello, answer)
}

// explain turns a failed dial into what a player can do about it.
func (d dialer) explain(err error, response *http.Response, answered bool) error {
	address := Invite{Server: d.server}.Address()
	_, badName := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case response != nil && response.StatusCode == http.StatusTooManyRequests:
		return RefuseConnections
	case response != nil && Refusal(response.Header.Get(RefusalHeader)) == RefuseStopping:
		return RefuseStopping
	case response != nil && response.StatusCode >= http.StatusBadGateway:
		return neterror.New(neterror.ErrUnreachable, err, "the server at %s is down (HTTP %d), so try again later", address, response.StatusCode)
	case answered:
		return neterror.New(neterror.ErrNotBackstep, err, "what answers at %s is not a Backstep server", address)
	case badName:
		return neterror.New(neterror.ErrUnreachable, err, "the name in %s cannot be found, so check its spelling and your connection", address)
	case badCertificate:
		return neterror.New(neterror.ErrUnreachable, err, "the certificate of %s cannot be trusted", address)
	case notTLS, errors.Is(err, http.ErrSchemeMismatch):
		return neterror.New(neterror.ErrUnreachable, err, "%s does not speak https, so try the invite with http", address)
	case d.invited:
		return neterror.New(neterror.ErrUnreachable, err,
			"nobody answers at %s, so check your connection, and ask whoever invited you if the game or server there is running and can be reached", address)
	}
	return neterror.New(neterror.ErrUnreachable, err,
		"nobody answers at %s, so the server may be down: check its address and your connection, or try again later", address)
}
