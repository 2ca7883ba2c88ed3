// Package bundle cuts what SCTP's acknowledgements cost a game.
//
// pion sends each in a datagram of its own, and offers no setting for that and no hook
// between SCTP and DTLS. So a Conn works on the socket, where records are encrypted and
// only their lengths tell them apart. All that this takes for granted about pion is in
// this file, and the package's tests hold pion to it.
package bundle

const (
	udpHeaders  = 20 + 8      // with IPv4
	dtlsHeaders = 13 + 8 + 16 // a record's header, nonce and tag under AES-GCM
	sctpHeader  = 12
	// A data chunk's header is the longer of these if both ends can interleave, as pion can.
	dataHeader, interleavedHeader = 16, 20

	// An echo is a SACK with no gaps, or a FORWARD-TSN, which is never longer. While any
	// packet is in flight pion answers each of the two with the other.
	echoBytes = dtlsHeaders + sctpHeader + 16

	// MinMessage is the length to pad a message to, so that it is not taken for a SACK.
	// One that is would wait, and might have to be sent again.
	MinMessage   = 9
	shortestData = dtlsHeaders + sctpHeader + dataHeader + (MinMessage+3)&^3

	// Upkeep is the bytes a second that a busy link adds for acknowledgements and ICE's checks.
	Upkeep = 1000
)

// WireBytes returns the size of the IPv4 datagram that carries a message from pion to pion.
func WireBytes(message int) int {
	return udpHeaders + dtlsHeaders + sctpHeader + interleavedHeader + (max(message, MinMessage)+3)&^3
}
