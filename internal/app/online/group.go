package online

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/online/party"
)

// groupPage is a group's own: who is here and how they stand, the chat, and what a member can do.
type groupPage struct {
	room *room
	menu menu.Menu
	// showsTable is for while there is a bracket, which otherwise has its place.
	showsTable bool
}

func (r *room) groupPage() *groupPage {
	if r.group == nil {
		r.group = &groupPage{room: r, menu: menu.Menu{Box: ui.Rect{X: 668, Y: 112, W: 268, H: 26}, Gap: 6}}
		r.group.refresh()
	}
	return r.group
}

// openGroupPage shows it over a fight or a select screen.
func (r *room) openGroupPage() { r.shell.Push(r.groupPage()) }

// refresh makes the menu for how things stand, and keeps the focus on its item.
func (g *groupPage) refresh() {
	r, p, sh := g.room, g.room.party, g.room.shell
	var items []menu.Item
	offer := func(when bool, item menu.Item) {
		if when {
			items = append(items, item)
		}
	}
	open, plays := p.Phase() != party.Ended, !p.Spectating()
	offer(open && plays, menu.Item{Label: "Invite more", Do: func() {
		r.refreshMenu()
		sh.Push(invitePage{r})
	}})
	offer(open && plays, menu.Item{Label: "You", Value: g.queueState, Step: func(int) { g.toggleQueue() }})
	offer(p.Evening().Bracket != nil, menu.Item{
		Label: "Show", Value: func() string { return map[bool]string{true: "Table", false: "Bracket"}[g.showsTable] }, Step: func(int) { g.showsTable = !g.showsTable },
	})
	offer(open, menu.Item{Label: "People", Do: func() { sh.Push(newPeoplePage(r)) }})
	offer(open && p.Hosting(), menu.Item{Label: "House rules", Do: r.openHouseRules})
	offer(p.Match() != nil && p.Match().Result().Recording != "", menu.Item{Label: "The last match", Do: func() { r.screens.OpenCard(p.Match().Result().Recording) }})
	offer(p.Mods() != nil, r.modsItem())
	offer(open, menu.Item{Label: "Leave", Do: r.askToLeave})
	offer(!open, menu.Item{Label: "Title screen", Do: sh.ToTitle})
	if len(g.menu.Items) > 0 {
		focus := g.menu.Focused().Label
		g.menu.At = max(slices.IndexFunc(items, func(item menu.Item) bool { return item.Label == focus }), 0)
	}
	pitch := min(32, 200/float64(len(items)))
	g.menu.Items, g.menu.Box.H, g.menu.Gap = items, pitch-6, 6
}

func (g *groupPage) queueState() string {
	if g.room.party.SitsOut() {
		return "Sit out"
	}
	return "Play"
}

// toggleQueue asks first if that would give up a set.
func (g *groupPage) toggleQueue() {
	p, sh := g.room.party, g.room.shell
	if set := p.Evening().Set; p.Slot() >= 0 && !p.SitsOut() && set != nil && (set.Played > 0 || set.Match != 0 || p.Evening().Bracket != nil) {
		sh.Confirm("Sit out?", "You give up your set.", "Sit out", sh.Instead(func() { p.SitOut(true) }))
		return
	}
	p.SitOut(!p.SitsOut())
}

func (g *groupPage) Update() {
	r, sh := g.room, g.room.shell
	g.refresh()
	switch {
	case sh.Top() == g && sh.WentBack():
	case !sh.Cancelled():
		sh.Work(&g.menu)
	case r.party.Phase() == party.Ended:
		sh.ToTitle()
	default:
		r.askToLeave()
	}
}

// groupStatus says what the evening is waiting for.
func (r *room) groupStatus() string {
	p, e := r.party, r.party.Evening()
	turn, hurried := p.Turn()
	switch champion := e.Bracket.Champion(); {
	case p.Failure() != nil:
		return shell.Sentence(p.Failure())
	case e.Set != nil && e.Set.Match != 0:
		return strings.Join(e.Set.Names, " vs ") + " are fighting"
	case e.Set != nil && hurried:
		return fmt.Sprintf("%s are getting ready  ·  %d", strings.Join(e.Set.Names, " vs "), wholeSeconds(turn))
	case e.Set != nil:
		return strings.Join(e.Set.Names, " vs ") + " are getting ready"
	case champion != "":
		return champion + " is the champion!"
	case e.Bracket == nil && e.Missing() > 0:
		return fmt.Sprintf("Waiting for %d more to play", e.Missing())
	}
	return "The next set is about to begin"
}

func (g *groupPage) Draw(b *ui.Batch) {
	r, sh, e := g.room, g.room.shell, g.room.party.Evening()
	b.Backdrop(sh.Seconds)
	b.Heading("The room")
	b.Text(r.groupStatus(), 936, 40, ui.Style{Face: ui.Display, Size: 28, Align: ui.Right, Colour: paint.Gold, Fit: 560})
	rules := r.houseRules().Summary()
	if r.party.Locked() {
		rules += "  ·  locked"
	}
	b.Text(rules, 936, 72, ui.Style{Face: ui.Bold, Size: 15, Align: ui.Right, Outline: true, Fit: 560})
	if box := (ui.Rect{X: 22, Y: 112, W: 620, H: 380}); e.Bracket != nil && !g.showsTable {
		b.Panel(box, "Bracket", paint.Gold)
		drawBracket(b, e.Bracket, e.Set, ui.Rect{X: box.X + 14, Y: box.Y + 22, W: box.W - 28, H: box.H - 34})
	} else {
		b.Panel(box, "Table", paint.Gold)
		r.drawTable(b, box)
	}
	g.menu.Draw(b)
	g.drawChat(b, ui.Rect{X: 662, Y: 328, W: 278, H: 164})
	back := "Leave"
	if sh.Top() == g {
		back = "Back"
	}
	sh.Footer(b).Use(g.menu.Focused()).Add(shell.BackKey, back)
}

// drawChat fills a panel from its foot with the latest lines.
func (g *groupPage) drawChat(b *ui.Batch, box ui.Rect) {
	const size, pitch = 14, 18
	b.Panel(box, "Chat", paint.Teal)
	y, room := box.Y+box.H-16, box.W-28
	for _, l := range slices.Backward(g.room.talk.lines) {
		style := ui.Style{Size: size}
		first := l
		var rest []string
		for first.text, l.text = style.Wrap(l.text, room-(ui.Style{Face: ui.Bold, Size: size}).Width(l.speaker)-8); l.text != ""; {
			var part string
			part, l.text = style.Wrap(l.text, room)
			rest = append(rest, part)
		}
		if y -= pitch * float64(len(rest)); y < box.Y+22 {
			return
		}
		first.draw(b, box.X+14, y, size, room)
		if l.speaker == "" {
			style.Colour = paint.Mist
		}
		for i, part := range rest {
			b.Text(part, box.X+14, y+pitch*float64(i+1), style)
		}
		y -= pitch
	}
}
