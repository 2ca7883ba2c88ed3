package netp2p

import (
	"encoding/binary"

	"github.com/backstep-game/backstep/internal/online/bundle"
	"github.com/backstep-game/backstep/internal/online/neterror"
)

// A frame on the reliable channel is a kind, a 32-bit number and a payload.
// Unknown kinds are ignored.
type frameKind byte

const (
	kindPart    frameKind = iota + 1 // numbered: more of this message follows
	kindLast                         // numbered: the end of a message
	kindGoodbye                      // numbered
	kindAck                          // the number of the next frame wanted
	kindRoute                        // 1 if the sender's end is relayed
)

const (
	frameHeader = 5
	// Every browser takes messages of this size.
	framePayload = 8 << 10
	// windowBytes leaves room in SCTP's congestion window for packets, so that a
	// large message never holds up inputs.
	windowBytes = 32 << 10

	maxQueuedBytes    = 4 << 20
	maxQueuedFrames   = 4096
	maxUnreadBytes    = 8 << 20
	maxUnreadMessages = 16384
)

func newFrame(kind frameKind, number uint32, payload []byte) []byte {
	frame := append(make([]byte, 0, frameHeader+len(payload)), byte(kind))
	return append(binary.BigEndian.AppendUint32(frame, number), payload...)
}

// signalFrame has only padding after its number.
func signalFrame(kind frameKind, number uint32) []byte {
	return newFrame(kind, number, make([]byte, bundle.MinMessage-frameHeader))
}

func routeFrame(relayed bool) []byte {
	if relayed {
		return signalFrame(kindRoute, 1)
	}
	return signalFrame(kindRoute, 0)
}

// stream carries reliable messages across a link's successive connections. Each is
// reliable only while it lasts, so frames are kept until the peer acknowledges
// them, and sent again on the next. It does no I/O and has no lock of its own.
type stream struct {
	unacked     [][]byte
	acked       uint32 // the number of unacked[0]
	queuedBytes int
	sent        int // how many of unacked are on the current connection
	sentBytes   int

	wanted      uint32
	partial     []byte
	inbox       [][]byte
	unreadBytes int
}

func (s *stream) queue(message []byte) error {
	if len(message) > MaxMessage {
		return neterror.ErrTooLarge
	}
	if s.queuedBytes+len(message) > maxQueuedBytes || len(s.unacked) >= maxQueuedFrames {
		return ErrBacklog
	}
	for ; len(message) > framePayload; message = message[framePayload:] {
		s.push(kindPart, message[:framePayload])
	}
	s.push(kindLast, message)
	return nil
}

func (s *stream) queueGoodbye() { s.push(kindGoodbye, nil) }

func (s *stream) push(kind frameKind, payload []byte) {
	s.unacked = append(s.unacked, newFrame(kind, s.acked+uint32(len(s.unacked)), payload))
	s.queuedBytes += frameHeader + len(payload)
}

// flush sends as much as the window allows.
func (s *stream) flush(send func([]byte)) {
	for ; s.sent < len(s.unacked) && s.sentBytes < windowBytes; s.sent++ {
		send(s.unacked[s.sent])
		s.sentBytes += len(s.unacked[s.sent])
	}
}

// rewind prepares for a new connection.
func (s *stream) rewind() { s.sent, s.sentBytes = 0, 0 }

func (s *stream) ack() []byte { return signalFrame(kindAck, s.wanted) }

// receive takes a frame of at least frameHeader bytes. An error ends the link.
func (s *stream) receive(frame []byte, reply func([]byte)) error {
	kind, number, payload := frameKind(frame[0]), binary.BigEndian.Uint32(frame[1:]), frame[frameHeader:]
	if kind == kindAck {
		s.forget(number - s.acked)
	}
	if kind < kindPart || kind > kindGoodbye {
		return nil
	}
	if number != s.wanted {
		// A repeat: its acknowledgement was lost with the last connection.
		if s.wanted-number <= maxQueuedFrames+MaxMessage/framePayload+1 {
			reply(s.ack())
		}
		return nil
	}
	if len(s.partial)+len(payload) > MaxMessage || s.unreadBytes > maxUnreadBytes || len(s.inbox) >= maxUnreadMessages {
		return neterror.ErrFlooded
	}
	s.wanted++
	reply(s.ack())
	if kind == kindGoodbye {
		return ErrLeft
	}
	if s.partial = append(s.partial, payload...); kind == kindLast {
		s.inbox, s.unreadBytes, s.partial = append(s.inbox, s.partial), s.unreadBytes+len(s.partial), nil
	}
	return nil
}

// forget drops n acknowledged frames. An old acknowledgement wraps to a huge n.
func (s *stream) forget(n uint32) {
	if n > uint32(len(s.unacked)) {
		return
	}
	for _, frame := range s.unacked[:n] {
		s.queuedBytes -= len(frame)
		if s.sent > 0 {
			s.sent, s.sentBytes = s.sent-1, s.sentBytes-len(frame)
		}
	}
	clear(s.unacked[:n])
	s.unacked, s.acked = s.unacked[n:], s.acked+n
}

func (s *stream) take() ([]byte, bool) {
	if len(s.inbox) == 0 {
		return nil, false
	}
	message := s.inbox[0]
	s.inbox[0] = nil
	s.inbox, s.unreadBytes = s.inbox[1:], s.unreadBytes-len(message)
	return message, true
}
