package online

import (
	"cmp"
	"context"
	"fmt"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/settingsmenu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

// listSeconds is how often the list of rooms is asked for while it shows.
const listSeconds = 5

// lobby is the one way into online play.
type lobby struct {
	screens *Screens
	shell   *shell.Shell
	menu    menu.Menu

	rooms   []netplay.Listing
	problem error // of the last request for them
	listed  bool  // there has been an answer from this server
	nextAt  float64
	cancel  context.CancelFunc // of the request under way, or nil
}

// server returns the web page's or the command line's server, or else the
// remembered one. There is no default.
func (g *Screens) server() string { return cmp.Or(g.Here.Server, g.Shell.Settings.Server) }

// Open shows the ways to play online.
func (g *Screens) Open() {
	l := &lobby{screens: g, shell: g.Shell, menu: menu.Menu{Box: ui.Rect{X: 76, Y: 112, W: 440, H: 35}, Gap: 11, Lean: 0.1}}
	none, cannotHost := func() bool { return g.server() == "" }, func() bool { return g.CannotHost }
	l.menu.Items = []menu.Item{
		{Label: "Invite a friend", Disabled: cannotHost, Do: g.HostDuel, Help: "A room for the two of you, with a link to send."},
		{Label: "Join with an invite", Do: g.AskInvite, Help: "Play or watch, with the link that a friend sent you."},
		{Label: "Host a group", Disabled: cannotHost, Do: g.askGroup, Help: "One link for up to 16 people, who take turns: winner stays, a round robin or a bracket."},
		{Label: "Quick match", Disabled: none, Do: g.quickMatch, Help: "A duel with the next player on the server who asks for one. You can train while you wait."},
		{Label: "Public rooms", Disabled: none, Do: func() { g.Shell.Push(newRoomList(l)) }, Help: "Join a room on the server that has a free seat, or watch any of them."},
		{
			Label: "Your name", Value: func() string { return cmp.Or(g.Options().Name, "none yet") }, Do: func() { settingsmenu.AskName(g.Shell) },
			Help: "What the others see, and what a group's table calls you.",
		},
		{Label: "Server", Value: func() string { return cmp.Or(g.server(), "none yet") }, Do: l.openServer, Help: "With one, nobody has to forward a port, and a group outlives its host."},
		{Label: "Play with no server", Do: g.openCodes, Help: "Two people swap a pair of codes through any chat."},
	}
	if g.CannotHost {
		l.menu.At = 1
	}
	g.Shell.Push(l)
}

// openServer shows where rooms open, and how.
func (l *lobby) openServer() {
	g, sh := l.screens, l.shell
	given := func() bool { return g.Here.Server != "" }
	onServer := func(item menu.Item) menu.Item {
		item.Disabled = func() bool { return g.where().Server == "" }
		return item
	}
	d := sh.NewDialog("Server", "", menu.Item{
		Label: "Address", Value: func() string { return cmp.Or(g.server(), "none yet") }, Do: l.askServer, Disabled: given,
		Help: "A machine that runs \"backstep serve\". The game remembers it.",
	}, menu.Item{
		Label: "Open rooms on", Help: "This machine is for your own network, or a forwarded port.", Disabled: func() bool { return given() || g.server() == "" },
		Value: func() string {
			return map[bool]string{true: "This machine", false: "The server"}[g.where().Server == ""]
		},
		Step: func(int) {
			sh.Settings.HostHere = !sh.Settings.HostHere
			sh.SaveSettings()
		},
	},
		onServer(menu.Toggle("List my room", "Anyone on the server can then see your name, and join or watch.", &g.public)),
		onServer(menu.Toggle("Referee", "The server runs the match, and hides everyone's address. Off is quicker.", &g.referee)))
	d.Widen(200)
	sh.Push(d)
}

func (l *lobby) askServer() {
	sh := l.shell
	e := &shell.Entry{Title: "Server", Question: "Type or paste a server's address, or any invite from it.", Blank: "http://HOST:PORT", Field: menu.Field{Limit: settings.MaxServer}}
	e.Field.Insert(sh.Settings.Server)
	e.Verbs = []shell.Verb{{Label: "Keep", Do: func(server string) error {
		if invite, err := rooms.ParseInvite(server); err == nil {
			server = invite.Server
		}
		sh.Settings.Server = server
		sh.SaveSettings()
		l.Close()
		l.rooms, l.problem, l.listed, l.nextAt = nil, nil, false, 0
		sh.Pop()
		return nil
	}}}
	sh.Ask(e)
}

// Run keeps the list fresh, but only while somebody is looking at it.
func (l *lobby) Run() {
	sh := l.shell
	if l.cancel != nil || sh.Seconds < l.nextAt || l.screens.server() == "" || !l.showing() {
		return
	}
	ctx, cancel := context.WithCancel(sh.Context())
	l.cancel = cancel
	options, server := l.screens.Options(), l.screens.server()
	sh.InBackground(func() func() {
		rooms, err := netplay.List(ctx, options, server)
		return func() {
			if ctx.Err() == nil {
				l.Close()
				l.rooms, l.problem, l.listed, l.nextAt = rooms, err, true, sh.Seconds+listSeconds
			}
		}
	})
}

func (l *lobby) showing() bool {
	switch l.shell.Top().(type) {
	case *lobby, *roomList:
		return true
	}
	return false
}

func (l *lobby) Close() {
	if l.cancel != nil {
		l.cancel()
		l.cancel = nil
	}
}

func (l *lobby) Update() {
	l.shell.WorkOrLeave(&l.menu)
}

// news says how the server is.
func (l *lobby) news() string {
	switch {
	case l.screens.server() == "":
		return "The game comes with no server, so your rooms open on this machine."
	case l.problem != nil:
		return shell.Sentence(l.problem)
	case !l.listed:
		return "Asking the server…"
	case len(l.rooms) == 0:
		return "The server is up, and has no public rooms."
	case len(l.rooms) == 1:
		return "The server is up, and has 1 public room."
	}
	return fmt.Sprintf("The server is up, and has %d public rooms.", len(l.rooms))
}

func (l *lobby) Draw(b *ui.Batch) {
	sh, item := l.shell, l.menu.Focused()
	b.Backdrop(sh.Seconds)
	b.Heading("Play online")
	l.menu.Draw(b)
	b.Panel(ui.Rect{X: 570, Y: 118, W: 360, H: 170}, item.Label, paint.Violet)
	b.Paragraph(item.Help, ui.Rect{X: 592, Y: 146, W: 316, H: 130}, ui.Style{Size: 17})
	accent := paint.Teal
	if l.problem != nil {
		accent = paint.Coral
	}
	b.Panel(ui.Rect{X: 570, Y: 322, W: 360, H: 150}, "Status", accent)
	b.Paragraph(l.news(), ui.Rect{X: 592, Y: 350, W: 316, H: 116}, ui.Style{Size: 17})
	sh.Footer(b).Pair(shell.UpKey, shell.DownKey, "Move").Use(item).Add(shell.BackKey, "Back")
}

// quickMatch joins the server's queue, and trains in the meantime.
func (g *Screens) quickMatch() {
	g.queue()
	g.Train()
}

// QuickMatchRequested joins the queue for the command line.
func (g *Screens) QuickMatchRequested() { g.queue().requested = true }

func (g *Screens) queue() *room {
	return g.enter(entrance{way: byQueue}, netplay.QuickMatch(g.Shell.Context(), g.onlineOptions(), g.server()))
}
