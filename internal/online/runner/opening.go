package runner

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p"
)

const (
	// searchWait is how long a slow disk may hold up a room, in case it has a seat for it.
	searchWait  = time.Second
	retryEvery  = time.Second
	declineWait = 5 * time.Second
)

// Hosted says where a host waits for the others. It is stored in a SavedSeat.
type Hosted[F any] struct {
	// Listen is the address of the host's own room server. If it is empty, the
	// usual port is used on every interface.
	Listen string `json:"listen,omitzero"`
	// PublicIP, if set, is the address that the invite gives for that server.
	PublicIP string `json:"public_ip,omitzero"`
	// Web, if set, serves that server's pages.
	Web http.Handler `json:"-"`
	// Note, if set, is logged before the invite of a room on that server.
	Note string `json:"-"`
	// Server, if set, is the URL of someone else's room server, to use instead.
	Server string `json:"server,omitzero"`
	// Referee makes that server the authority for the room's matches.
	Referee bool `json:"referee,omitzero"`
	// Public lists the room on that server, under a Title that may be empty. With
	// a Referee its matches are listed too.
	Public bool   `json:"public,omitzero"`
	Title  string `json:"title,omitzero"`
	// Code names the room. If it is empty, an unguessable one is made.
	Code string `json:"code,omitzero"`
	// Seats is how many people play, with the host. Zero means two.
	Seats  int `json:"seats,omitzero"`
	Format F   `json:"format,omitzero"`
	// House makes it a group, if it has a rotation. Seats is then of no account.
	House evening.Rules `json:"house,omitzero"`
	// OpenPort calls Runner.OpenPort once the room is open.
	OpenPort bool `json:"open_port,omitzero"`
	// ListAddresses logs the invite at each of the machine's other addresses.
	ListAddresses bool `json:"-"`
}

// opening is how far a runner has got with entering its room.
type opening[F any] struct {
	beganAt  time.Time
	searched bool
	seat     *SavedSeat[F] // that we came to take back
	spent    bool          // its token was refused
	asGuest  bool          // it was that of a host, whose group has gone on under another
	retryAt  time.Time
	downAt   time.Time // when the server last did not answer, or else beganAt
}

// wants reports whether a seat that a crash has left is for this room. It runs in the background.
func (r *Runner[F]) wants(seat *SavedSeat[F]) bool {
	switch c, was := &r.config, seat.Room; {
	case c.Rejoin != nil:
		return seat.Token == c.Rejoin.Token
	case seat.Late:
		return false
	case c.Request.Way == Join:
		guests := was == nil || seat.Guest || was.Referee // under whom a host is a player like any other
		return guests && seat.Invite == c.Request.Invite && seat.Spectate == c.Request.Config.Spectate
	case c.Request.Way != Host || c.Hosted == nil || was == nil || seat.Private:
		return false
	default:
		h := c.Hosted
		return was.Listen == h.Listen && was.Server == h.Server && strings.EqualFold(was.Code, h.Code) &&
			max(was.Seats, 2) == max(h.Seats, 2) && was.Referee == h.Referee && was.House == h.House && reflect.DeepEqual(was.Format, h.Format)
	}
}

func (r *Runner[F]) connect() {
	o := &r.opening
	if !o.searched && !r.findSeat() || r.now.Before(o.retryAt) {
		return
	}
	if r.room == nil {
		r.room = r.config.Network.Open(r.request())
	}
	switch open, err := r.room.Opened(); {
	case err != nil:
		r.closeRoom()
		r.room = nil
		r.refused(failure.Of(err))
	case open:
		r.enter()
	}
}

// findSeat reports whether the search for a saved seat is over.
func (r *Runner[F]) findSeat() bool {
	o := &r.opening
	if o.beganAt.IsZero() {
		o.beganAt, o.downAt = r.now, r.now
	}
	seat, done, refusal := r.seat.found()
	if r.config.Rejoin != nil {
		seat = r.config.Rejoin
	} else if !done && r.now.Sub(o.beganAt) < searchWait {
		return false
	}
	// A seat that is refused keeps nobody from playing afresh.
	if refusal != nil {
		r.Notify(party.Notice{Kind: party.Warning, Text: refusal.Error()})
	}
	if seat != nil {
		r.match, o.asGuest = MatchFile{seat.Match, seat.Recording}, seat.Guest
		r.party.ComeBack(r.now, party.Before{
			Couch: seat.Couch, Picks: seat.Pick, Playing: seat.wasPlaying(), Alone: seat.Alone, Private: seat.Private, Timeout: seat.Timeout,
			Hosting: r.config.Rejoin == nil,
		})
	}
	o.seat, o.searched = seat, true
	return true
}

