// Package doctor runs the checks of connecting, with no match, for a report that a
// player can paste anywhere. It contacts only the server that it is given, and the
// host and relay that this names. It takes no player's seat, and its report holds
// no code, no token and none of this machine's public addresses.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/netp2p"
)

// usualPort is where a host listens by default.
const usualPort = "7777"

// Report is what was tried, and what to do.
type Report struct {
	// OK says that a match could be played or, with no target, that there is a network.
	OK     bool    `json:"ok"`
	Server string  `json:"server,omitzero"`
	Checks []Check `json:"checks"`
	Advice string  `json:"advice"`
}

// Check is one thing that was tried.
type Check struct {
	// Name is "network", "port", "server", "local", "room" or a route's.
	Name   string `json:"name"`
	Works  bool   `json:"works"`
	Detail string `json:"detail"`
}

// ParseTarget reads an invite, or a server's address, for which the Code is empty.
func ParseTarget(text string) (rooms.Invite, error) {
	invite, err := rooms.ParseInviteOrCode(text, "")
	// A code must not be taken for a name, and sent to a name server.
	isCode := errors.Is(err, rooms.ErrBareCode) && !strings.EqualFold(text, "localhost")
	if err == nil || isCode || strings.Contains(strings.ToLower(text), "/r/") {
		return invite, err
	}
	server, err := rooms.ServerURL(text)
	return rooms.Invite{Server: server}, err
}

// Run checks this machine, and then the target unless that is the zero value. The
// game is as in netp2p.Config. If ctx ends, the report means nothing.
func Run(ctx context.Context, target rooms.Invite, game string) Report {
	r := Report{Server: target.Server}
	addresses := r.checkNetwork(ctx)
	if target.Server == "" {
		r.checkHosting(ctx, addresses)
		return r
	}
	if !r.checkServer(ctx, target, game) {
		r.Advice = whyUnreached(target)
		return r
	}
	var tried routes.Report
	var err error
	if target.Code == "" {
		tried, err = r.tryServersRoutes(ctx, netp2p.Config{Game: game, Server: target.Server})
	} else {
		tried, err = r.tryRoomsRoutes(ctx, target, netp2p.Config{Game: game, Spectate: true})
	}
	r.conclude(tried, err)
	return r
}

// note adds a check, with what to say if it did not fail.
func (r *Report) note(name string, err error, otherwise string) (works bool) {
	check := Check{Name: name, Works: err == nil, Detail: otherwise}
	if err != nil {
		check.Detail = err.Error()
	}
	r.Checks = append(r.Checks, check)
	return check.Works
}

// checkNetwork returns the machine's addresses, or none if it has no network.
func (r *Report) checkNetwork(ctx context.Context) []sockets.Address {
	udp, err := sockets.From(ctx).UDP()
	if err != nil {
		r.note("network", fmt.Errorf("its interfaces cannot be listed: %w", err), "")
		return nil
	}
	addresses := slices.DeleteFunc(sockets.Addresses(udp), func(a sockets.Address) bool {
		return a.Network == sockets.Loopback || a.Network == sockets.Virtual
	})
	if len(addresses) == 0 {
		err = errors.New("this machine has no address on any network")
	}
	var described []string
	for _, a := range addresses {
		text := a.IP().String()
		if sockets.Public(a.IP()) {
			text = "a public address"
		} else if a.IP().Is6() {
			text = "a private address" // It may be made from the hardware's.
		}
		if text += " (" + a.Label() + ")"; !slices.Contains(described, text) {
			described = append(described, text)
		}
	}
	r.note("network", err, strings.Join(described, "; "))
	return addresses
}

