// Package desync gathers the evidence when the players' games disagree, in three
// exchanges. Each sends its latest checksums, which give the frame; then its
// recording, with its state of that frame added; then word that it has the
// other's. The package does no I/O, and leaves reading the recordings to the game.
package desync

import (
	"slices"

	"github.com/backstep-game/backstep/internal/online/protocol"
)

// Peer is what one other player has sent.
type Peer struct {
	Checksums *protocol.Checksums
	Recording protocol.Transfer
	HasOurs   bool
}

// Done reports whether nothing more needs to pass between us.
func (p *Peer) Done() bool { return p.Recording.Whole && p.HasOurs }

// Exchange is one player's side of it.
type Exchange[S any] struct {
	History *History[S]
	Peers   [protocol.MaxSeats]Peer // by seat
}

// Disputed returns our state of each frame on which a peer first differs.
func (e *Exchange[S]) Disputed() (states []*S) {
	for _, peer := range e.Peers {
		if frame, found := e.History.firstDifference(peer.Checksums); found && !slices.Contains(states, e.History.state(frame)) {
			states = append(states, e.History.state(frame))
		}
	}
	return states
}

// Evidence is all that is known of a desync.
type Evidence struct {
	// Frame is the first that differs if Exact, and otherwise one by which the games had parted.
	Frame int
	Exact bool
	// Recordings are the other players', by seat, as far as they came.
	Recordings [protocol.MaxSeats]protocol.Transfer
}

// Evidence takes the frame at which rollback noticed, or 0 if only another player did.
func (e *Exchange[S]) Evidence(noticedAt int) *Evidence {
	found := &Evidence{Frame: noticedAt}
	if noticedAt == 0 {
		found.Frame = e.History.last
	}
	for seat, peer := range e.Peers {
		found.Recordings[seat] = peer.Recording
		if frame, differs := e.History.firstDifference(peer.Checksums); differs && (!found.Exact || frame < found.Frame) {
			found.Frame, found.Exact = frame, true
		}
	}
	return found
}
