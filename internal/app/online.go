package app

import (
	"slices"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/netp2p"
)

// maxInvite is the longest invite or code that can be typed or pasted, in characters.
const maxInvite = 1000

func (a *App) onlineOptions() match.Options {
	options := a.options()
	options.Fighter, options.Stage = a.picks.Players[0].Character, a.picks.Stage
	return options
}

// hostDuel opens a room for two, wherever the command line said that rooms go.
func (a *App) hostDuel() {
	where := a.request.Room
	where.Seats, where.Format = 0, match.Format{}
	a.askWhere(where)
}

// askWhere opens a room. If it would be on this machine and the player has named
// a server, it first offers that, since either may be the one that works.
func (a *App) askWhere(here match.Room) {
	if here.Server != "" || a.server() == "" {
		a.hostSoon(here)
		return
	}
	there := match.Room{Server: a.server(), Code: here.Code, Seats: here.Seats, Format: here.Format}
	a.push(a.newDialog("Open the room", "Your server is "+there.Server,
		menu.Item{Label: "On the server", Help: "Nobody has to forward a port.", Do: a.instead(func() { a.hostSoon(there) })},
		menu.Item{Label: "On this machine", Help: "For your own network, or with a port forwarded.", Do: a.instead(func() { a.hostSoon(here) })}))
}

// hostSoon opens a room once the last one, which may still be saying goodbye, has
// let go of the port.
func (a *App) hostSoon(where match.Room) {
	a.goodbyes = slices.DeleteFunc(a.goodbyes, func(goodbye <-chan struct{}) bool {
		select {
		case <-goodbye:
			return true
		default:
			return false
		}
	})
	if len(a.goodbyes) == 0 || where.Server != "" {
		a.host(where)
		return
	}
	wait, goodbye := a.newDialog("One moment", "Closing the last room.", menu.Item{Label: "Wait", Do: func() {}}), a.goodbyes[0]
	a.push(wait)
	a.inBackground(func() func() {
		<-goodbye
		return func() {
			if shown, _ := find[*dialog](a); shown == wait {
				a.leave(wait)
				a.hostSoon(where)
			}
		}
	})
}

func (a *App) host(where match.Room) *room {
	r := a.enterBy(byInvite, match.Host(a.ctx, a.onlineOptions(), where), "")
	r.where = where
	return r
}

func (a *App) join(invite string, spectate bool) *room {
	options := a.onlineOptions()
	options.Spectate = spectate
	return a.enterBy(byInvite, match.Join(a.ctx, options, invite), invite)
}

func (a *App) askInvite() {
	join := func(spectate bool) func(string) error {
		return func(text string) error {
			if netp2p.IsOffer(text) && !spectate {
				return a.answerOffer(text)
			}
			invite, err := rooms.ParseInvite(text)
			if err == nil {
				a.join(invite.String(), spectate)
			}
			return err
		}
	}
	a.push(&entry{
		app: a, title: "Join", ask: "Type or paste the invite that your friend sent you.", blank: "http://HOST:PORT/r/CODE",
		field: menu.Field{Limit: maxInvite}, verbs: []verb{{"Join", join(false)}, {"Watch", join(true)}},
	})
}

// offerRejoin asks whether to take back a seat, if a crash has just left one.
func (a *App) offerRejoin() {
	seat, err := match.FindSeat(a.request.Options.SeatDir)
	if err != nil {
		a.warn(err)
	}
	if seat == nil {
		return
	}
	rejoin := func() {
		a.pop()
		if seat.Room != nil {
			seat.Room.Web = a.request.Room.Web
		}
		a.enterBy(bySavedSeat, match.Rejoin(a.ctx, a.onlineOptions(), seat), seat.Invite)
	}
	a.push(a.newDialog("Your seat is waiting", "The game stopped while you were online. The others wait for a few seconds more.",
		menu.Item{Label: "Rejoin the match", Do: rejoin}, menu.Item{Label: "Give it up", Do: a.pop}))
}
