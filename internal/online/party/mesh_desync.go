package party

import (
	"time"

	"github.com/backstep-game/backstep/internal/online/desync"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// This file sends and takes the messages of package desync.

// dispute is a mesh that has stopped at a desync.
type dispute[S any, I comparable] struct {
	desync.Exchange[S, I]
	openedAt time.Time
	shared   bool // our recording has gone out
}

// openDispute stops the match, if it has not stopped yet.
func (m *mesh[S, I]) openDispute() *dispute[S, I] {
	if p := m.party; m.dispute == nil {
		m.dispute = &dispute[S, I]{Exchange: desync.Exchange[S, I]{History: m.history}, openedAt: p.now}
		p.progressf("The games are out of sync; comparing them")
		for _, c := range m.others {
			c.byPackets = false
			c.send(p.now, m.dispute.Checksums(m.start.Number))
		}
	}
	return m.dispute
}

// hearEvidence ignores that of an earlier match, which came too late.
func (m *mesh[S, I]) hearEvidence(seat int, from *conn, message protocol.Message) error {
	switch e := message.(type) {
	case *protocol.Checksums:
		if e.Match == m.start.Number {
			m.openDispute().Peers[seat].Checksums = e
		}
	case *protocol.Evidence:
		if e.Match == m.start.Number {
			return m.hearRecording(seat, from, &e.Piece)
		}
	case *protocol.Received:
		if e.Match == m.start.Number && m.dispute != nil {
			m.dispute.Peers[seat].HasOurs = true
		}
	}
	return nil
}

func (m *mesh[S, I]) hearRecording(seat int, from *conn, piece *protocol.Piece) error {
	if m.dispute == nil {
		return errOutOfTurn
	}
	recording := &m.dispute.Peers[seat].Recording
	if err := recording.Add(piece); err != nil {
		return err
	}
	if recording.Whole {
		from.send(m.party.now, &protocol.Received{Match: m.start.Number})
	}
	return nil
}

// settleDispute takes the next step for which the evidence is in.
func (m *mesh[S, I]) settleDispute() {
	d, summed, done := m.openDispute(), true, true
	for seat, c := range m.others {
		// A game that has started again has nothing to show.
		if c.person.Run == m.peers[seat].run {
			summed, done = summed && d.Peers[seat].Checksums != nil, done && d.Peers[seat].Done()
		}
	}
	if summed {
		m.shareRecording()
	}
	if done || m.party.now.Sub(d.openedAt) > m.party.config.Timeout {
		m.stop(nil)
	}
}

// shareRecording completes our recording with the states that matter, and sends it.
func (m *mesh[S, I]) shareRecording() {
	if m.dispute.shared {
		return
	}
	m.dispute.shared = true
	recording := m.game.EndPart(m.history, m.dispute.Disputed())
	for _, c := range m.others {
		for _, piece := range protocol.Pieces(m.start.Number, recording) {
			c.send(m.party.now, &protocol.Evidence{Piece: piece})
		}
	}
}

// evidence returns as much as is known so far.
func (m *mesh[S, I]) evidence() *desync.Evidence {
	d := m.openDispute()
	m.shareRecording()
	noticed, _ := m.Desync()
	return d.Evidence(noticed.DiffersAt)
}
