// Package netp2p connects the players of a game over WebRTC data channels:
// pion's natively, and the browser's own under wasm. It knows nothing of any game.
//
// One player calls [Host] and shares the [Room]'s invite, and the others pass it
// to [Join]. Each then accepts a [Link] to every other player. A link carries
// packets, which may be lost or overtaken, and reliable messages. It reconnects
// by itself, and no send or receive makes a game loop wait. Whoever opens a room
// closes it, which closes its links.
//
// Players meet through a room server. Host runs one in its own process, unless
// [Config] names one that package signaling runs elsewhere. Such a server also
// has [List], [QuickMatch] and refereed rooms. [HostByOffer] needs no server.
//
// The text of an error is a sentence that can be shown to a player.
//
// A browser cannot listen, so under wasm Host needs Config.Server,
// [Room.OpenPort] fails, and there is no Referee function.
package netp2p
