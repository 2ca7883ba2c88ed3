// Package rollback lets up to eight players share one deterministic game as if
// there were no network between them, in the manner of GGPO. Each machine steps at
// once on a guess of the others' inputs, and when a guess proves wrong it returns
// to a saved state and steps again.
//
// The package owns input delay, prediction, saved states, the packet format, time
// sync, desync detection and agreement on who has left. The game, the clock and
// the transport are the caller's.
//
// # Which type to use
//
// Implement [Game], which steps, copies and checksums a state. Then:
//
//   - [SyncTest] rolls back every frame on one machine. Use it first, to find what
//     is not deterministic.
//   - [Session] is one machine's side of a match among peers. It may seat several
//     players, play alone, be dropped in on, or run in lockstep.
//   - [Referee] is a server that decides a match, and [Client] is one machine's side
//     of that. Nobody waits for another's bad link, and a wrong state is repaired.
//   - [Spectator] follows a Session or a Referee, from any frame.
//
// # The loop
//
// Before a match the machines agree, by means of their own, on [ProtocolVersion],
// the first state, who has which slot, and an epoch. Then each frame:
//
//	for _, p := range arrived {
//		session.Receive(now, p.From, p.Data)
//	}
//	send, _ := session.Tick(now, input)
//	for _, p := range send {
//		links[p.To].Send(p.Data)
//	}
//	draw(session.State())
//	// and wait for session.Interval()
//
// Packets may be lost, repeated or reordered, so use datagrams. They are neither
// signed nor encrypted: the transport must vouch for the sender.
//
// What State shows may yet be rolled back. Record, score and announce only from
// [SessionConfig.OnConfirm]. To finish, call [Session.EndAt] and keep ticking
// until [Status.Stopped]. Nothing gives up on a silent player by itself: watch
// [PeerStats.TimedOut] and call [Session.Drop].
//
// # Terms
//
// Frame n is the state after n steps, and the inputs of frame n are those that
// turned frame n-1 into it. A slot is a player's index, from 0. A confirmed frame
// was stepped on everyone's true inputs, so no rollback can change it. An argument
// called now is the time since any fixed moment; one that goes backwards counts as
// no time passed.
//
// # Memory and goroutines
//
// The package does no I/O, starts no goroutine and reads no clock. It allocates
// nothing after a constructor returns, except for a [Resync],
// for a player who returns or drops in, or to report misuse.
// Its arithmetic is in integers, so a run in virtual time is the same on every
// processor.
//
// No type is safe for concurrent use, but two values share nothing. The game and
// the callbacks are called only from within a constructor or a method, on the
// caller's goroutine. A state, input slice or packet that the package hands out is
// its own: do not change it, and copy it to keep it.
//
// Write the package's structs with field names, since later releases may add fields.
package rollback
