//go:build !js

package netplay

import (
	"testing"

	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/runner"
)

// spyNetwork lets a test speak on a player's links, and change what they send.
type spyNetwork struct {
	runner.Network
	links map[int]runner.Link // the latest, by the place at the far end
	// packet, if set, replaces each one that the player sends.
	packet func([]byte) []byte
}

func (n *spyNetwork) Open(request runner.Request) runner.Room {
	n.links = map[int]runner.Link{}
	return spyRoom{n.Network.Open(request), n}
}

type spyRoom struct {
	runner.Room
	network *spyNetwork
}

func (r spyRoom) Poll() (runner.Link, error) {
	link, err := r.Room.Poll()
	if link == nil {
		return nil, err
	}
	r.network.links[link.Seat()] = link
	return &spyLink{Link: link, network: r.network}, nil
}

type spyLink struct {
	runner.Link
	network *spyNetwork
}

func (l *spyLink) Send(packet []byte) error {
	if l.network.packet != nil {
		packet = l.network.packet(packet)
	}
	return l.Link.Send(packet)
}

// say sends bytes to whoever is in a place, behind the back of the player's party.
func (p *player) say(t *testing.T, place int, data []byte) {
	t.Helper()
	if err := p.network.links[place].SendReliable(data); err != nil {
		t.Fatal(err)
	}
}

// pretend has a player's party take itself for one of another release.
func pretend(change func(*protocol.Versions), open func() *player) *player {
	defer func(real protocol.Versions) { ourVersions = real }(ourVersions)
	change(&ourVersions)
	return open()
}
