// Package signaling runs a room server: the place where the players of a game
// find each other and set up their connections. It keeps rooms over WebSocket,
// lists the public ones, pairs strangers, and answers STUN and TURN, all on one
// port number. It knows nothing of any game, and one server can serve several.
//
// Games reach it through package netp2p, by setting Config.Server to its URL, and
// netp2p.Referee has it referee matches. A game whose players host for each other
// does not need this package, since netp2p.Host has a server inside.
//
// Several servers act as one when they share a [Bus].
//
// A browser cannot listen, so under wasm this package is empty.
package signaling