func (r *Runner[F]) request() Request {
	request, seat := r.config.Request, r.opening.seat
	c := &request.Config
	c.Log = slog.New(r.config.Log.handler())
	h := r.config.Hosted
	if h != nil {
		c.Listen, c.Server, c.PublicIP, c.Web = h.Listen, h.Server, h.PublicIP, h.Web
		c.Code, c.Players, c.Refereed, c.Public, c.Title = h.Code, machinesFor(h.Seats), h.Referee, h.Public, h.Title
		c.Group = h.House.Group()
	}
	if r.opening.asGuest {
		request.Way, request.Invite = Join, seat.Invite
	}
	if seat == nil || r.opening.spent {
		return request
	}
	c.Token = seat.Token
	if h != nil && h.Server == "" {
		c.Listen = listenAgain(h.Listen, seat.Invite)
		// With its token a room is restored, and its seats held for guests that it never had.
		if invite, err := rooms.ParseInvite(seat.Invite); err == nil && seat.Alone {
			c.Token, c.Code = "", invite.Code
		}
	}
	return request
}

// machinesFor returns how many machines a room with some seats lets in to play.
func machinesFor(seats int) int { return min(max(seats, 2), protocol.MaxMachines) }

// listenAgain returns the address at which the guests will look for a host that
// let the system choose its port.
func listenAgain(listen, invite string) string {
	ip, port, _ := net.SplitHostPort(listen)
	if was, err := url.Parse(invite); err == nil && port == "0" {
		return net.JoinHostPort(ip, was.Port())
	}
	return listen
}

// restoreWait is time enough for a host to redial, or to reload.
const restoreWait = 4 * time.Second

// refused decides what follows a room that did not open.
func (r *Runner[F]) refused(why *failure.Failure) {
	o := &r.opening
	unanswered := why.Cause == failure.Unreachable || why.Cause == failure.ServerStopping
	switch comingBack := o.seat != nil && !o.spent; {
	case o.asGuest && o.spent && why.Cause == failure.HostGone && r.now.Sub(o.downAt) < restoreWait:
		// The group's new host may only be reloading.
		o.retryAt = r.now.Add(retryEvery)
	case o.asGuest && o.spent && (why.Cause == failure.HostGone || why.Cause == failure.NoRoom):
		o.asGuest = false
	case !comingBack:
		r.party.End(why)
	case unanswered && r.party.ComingBack():
		// The server may be the host's game, which may have crashed too.
		o.retryAt, o.downAt = r.now.Add(retryEvery), r.now
	case errors.Is(why, rooms.RefuseSeatLost) && o.seat.wasPlaying() && r.party.ComingBack() && r.now.Sub(o.downAt) < restoreWait:
		// A server that has just restarted knows no guest's token until their host is back.
		o.retryAt = r.now.Add(retryEvery)
	case unanswered, !errors.Is(why, netp2p.ErrSeatLost) && !errors.Is(why, netp2p.ErrNoRoom) && !o.seat.Alone:
		r.party.End(why)
	case o.seat.wasPlaying() && r.config.Rejoin != nil && !o.seat.Group:
		r.party.End(party.MatchOver())
	case o.seat.Private:
		r.party.End(why)
	default:
		o.spent, o.asGuest = true, o.seat.Group && o.seat.Room != nil && o.seat.Room.Server != ""
		r.party.StartAfresh()
	}
}

func (r *Runner[F]) enter() {
	room := party.Room{Identity: protocol.Identity(r.config.Random.Uint64()), Place: r.room.Seat(), Machines: r.room.Players(), Passes: r.room.Passes()}
	room.Hub, _ = r.room.Hub()
	r.links.hub = room.Hub
	if token := r.room.Token(); token != "" {
		// The token is a secret, and lasts exactly as long as an identity should.
		sum := sha256.Sum256([]byte(token))
		room.Identity = protocol.Identity(binary.LittleEndian.Uint64(sum[:]))
	}
	room.Spectate, r.open = r.config.Request.Config.Spectate, true
	if (room.Place < room.Machines || room.Place == room.Hub) == room.Spectate {
		r.party.End(failure.New(failure.Other, "", "the server gave us the wrong kind of seat"))
		return
	}
	r.invite, r.hosted = r.room.Invite(), r.config.Hosted
	if request := r.config.Request; request.Way == QuickMatch && room.Place == rooms.HostSeat {
		r.hosted = &Hosted[F]{Server: request.Config.Server}
	}
	r.party.Enter(r.now, room)
	r.Notify(party.Notice{Kind: party.InviteChanged})
	if h := r.config.Hosted; h != nil && !r.opening.asGuest {
		r.announce(h)
	}
}

func (r *Runner[F]) announce(h *Hosted[F]) {
	if h.Note != "" && h.Server == "" {
		r.progressf("%s", h.Note)
	}
	r.progressf("Waiting for players. The invite is %s", r.room.Invite())
	// A port that the player had opened before a crash is in the guests' invites.
	if seat := r.opening.seat; h.OpenPort || seat != nil && seat.Room != nil && seat.Room.OpenPort {
		r.OpenPort()
	} else if r.room.LocalOnly() {
		r.progressf("It works only on this network.")
	}
	r.announceLocal()
	r.announceOthers(h.ListAddresses)
}

func (r *Runner[F]) progressf(format string, args ...any) {
	r.Notify(party.Notice{Kind: party.Progress, Text: fmt.Sprintf(format, args...)})
}
