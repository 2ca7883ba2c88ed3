package rollback

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"
)

// wantEveryCutRefused gives a reader each start of a sound packet, under a true seal.
func wantEveryCutRefused(t *testing.T, packet []byte, epoch uint16, receive func([]byte) error) {
	t.Helper()
	for length := 2; length < len(packet); length++ {
		if err := receive(seal(slices.Clone(packet[:length]), epoch)); !errors.Is(err, ErrInvalidPacket) {
			t.Errorf("%d bytes of % x: %v", length, packet, err)
		}
	}
	if err := receive(packet); err != nil {
		t.Errorf("all of % x: %v", packet, err)
	}
}

func TestAPacketThatIsCutShortIsRefused(t *testing.T) {
	r := newRig(t, 2, profile("continent"), 1)
	r.run(5 * second)
	a, b := r.players[0], r.players[1]
	b.links[0].sinceReport = reportTicks
	send, _ := b.Tick(r.now, 0x1234)
	wantEveryCutRefused(t, send[0].Data, 0, func(data []byte) error { return a.Receive(r.now, 1, data) })

	spectator, _ := NewSpectator(&toyGame{}, &toy{}, SpectatorConfig[toy, uint16]{Players: 2})
	piece, _, _ := a.AppendFeed(nil, 0)
	wantEveryCutRefused(t, piece, 0xffff, spectator.Receive)

	c := newCourt(t, 2, profile("continent"), 1, sentGame{}).run(5 * second)
	uploads, _ := c.clients[0].Tick(c.now, 0x1234)
	wantEveryCutRefused(t, slices.Clone(uploads[0].Data), 0, func(data []byte) error {
		c.referee.seats[0].uploads = 0
		return c.referee.Receive(c.now, 0, data)
	})
	wantEveryCutRefused(t, c.referee.Tick(c.now)[0].Data, 0, func(data []byte) error { return c.clients[0].Receive(c.now, data) })
}

func TestANumberThatIsCutShortOrTooLargeIsBad(t *testing.T) {
	for _, data := range [][]byte{{}, {0x80}, {0xff, 0xff, 0xff, 0xff, 0x7f}} {
		if r := (reader{rest: data}); r.uvarint() != 0 || !r.bad {
			t.Errorf("% x was read", data)
		}
	}
}

func TestAGuestRefusesAnUnknownKindOfPacket(t *testing.T) {
	guest, err := NewSession(&toyGame{}, &toy{}, toyConfig{Players: 2, Local: 1, Join: true})
	if err != nil {
		t.Fatal(err)
	}
	if err := guest.Receive(0, 0, seal([]byte{0, 0, guestRefused + 1}, guestMask)); !errors.Is(err, ErrInvalidPacket) {
		t.Error(err)
	}
}

func TestRunsThatAddUpToMoreThanABlockAreBad(t *testing.T) {
	l, _ := layoutOf[uint8]()
	r := reader{rest: append(binary.AppendUvarint(append(binary.AppendUvarint(nil, 100<<1|1), 1), 100<<1), 2)}
	if readRuns(&r, &l, new([maxBlock]uint8)) != 0 || !r.bad {
		t.Error("200 frames were read")
	}
}

func TestASponsorRefusesAGuestsWordOfTheWrongLength(t *testing.T) {
	sponsor, err := NewSession(&toyGame{}, &toy{}, toyConfig{Players: 2, Peers: [][]int{{0}}})
	if err != nil || sponsor.Admit([]int{1}, 7) != nil {
		t.Fatal(err)
	}
	receive := func(data []byte) error { return sponsor.Receive(0, 1, data) }
	wantEveryCutRefused(t, seal([]byte{0, 0, 0, 0}, 7^guestMask), 7^guestMask, receive)
	if receive(seal([]byte{0, 0, 0, 0, 0}, 7^guestMask)) == nil {
		t.Error("a byte too many was taken")
	}
}

func TestAnOvertakenAskForASnapshotIsIgnored(t *testing.T) {
	var s snapshots
	s.hear(true, ask{serial: 2})
	if s.hear(true, ask{serial: 1}); s.ask.serial != 2 {
		t.Errorf("it answers ask %d", s.ask.serial)
	}
}

func TestAGuestTakesAPeersEarlyPacketAndADepartureOnTheOffersFrame(t *testing.T) {
	guest, err := NewSession(&toyGame{}, &toy{}, toyConfig{Players: 3, Local: 1, Join: true, Start: Checkpoint{Frame: offerEvery}})
	if err != nil {
		t.Fatal(err)
	}
	if guest.Receive(0, 0, seal([]byte{0, 0, 0}, 0)) != nil || !errors.Is(guest.Receive(0, 0, seal([]byte{0, 0, 0}, 1)), ErrForeignPacket) {
		t.Error("a packet of its own epoch is no error, and one of another is")
	}
	seats := guest.seating
	seats.joinedAt[1] = offerEvery + joinLead
	welcome := append(seats.appendTo([]byte{0, 0, guestWelcome, offerEvery}, 3), 0, 0, offerEvery)
	if err := guest.Receive(0, 0, seal(welcome, guestMask)); err != nil || guest.PeerStats(2).DroppedAt != offerEvery {
		t.Errorf("%v, with %+v", err, guest.PeerStats(2))
	}
}
