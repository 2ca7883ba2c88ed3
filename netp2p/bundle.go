//go:build !js

package netp2p

import (
	"encoding/binary"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

// pion sends each SCTP acknowledgement in a datagram of its own. DTLS allows
// several records in a datagram, so a bundler holds an acknowledgement back for
// the next packet to carry. Records are encrypted by now, but a game's packets
// are padded to be longer than acknowledgements, and so never wait.
const (
	holdFor        = 20 * time.Millisecond
	maxHeldBytes   = 400
	maxBundleBytes = 1200

	applicationData = 23
	// The record's header, nonce and tag under AES-GCM; then SCTP's header, and a
	// chunk of 16 bytes: a whole echo, or just the header of a DATA chunk.
	echoBytes    = 13 + 8 + 16 + 12 + 16
	shortestData = echoBytes + minPacketBytes
	// A relayed datagram starts with TURN's channel number and a length.
	channelHeader = 4
)

type bundler struct {
	net.PacketConn

	mu   sync.Mutex
	held map[destination]*bundle
}

type destination struct {
	address netip.AddrPort
	channel uint16 // 0 unless relayed
}

type bundle struct {
	records []byte
	timer   *time.Timer
	echoEnd int // in records; 0 if there is none
}

// add holds a record, but only one echo. While any packet is in flight pion answers
// an acknowledgement with a FORWARD-TSN, and that with another acknowledgement.
// Both are cumulative, so the next makes up for one that is dropped. Encrypted, the
// two kinds look alike, so a coin picks which stays and neither can starve.
func (b *bundle) add(record []byte) {
	switch {
	case len(record) != echoBytes:
		b.records = append(b.records, record...)
	case b.echoEnd == 0:
		b.records = append(b.records, record...)
		b.echoEnd = len(b.records)
	case rand.N(2) == 0:
		copy(b.records[b.echoEnd-echoBytes:], record)
	}
}

func newBundler(conn net.PacketConn) *bundler {
	return &bundler{PacketConn: conn, held: map[destination]*bundle{}}
}

// unwrap returns a datagram's TURN channel, if any, and its DTLS record if that
// is application data.
func unwrap(datagram []byte) (channel uint16, record []byte) {
	if len(datagram) > channelHeader && datagram[0]>>6 == 1 {
		channel = binary.BigEndian.Uint16(datagram)
		datagram = datagram[channelHeader:min(len(datagram), channelHeader+int(binary.BigEndian.Uint16(datagram[2:])))]
	}
	if len(datagram) == 0 || datagram[0] != applicationData {
		return 0, nil
	}
	return channel, datagram
}

func (b *bundler) WriteTo(datagram []byte, addr net.Addr) (int, error) {
	channel, record := unwrap(datagram)
	if record == nil {
		return b.PacketConn.WriteTo(datagram, addr)
	}
	to := destination{sockets.AddrPort(addr), channel}
	b.mu.Lock()
	defer b.mu.Unlock()
	held := b.held[to]
	if held != nil && len(held.records)+len(record) > maxBundleBytes {
		_, held = b.release(to), nil
	}
	if held == nil {
		if len(record) >= shortestData {
			return b.PacketConn.WriteTo(datagram, addr)
		}
		held = &bundle{timer: time.AfterFunc(holdFor, func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			_ = b.release(to)
		})}
		b.held[to] = held
	}
	held.add(record)
	if len(record) >= shortestData || len(held.records) >= maxHeldBytes {
		return len(datagram), b.release(to)
	}
	return len(datagram), nil
}

func (b *bundler) release(to destination) error {
	held := b.held[to]
	if held == nil {
		return nil
	}
	held.timer.Stop()
	delete(b.held, to)
	datagram := held.records
	if to.channel != 0 {
		header := binary.BigEndian.AppendUint32(nil, uint32(to.channel)<<16|uint32(len(datagram)))
		datagram = append(append(header, datagram...), make([]byte, -len(datagram)&3)...)
	}
	_, err := b.PacketConn.WriteTo(datagram, net.UDPAddrFromAddrPort(to.address))
	return err
}

func (b *bundler) Close() error {
	b.mu.Lock()
	for to := range b.held {
		_ = b.release(to)
	}
	b.mu.Unlock()
	return b.PacketConn.Close()
}