func (r *Report) checkHosting(ctx context.Context, addresses []sockets.Address) {
	free := r.note("port", tryPort(ctx), usualPort+" is free for hosting, by TCP and UDP")
	r.OK = len(addresses) > 0
	switch {
	case !r.OK:
		r.Advice = "Connect to a network. Until then only games on this machine can meet."
		return
	case sockets.Public(addresses[0].IP()):
		r.Advice = "Friends anywhere can reach a room that you host, if no firewall stops them."
	default:
		r.Advice = "A room that you host is for this network only, unless you use --open-port, --public-ip or --server."
	}
	if !free {
		r.Advice += " If it is not your own game that has the port, host with --listen :7778."
	}
	r.Advice += " Nobody was contacted: give an invite or a server to check the way there."
}

func tryPort(ctx context.Context) error {
	stack := sockets.From(ctx)
	listener, err := stack.Listen(ctx, "tcp", ":"+usualPort)
	if err != nil {
		return fmt.Errorf("%s cannot be opened for TCP: %w", usualPort, neterror.Root(err))
	}
	defer func() { _ = listener.Close() }()
	udp, err := stack.UDP()
	if err != nil {
		return err
	}
	packets, err := udp.ListenUDP("udp", net.UDPAddrFromAddrPort(sockets.AddrPort(listener.Addr())))
	if err != nil {
		return fmt.Errorf("%s cannot be opened for UDP: %w", usualPort, neterror.Root(err))
	}
	return packets.Close()
}

// checkServer reports whether either of the target's addresses answers.
func (r *Report) checkServer(ctx context.Context, target rooms.Invite, game string) bool {
	_, err := rooms.List(ctx, target.Server, game)
	reached := r.note("server", withCause(err), "a Backstep server answers at "+target.Address())
	if target.Local.IsValid() {
		err := rooms.CheckLocal(ctx, target)
		reached = r.note("local", withCause(err), "the same server answers on this network, at "+target.Local.String()) || reached
	}
	return reached
}

// withCause puts the system's own reason in place of the guesses that a dial's error ends with.
func withCause(err error) error {
	_, badName := errors.AsType[*net.DNSError](err)
	failed, isDial := errors.AsType[*net.OpError](err)
	switch {
	case badName:
		return err
	case errors.Is(err, context.DeadlineExceeded), isDial && failed.Timeout():
		return errors.New("no answer in time, as when a firewall or router drops the connection or the machine is off")
	case isDial && failed.Op == "dial":
		return fmt.Errorf("no TCP connection could be made: %w", neterror.Root(failed))
	}
	return err
}

func whyUnreached(target rooms.Invite) string {
	switch address := target.Address(); {
	case !strings.Contains(target.Server, address) && strings.HasPrefix(target.Server, "http://"):
		return "The address names no port, so 80 was tried. Backstep's usual one is " + usualPort + "."
	case target.LocalOnly():
		return "That address works only on its own network. Check that the game or server there is running, and that its firewall lets it in. " +
			"From anywhere else, ask for an invite from host --open-port or host --server."
	}
	return "Check the address, and that the game or server there is running. Behind a router, its port must be forwarded for TCP and UDP."
}

// conclude takes how the routes ended, or why they could not be tried.
func (r *Report) conclude(tried routes.Report, err error) {
	for _, try := range tried {
		r.Checks = append(r.Checks, Check{Name: try.Route.String(), Works: try.Works, Detail: try.Detail})
	}
	best := slices.IndexFunc(tried, func(try routes.Try) bool { return try.Works })
	r.OK = err == nil && best >= 0
	switch {
	case r.OK && tried[best].Route == routes.WebSocket:
		r.Advice = "You can play, but only over TCP, which stutters when packets are lost. For a better match, use a network that passes UDP, or have it opened at the other end."
	case r.OK:
		r.Advice = "You can play."
	case errors.Is(err, rooms.RefuseEmbedded):
		r.Advice = "Give its whole invite, to check the routes to it."
	case err == nil, errors.Is(err, netp2p.ErrNoRoute):
		r.Advice = "The server answers, but no route opened. Try another network, or ask for UDP to be opened at the other end and for its release to be updated."
	default:
		r.Advice = cmp.Or(failure.Of(err).Remedy(), "Try again in a moment.")
	}
}
