// Package online holds the screens of online play: the invite, the lobby, codes
// and the room. It shows what a party reports, and holds no rule of the network.
package online

import (
	"errors"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/netp2p"
)

// Screens opens rooms and finds them.
type Screens struct {
	Shell   *shell.Shell
	Select  *selection.Screens
	Options func() netplay.Options
	// Here is where the command line, or the web page, said that rooms go.
	Here netplay.Room
	// STUNServer is asked only by those who opt in.
	STUNServer string
	// ServesBrowsers says that an invite to this game can be opened as a page.
	ServesBrowsers bool
	// CannotHost says that there is nowhere to open a room, as on the page of a host's own game.
	CannotHost bool
	// Elsewhere reports whether it has sent the player to another program or
	// page to use an invite, as a browser must for another server's.
	Elsewhere func(invite string, watch bool) bool
	// Train opens training, and Arena the set-up of an arena room.
	Train func()
	Arena func(where netplay.Room)
	// Verdict is told how a room ended, for the command line.
	Verdict func(error)

	// lastInvite is the last that was followed, until it has led to a match.
	lastInvite    string
	inviteEntry   *shell.Entry
	useSTUN       bool
	afterGoodbyes func()
	leaving       []*netplay.Party // that are hanging up
}

// HostRequested opens the room that the command line asked for.
func (g *Screens) HostRequested() { g.host(g.Here, input.Couch(g.Options().Couch)...).requested = true }

// JoinRequested joins the room that it asked for.
func (g *Screens) JoinRequested(invite string) {
	g.joinHere(invite, g.Options().Spectate, g.Options().Couch).requested = true
}

// AwaitGoodbyes returns once every room that was left has hung up.
func (g *Screens) AwaitGoodbyes() {
	for _, left := range g.leaving {
		left.CloseAndWait()
	}
}

// Run goes on with the goodbyes of the rooms that were left. Call it on every frame.
func (g *Screens) Run() {
	g.leaving = slices.DeleteFunc(g.leaving, func(left *netplay.Party) bool {
		left.Poll(g.Shell.Now)
		for _, notice := range left.Notices() {
			logNotice(g.Shell, notice)
		}
		return left.Closed()
	})
	if then := g.afterGoodbyes; then != nil && len(g.leaving) == 0 {
		g.afterGoodbyes = nil
		then()
	}
}

// Busy reports whether a room is open, or is still saying goodbye.
func (g *Screens) Busy() bool {
	_, open := shell.Find[*room](g.Shell)
	return open || len(g.leaving) > 0
}

// maxInvite is the longest invite or code that can be typed or pasted, in characters.
const maxInvite = 1000

func (g *Screens) onlineOptions() netplay.Options {
	options := g.Options()
	options.Spectate, options.Couch = false, 1 // The address or the flags asked that of one room only.
	options.Fighter, options.Stage = g.Select.Picks.Players[0].Character, g.Select.Picks.Stage
	return options
}

// HostDuel opens a room for two, wherever the command line said that rooms go.
func (g *Screens) HostDuel() {
	where := g.Here
	where.Seats, where.Format = 0, match.Format{}
	g.Host(where)
}

// Host opens a room. If it would be on this machine and the player has named
// a server, it first offers that, since either may be the one that works. The couch
// has the devices of each who plays here, if they are several.
func (g *Screens) Host(here netplay.Room, couch ...input.Seat) {
	sh := g.Shell
	if here.Server != "" || g.server() == "" {
		g.hostSoon(here, couch...)
		return
	}
	there := netplay.Room{Server: g.server(), Code: here.Code, Seats: here.Seats, Format: here.Format}
	sh.Push(sh.NewDialog("Open the room", "Your server is "+there.Server,
		menu.Item{Label: "On the server", Help: "Nobody has to forward a port.", Do: sh.Instead(func() { g.hostSoon(there, couch...) })},
		menu.Item{Label: "On this machine", Help: "For your own network, or with a port forwarded.", Do: sh.Instead(func() { g.hostSoon(here, couch...) })}))
}

