// Package online holds the screens of online play: the invite, the lobby, codes
// and the room. It shows what a party reports, and holds no rule of the network.
package online

import (
	"errors"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/app/house"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/evening"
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
	// Train opens training.
	Train func()
	// OpenCard shows the statistics of a recording.
	OpenCard func(path string)
	// Verdict is told how a room ended, for the command line.
	Verdict func(error)

	// lastInvite is the last that was followed, until it has led to a match.
	lastInvite      string
	inviteEntry     *shell.Entry
	useSTUN         bool
	public, referee bool        // of the rooms that are opened on a server
	duel, group     house.Rules // as they were last set
	afterGoodbyes   func()
	leaving         []*netplay.Party // that are hanging up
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

// where returns a room in the place that the command line or the player chose, with nothing to play yet.
func (g *Screens) where() netplay.Room {
	where := g.Here
	where.Seats, where.Format, where.House = 0, match.Format{}, evening.Rules{}
	if where.Server == "" && g.server() != "" && !g.Shell.Settings.HostHere {
		where = netplay.Room{Server: g.server(), Code: where.Code}
	}
	if where.Server != "" {
		where.Public, where.Referee = where.Public || g.public, where.Referee || g.referee
	}
	return where
}

// HostDuel opens a room for two.
func (g *Screens) HostDuel() { g.hostBy(g.duel) }

func (g *Screens) hostBy(rules house.Rules) {
	where := g.where()
	where.Format, where.House = rules.Format, rules.Rules
	g.hostSoon(where)
}

func (g *Screens) askGroup() {
	if !g.group.Group() {
		g.group.Rules = evening.Rules{Rotation: evening.WinnerStays, FirstTo: 1, Seats: 2}
	}
	house.Open(g.Shell, g.group, house.Form{Title: "Host a group", Verb: "Open the room", Online: true, AnyMode: true, Done: func(rules house.Rules) {
		g.group = rules
		g.hostBy(rules)
	}})
}

// Host opens a room for some people. The couch has the devices of each who plays here, if they are several.
func (g *Screens) Host(format match.Format, seats int, couch ...input.Seat) {
	where := g.where()
	where.Seats, where.Format = seats, format
	g.hostSoon(where, couch...)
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
				return fmt.Errorf("%w, which you can name under Server", err)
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
