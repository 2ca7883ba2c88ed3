package rollback

import "github.com/backstep-game/backstep/internal/inputbytes"

const (
	maxPlayers    = 8
	maxWindow     = 32
	maxDelay      = 16
	maxInputBytes = inputbytes.Max
	maxState      = 2 << 20

	protocolVersion = 2
)

// MaxPacketBytes is the size of the longest packet, which fits in one datagram on
// the internet. A longer one is refused.
const MaxPacketBytes = 1100

// MaxPlayers returns the most players that a match can have. It is 8, and a later
// release may raise it.
func MaxPlayers() int { return maxPlayers }

// MaxWindow returns the longest prediction window, in frames. It is 32, and a
// later release may raise it.
func MaxWindow() int { return maxWindow }

// MaxDelay returns the longest input delay, in frames. It is 16, and a later
// release may raise it.
func MaxDelay() int { return maxDelay }

// MaxInputBytes returns the size of the largest input, not counting padding. It is
// 64, and a later release may raise it.
func MaxInputBytes() int { return maxInputBytes }

// MaxStateBytes returns the longest encoding of a state that a [Referee] can send.
// It is 2 MiB, and a later release may raise it.
func MaxStateBytes() int { return maxState }

// ProtocolVersion identifies the packets and their meaning, which a later release
// may change. The packets do not carry it: before a match, see to it that every
// machine has the same.
func ProtocolVersion() int { return protocolVersion }
