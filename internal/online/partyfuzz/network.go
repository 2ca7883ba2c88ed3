package partyfuzz

import (
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/online/partyfuzz/world"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/runner"
)

// This file is the layer between a party and the world's network, where plants live.

// newerMessage is of a kind that only a later release knows.
var newerMessage = []byte(`{"greetings":{"text":"` + strings.Repeat("hello ", 50) + `"}}`)

// network is one visit's runner.Network.
type network struct {
	world.Network
	scene *scene
	room  *watchedRoom // the latest
}

func (n *network) Open(request runner.Request) runner.Room {
	n.room = &watchedRoom{Room: n.Network.Open(request), scene: n.scene}
	return n.room
}

func (n *network) sendNewerMessage() {
	if n.room != nil {
		for _, link := range n.room.links {
			_ = link.SendReliable(newerMessage) // Some of them have ended.
		}
	}
}

// watchedRoom keeps a room's links, and shows the plant what comes out of it.
type watchedRoom struct {
	runner.Room
	scene     *scene
	links     []runner.Link
	abandoned bool
}

func (r *watchedRoom) Opened() (bool, error) {
	open, err := r.Room.Opened()
	return open, r.blame(err)
}

func (r *watchedRoom) Poll() (runner.Link, error) {
	link, err := r.Room.Poll()
	if link == nil {
		return nil, r.blame(err)
	}
	if edit := r.scene.plant.messages; edit != nil {
		link = &editedLink{link, edit()}
	}
	r.links = append(r.links, link)
	return link, nil
}

// lostGuest reports whether a link to a guest has ended, or never opened.
func (r *watchedRoom) lostGuest() bool {
	return slices.ContainsFunc(r.Room.(*world.Room).Ended(), func(seat int) bool { return seat > rooms.HostSeat && seat < rooms.MaxPlayers })
}

func (r *watchedRoom) blame(err error) error {
	if change := r.scene.plant.roomError; change != nil && err != nil {
		return change(err)
	}
	return err
}

func (r *watchedRoom) Close() {
	r.abandoned = r.scene.plant.keepRoom
	if !r.abandoned {
		r.Room.Close()
	}
}

func (r *watchedRoom) Closed() bool { return r.abandoned || r.Room.Closed() }

// editedLink changes each message that arrives, and drops one that comes out empty.
type editedLink struct {
	runner.Link
	edit func(message string) string
}

func (l *editedLink) ReceiveReliable() ([]byte, bool) {
	for {
		message, ok := l.Link.ReceiveReliable()
		if !ok {
			return nil, false
		}
		if edited := l.edit(string(message)); edited != "" {
			return []byte(edited), true
		}
	}
}
