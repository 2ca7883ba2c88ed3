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
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

const (
	dialWait = 8 * time.Second
	// This holds a signal or a full list even if escaping made it six times as long.
	maxServerBytes = 256 << 10
)

// Options configures Host and Join.
type Options struct {
	// Game keeps different games apart: a guest's must equal its host's.
	Game string
	// Code is the host's choice of 4 to 12 letters or digits. The default
	// cannot be guessed.
	Code string
	// Players is the host's choice of 2 (the default) to MaxPlayers.
	Players int
	// Refereed, from the host, asks for a room whose hub is the server.
	Refereed bool
	// Public, from the host, puts the room in the server's list, under Title and
	// HostName. Each is cut to 40 characters of plain text.
	Public          bool
	Title, HostName string
	// Rules names the game's version and content, in up to 64 bytes. QuickMatch
	// pairs only equal ones, and the list shows it.
	Rules string
	// Spectate asks for a spectator's seat.
	Spectate bool
	// Token, from an earlier Client, takes its seat back.
	Token string
	Log   *slog.Logger
}

// Host opens a room on the server at a URL. Its ctx bounds only the opening.
func Host(ctx context.Context, server string, o Options) (*Client, error) {
	url, err := serverURL(server)
	if err != nil {
		return nil, err
	}
	return host(ctx, url, "", o)
}

func serverURL(text string) (string, error) {
	url, ok := parseServer(text)
	if !ok {
		return "", neterror.New(neterror.ErrBadConfig, nil, "the server's address, %q, is not like http://HOST:PORT", text)
	}
	return url, nil
}

func host(ctx context.Context, server, key string, o Options) (*Client, error) {
	hello := message{Type: typeHost, Code: strings.TrimSpace(o.Code), Players: cmp.Or(o.Players, 2)}
	hello.Refereed, hello.Public, hello.Title, hello.HostName = o.Refereed, o.Public, plaintext.Clean(o.Title, maxTextRunes), plaintext.Clean(o.HostName, maxTextRunes)
	if hello.Code != "" && !codePattern.MatchString(hello.Code) {
		return nil, neterror.New(neterror.ErrBadConfig, nil, "the room code %q is not 4 to 12 letters or digits", o.Code)
	}
	if !validPlayers(hello.Players) {
		return nil, neterror.New(neterror.ErrBadConfig, nil, "a room holds 2 to %d players, not %d", MaxPlayers, o.Players)
	}
	if t, ok := parseToken(o.Token); ok && hello.Code == "" {
		hello.Code = t.code
	}
	return start(ctx, server, key, hello, o)
}

// Join takes a seat in the room of an invite, which it reads with ParseInvite.
// Its ctx bounds only the joining.
func Join(ctx context.Context, invite string, o Options) (*Client, error) {
	where, err := ParseInvite(invite)
	if err != nil {
		return nil, err
	}
	return start(ctx, where.Server, "", message{Type: typeJoin, Code: where.Code, Spectate: o.Spectate}, o)
}

func start(ctx context.Context, server, key string, hello message, o Options) (*Client, error) {
	if max(len(o.Game), len(o.Rules)) > maxNameBytes || !plaintext.Fits(o.Game+o.Rules, 2*maxNameBytes) {
		return nil, neterror.New(neterror.ErrBadConfig, nil, "the name of the game or its rules is not printable text of at most %d bytes", maxNameBytes)
	}
	if _, ok := parseToken(o.Token); o.Token != "" && !ok {
		return nil, neterror.New(neterror.ErrBadConfig, nil, "the saved seat token is damaged, or from a newer release")
	}
	hello.Version, hello.Game, hello.Token, hello.Instance = protocolVersion, o.Game, o.Token, rand.Text()
	hello.Rules = o.Rules
	door := door{server: server, key: key}
	p, welcome, err := door.knock(ctx, hello, dialWait)
	if err != nil {
		return nil, err
	}
	return newClient(ctx, door, hello, p, welcome, o.Log), nil
}

// door is where a client dials.
type door struct{ server, key string }

// knock connects, says hello and reads the welcome.
func (d door) knock(parent context.Context, hello message, wait time.Duration) (pipe, message, error) {
	ctx, cancel := context.WithTimeout(parent, wait)
	defer cancel()
	url := "ws" + strings.TrimPrefix(d.server, "http") + socketPath
	if d.key != "" {
		url += "?key=" + d.key
	}
	var answered atomic.Bool
	trace := &httptrace.ClientTrace{GotFirstResponseByte: func() { answered.Store(true) }}
	ws, response, err := websocket.Dial(httptrace.WithClientTrace(ctx, trace), url, dialOptions(ctx)) //nolint:bodyclose // Dial owns the body.
	if err != nil {
		return nil, message{}, cmp.Or(parent.Err(), d.explain(err, response, answered.Load()))
	}
	welcome, err := d.greet(ctx, ws, hello)
	if err != nil {
		hangUp(ws)
		return nil, message{}, cmp.Or(parent.Err(), err)
	}
	return socket{ws, maxServerBytes}, welcome, nil
}

func (d door) greet(ctx context.Context, ws *websocket.Conn, hello message) (message, error) {
	if ws.Subprotocol() != subprotocol {
		return message{}, d.explain(nil, nil, true)
	}
	ws.SetReadLimit(maxServerBytes + 1)
	// A refusal may be waiting even if this fails.
	_ = ws.Write(ctx, websocket.MessageText, hello.encode())
	_, data, err := ws.Read(ctx)
	if err != nil {
		return message{}, d.explain(err, nil, false)
	}
	m, err := decode(data)
	switch {
	case err != nil:
		return message{}, err
	case m.Type == typeRefuse:
		return message{}, m.Refusal
	case m.Type == typeRooms && hello.Type == typeList:
	case m.Type != typeWelcome, m.Version != protocolVersion, !validPlayers(m.Players), !codePattern.MatchString(m.Code):
		return message{}, refuseMalformed
	}
	return m, nil
}

// explain turns a failed dial into what a player can do about it.
func (d door) explain(err error, response *http.Response, answered bool) error {
	address := Invite{Server: d.server}.address()
	_, badName := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case response != nil && response.StatusCode == http.StatusTooManyRequests:
		return refuseConnections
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
	}
	return neterror.New(neterror.ErrUnreachable, err, "nobody answers at %s, so check that the host is running and that its port is open", address)
}
