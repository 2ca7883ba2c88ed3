package online

import (
	"cmp"
	"strings"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// peoplePage lists a group's other members, to be muted or, by the host, removed. The host's lock is here too.
type peoplePage struct {
	room *room
	menu menu.Menu
}

func newPeoplePage(r *room) *peoplePage {
	s := &peoplePage{room: r, menu: menu.Menu{Box: ui.Rect{X: 220, Y: 112, W: 560, H: 30}, Gap: 8, Lean: 0.08, Rows: 10}}
	s.refresh()
	return s
}

func (s *peoplePage) refresh() {
	r, p, sh := s.room, s.room.party, s.room.shell
	hide := menu.Toggle("Hide the invite", "For a stream. It can still be copied.", &sh.Settings.HideInvite)
	s.menu.Items = []menu.Item{hide}
	if p.Hosting() {
		lock := menu.Toggle("Lock the room", "Nobody new gets in. Those who crash still come back.", new(p.Locked()))
		lock.Step = func(int) { p.Lock(!p.Locked()) }
		s.menu.Items = append(s.menu.Items, lock)
	}
	for _, m := range p.Members() {
		name, notes := party.PlayerName(m.Person), []string{}
		if m.Place >= evening.MaxPeople {
			name, notes = cmp.Or(m.Name, "A spectator"), append(notes, "only watching")
		}
		if m.Place == p.Host() {
			notes = append(notes, "host")
		}
		if r.talk.muted[name] {
			notes = append(notes, "muted")
		}
		if !m.Is(p.Self()) {
			s.menu.Items = append(s.menu.Items, menu.Item{Label: name, Value: func() string { return strings.Join(notes, ", ") }, Do: func() { s.offer(name, m.Person) }})
		}
	}
	s.menu.At = min(s.menu.At, len(s.menu.Items)-1)
}

func (s *peoplePage) offer(name string, person protocol.Person) {
	r, sh, muted := s.room, s.room.shell, s.room.talk.muted[name]
	items := []menu.Item{{Label: map[bool]string{true: "Unmute", false: "Mute"}[muted], Do: sh.Instead(func() { r.talk.setMuted(name, !muted) })}}
	if r.party.Hosting() {
		items = append(items, menu.Item{Label: "Remove from the room", Help: "The invite still lets them in, unless you lock the room.", Do: sh.Instead(func() { r.party.Remove(person) })})
	}
	sh.Push(sh.NewDialog(name, "", items...))
}

func (s *peoplePage) Update() {
	if sh := s.room.shell; !sh.WentBack() {
		s.refresh()
		sh.Work(&s.menu)
		sh.SaveSettings()
	}
}

func (s *peoplePage) Draw(b *ui.Batch) {
	sh := s.room.shell
	b.Backdrop(sh.Seconds)
	b.Heading("People")
	s.menu.Draw(b)
	sh.Footer(b).Use(s.menu.Focused()).Add(shell.BackKey, "Back").Help(s.menu.Focused().Help)
}