// hostSoon opens a room once the last one, which may still be saying goodbye, has
// let go of the port.
func (g *Screens) hostSoon(where netplay.Room, couch ...input.Seat) {
	sh := g.Shell
	if len(g.leaving) == 0 || where.Server != "" {
		g.host(where, couch...)
		return
	}
	wait := sh.NewDialog("One moment", "Closing the last room.", menu.Item{Label: "Wait", Do: func() {}})
	sh.Push(wait)
	g.afterGoodbyes = func() {
		if shown, _ := shell.Find[*shell.Dialog](sh); shown == wait {
			sh.Leave(wait)
			g.host(where, couch...)
		}
	}
}

func (g *Screens) host(where netplay.Room, couch ...input.Seat) *room {
	options := g.onlineOptions()
	options.Couch = len(couch)
	return g.enter(entrance{where: where, couch: couch}, netplay.Host(g.Shell.Context(), options, where))
}

func (g *Screens) join(invite string, spectate bool) {
	if !g.Elsewhere(invite, spectate) {
		g.joinHere(invite, spectate, 1)
	}
}

func (g *Screens) joinHere(invite string, spectate bool, couch int) *room {
	options := g.onlineOptions()
	options.Spectate, options.Couch, g.lastInvite = spectate, couch, invite
	return g.enter(entrance{invite: invite, watch: spectate}, netplay.Join(g.Shell.Context(), options, invite))
}

// AskInvite asks for a room to join or watch.
func (g *Screens) AskInvite() {
	join := func(spectate bool) func(string) error {
		return func(text string) error {
			if netp2p.IsOffer(text) && !spectate {
				return g.answerOffer(text)
			}
			invite, err := rooms.ParseInviteOrCode(text, g.server())
			if errors.Is(err, rooms.ErrBareCode) {
				return fmt.Errorf("%w, which you can name in the Lobby", err)
			}
			if err == nil {
				g.join(invite.String(), spectate)
			}
			return err
		}
	}
	e := &shell.Entry{
		Title: "Join", Question: "Type or paste the invite that your friend sent you.", Blank: "http://HOST:PORT/r/CODE",
		Field: menu.Field{Limit: maxInvite}, Verbs: []shell.Verb{{Label: "Join", Do: join(false)}, {Label: "Watch", Do: join(true)}},
	}
	if g.server() != "" {
		e.Question = "Type or paste your friend's invite, or just the code of a room on your server."
	}
	e.Field.Insert(g.lastInvite)
	g.inviteEntry = e
	g.Shell.Ask(e)
}

// backToInvite is AskInvite, unless that is where the player came from.
func (g *Screens) backToInvite() {
	if g.Shell.Top() != g.inviteEntry {
		g.AskInvite()
	}
}

// Rejoin takes back a seat, if a crash or a reload has just left one. It asks
// nothing, since the others' countdown is running.
func (g *Screens) Rejoin() {
	folder := g.Options().SeatDir
	g.Shell.OnDisk(func() func() {
		seat, err := netplay.FindSeat(folder)
		return func() {
			_, inARoom := shell.Find[*room](g.Shell)
			if err != nil {
				g.Shell.Warn(err)
			} else if seat != nil && !inARoom {
				g.takeSeat(seat)
			}
		}
	})
}

func (g *Screens) takeSeat(seat *netplay.SavedSeat) {
	e := entrance{invite: seat.Invite, watch: seat.Spectate}
	if seat.Room != nil {
		seat.Room.Web = g.Here.Web
		e = entrance{where: *seat.Room}
	} else if !seat.Private {
		g.lastInvite = seat.Invite
	}
	if seat.Private {
		e.way = byQueue
	}
	g.enter(e, netplay.Rejoin(g.Shell.Context(), g.onlineOptions(), seat)).former = seat.Invite
}
