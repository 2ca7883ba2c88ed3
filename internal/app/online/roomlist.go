package online

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/netplay"
)

// roomList shows a lobby's public rooms.
type roomList struct {
	lobby *lobby
	shown []netplay.Listing
	menu  menu.Menu
}

func newRoomList(l *lobby) *roomList {
	s := &roomList{lobby: l, menu: menu.Menu{Box: ui.Rect{X: 110, Y: 112, W: 770, H: 30}, Gap: 8, Lean: 0.08, Rows: 10}}
	s.refresh()
	return s
}

// refresh keeps the focus on the same room, wherever the new list has it.
func (s *roomList) refresh() {
	if slices.Equal(s.shown, s.lobby.rooms) {
		return
	}
	var focused string
	if len(s.shown) > 0 {
		focused = s.shown[s.menu.At].Invite
	}
	s.shown, s.menu.Items = s.lobby.rooms, nil
	s.menu.At = max(slices.IndexFunc(s.shown, func(room netplay.Listing) bool { return room.Invite == focused }), 0)
	for _, room := range s.shown {
		facts := roomFacts(&room)
		s.menu.Items = append(s.menu.Items, menu.Item{
			Label: roomName(&room), Value: func() string { return facts },
			Disabled: func() bool { return !room.Compatible }, Do: func() { s.offer(&room) },
		})
	}
}

func roomName(room *netplay.Listing) string {
	if room.Title != "" && room.HostName != "" {
		return room.Title + "  ·  " + room.HostName
	}
	return cmp.Or(room.Title, room.HostName, "Room "+room.Code)
}

func roomFacts(room *netplay.Listing) string {
	if !room.Compatible {
		return "another version, or other fighters"
	}
	facts := fmt.Sprintf("%d of %d", room.Seated, room.Players)
	if room.Players == evening.MaxPeople {
		facts = fmt.Sprintf("a group of %d", room.Seated)
	} else if !room.Open {
		facts = "under way"
	}
	if room.Spectators > 0 {
		facts += fmt.Sprintf("  ·  %d watching", room.Spectators)
	}
	if room.Refereed {
		facts += "  ·  refereed"
	}
	return facts
}

func (s *roomList) offer(room *netplay.Listing) {
	sh := s.lobby.shell
	way := func(label string, spectate bool) menu.Item {
		return menu.Item{Label: label, Do: sh.Instead(func() { s.lobby.screens.join(room.Invite, spectate) })}
	}
	ways := []menu.Item{way("Join", false), way("Watch", true)}
	if !room.Open {
		ways = ways[1:]
	}
	sh.Push(sh.NewDialog("Public room", roomName(room), ways...))
}

func (s *roomList) Update() {
	if sh := s.lobby.shell; !sh.WentBack() {
		sh.Work(&s.menu)
		s.refresh()
	}
}

func (s *roomList) Draw(b *ui.Batch) {
	sh := s.lobby.shell
	b.Backdrop(sh.Seconds)
	b.Heading("Public rooms")
	s.menu.Draw(b)
	hints := sh.Footer(b)
	if len(s.shown) > 0 {
		hints = hints.Add(shell.AcceptKey, "Join or watch")
	} else {
		b.Paragraph(s.lobby.news(), ui.Rect{X: 180, Y: 240, W: 600}, ui.Style{Face: ui.Bold, Size: 20, Align: ui.Centre, Outline: true})
	}
	hints.Add(shell.BackKey, "Back").Help(s.lobby.screens.server())
}
