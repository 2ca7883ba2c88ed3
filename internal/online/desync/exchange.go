// Package desync gathers the evidence when the players' games disagree, in three
// exchanges. Each sends its latest checksums, which give the frame; then its
// recording, with its state of that frame added; then word that it has the
// other's. The package does no I/O, and leaves reading the recordings to the game.
package desync

import (
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/recording/history"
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
type Exchange[S any, I comparable] struct {
	History *history.History[S, I]
	Peers   [protocol.MaxSeats]Peer // by seat
}

// Checksums returns what to tell the others.
func (e *Exchange[S, I]) Checksums(match int) *protocol.Checksums {
	c := &protocol.Checksums{Match: match, First: max(e.History.First(), e.History.Last()-protocol.MaxChecksums+1, 1)}
	for frame := c.First; frame <= e.History.Last(); frame++ {
		c.Sums = append(c.Sums, e.History.Checksum(frame))
	}
	return c
}

// firstDifference returns the first frame on which a peer's checksums, which may
// be nil, differ from ours.
func (e *Exchange[S, I]) firstDifference(theirs *protocol.Checksums) (frame int, found bool) {
	if theirs == nil {
		return 0, false
	}
	for i, checksum := range theirs.Sums {
		if frame := theirs.First + i; e.History.Holds(frame) && checksum != e.History.Checksum(frame) {
			return frame, true
		}
	}
	return 0, false
}

// Disputed returns the frames on which the peers first differ, and then their neighbours.
func (e *Exchange[S, I]) Disputed() []int {
	var frames []int
	for _, peer := range e.Peers {
		if frame, found := e.firstDifference(peer.Checksums); found {
			frames = append(frames, frame)
		}
	}
	return e.History.Around(frames)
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
func (e *Exchange[S, I]) Evidence(noticedAt int) *Evidence {
	found := &Evidence{Frame: noticedAt}
	if noticedAt == 0 {
		found.Frame = e.History.Last()
	}
	for seat, peer := range e.Peers {
		found.Recordings[seat] = peer.Recording
		if frame, differs := e.firstDifference(peer.Checksums); differs && (!found.Exact || frame < found.Frame) {
			found.Frame, found.Exact = frame, true
		}
	}
	return found
}
