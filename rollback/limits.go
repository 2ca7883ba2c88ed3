package rollback

const (
	maxPlayers = 4
	maxWindow  = 32
	maxDelay   = 16

	protocolVersion = 1
)

// MaxPacketBytes is the size of the longest packet, which fits in one datagram on
// the internet. A longer one is refused.
const MaxPacketBytes = 1100

// MaxPlayers returns the most players that a match can have. It is 4, and a later
// release may raise it.
func MaxPlayers() int { return maxPlayers }

// MaxWindow returns the longest prediction window, in frames. It is 32, and a
// later release may raise it.
func MaxWindow() int { return maxWindow }

// MaxDelay returns the longest input delay, in frames. It is 16, and a later
// release may raise it.
func MaxDelay() int { return maxDelay }

// ProtocolVersion identifies the packets and their meaning, which a later release
// may change. The packets do not carry it: before a match, see to it that every
// machine has the same.
func ProtocolVersion() int { return protocolVersion }
