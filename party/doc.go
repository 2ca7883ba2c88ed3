// Package party plays any [rollback] game online, with no glue. Given a [Game] and a
// room, it does the handshake, the start, time-outs, rejoining after a crash,
// dropping in, late spectators, rematches and goodbyes. Backstep's own rooms run on
// the same code.
//
// One machine calls [Host], and sends the others its [Party.Invite] to [Join]. Then,
// on every frame and whatever the phase:
//
//	p.Update(time.Now(), input)
//	if p.Phase() == party.Choosing {
//		p.SetReady(true)
//	}
//	if state := p.State(); state != nil {
//		draw(state)
//	}
//
// The players are linked to each other, as in package netp2p, and the room lasts as
// long as its host. It works in a browser too, where hosting needs a server.
//
// A Party belongs to one goroutine. It calls the game and the callbacks only from its
// own methods, and only [Party.Close] waits for anything.
//
// Write the package's structs with field names, since later releases may add fields.
package party
