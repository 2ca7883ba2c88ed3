package bundle

import (
	"encoding/binary"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

const (
	// Acknowledgements gather for a time, then leave with the next data, or alone after waitFor more.
	gatherFor, waitFor = 90 * time.Millisecond, 40 * time.Millisecond
	// For bulkFor after a datagram of bulkBytes has come, its sender's window may hang on
	// them. Then they do not gather, and none that tells of a gap is dropped.
	bulkFor, bulkBytes = time.Second, 600
	maxHeldBytes       = 400
	maxBundleBytes     = 1200

	applicationData = 23
	// A relayed datagram starts with TURN's channel number and a length.
	channelHeader = 4
)

// Conn is a socket that holds acknowledgements back to share a datagram with data, as DTLS
// allows, and drops those that a later one makes up for. Data never waits.
type Conn struct {
	net.PacketConn
	opened    time.Time
	bulkUntil atomic.Int64 // since opened

	mu   sync.Mutex
	held map[destination]*bundle
}

type destination struct {
	address netip.AddrPort
	channel uint16 // 0 unless relayed
}

// bundle is the acknowledgements that wait for one destination.
type bundle struct {
	echo, gaps []byte
	echoes     int
	bulk       bool
	ripeAt     time.Time
	timer      *time.Timer
}

// add keeps one echo. Both kinds are cumulative, so the next makes up for one that is
// dropped. They look alike, so it is picked by lot, and neither kind can starve.
func (b *bundle) add(record []byte) {
	switch {
	case len(record) <= echoBytes:
		if b.echoes++; rand.N(b.echoes) == 0 {
			b.echo = append(b.echo[:0], record...)
		}
	case b.bulk:
		b.gaps = append(b.gaps, record...)
	default:
		b.gaps = append(b.gaps[:0], record...)
	}
}

// Wrap returns a Conn that sends on a socket.
func Wrap(conn net.PacketConn) *Conn {
	return &Conn{PacketConn: conn, opened: time.Now(), held: map[destination]*bundle{}}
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

// ReadFrom changes nothing that it reads.
func (c *Conn) ReadFrom(into []byte) (int, net.Addr, error) {
	n, from, err := c.PacketConn.ReadFrom(into)
	if n >= bulkBytes {
		c.bulkUntil.Store(int64(time.Since(c.opened) + bulkFor))
	}
	return n, from, err
}

// WriteTo sends a datagram, or holds it.
func (c *Conn) WriteTo(datagram []byte, addr net.Addr) (int, error) {
	channel, record := unwrap(datagram)
	if record == nil {
		return c.PacketConn.WriteTo(datagram, addr)
	}
	to := destination{sockets.AddrPort(addr), channel}
	c.mu.Lock()
	defer c.mu.Unlock()
	held := c.held[to]
	if len(record) < shortestData {
		return len(datagram), c.hold(to, record)
	}
	if held == nil || time.Now().Before(held.ripeAt) || len(held.echo)+len(held.gaps)+len(record) > maxBundleBytes {
		return c.PacketConn.WriteTo(datagram, addr)
	}
	return len(datagram), c.release(to, record)
}

func (c *Conn) hold(to destination, record []byte) error {
	held := c.held[to]
	if held == nil {
		held = &bundle{bulk: time.Since(c.opened) < time.Duration(c.bulkUntil.Load())}
		gather, wait := gatherFor, waitFor
		if held.bulk {
			gather, wait = 0, waitFor/2
		}
		held.ripeAt, held.timer = time.Now().Add(gather), time.AfterFunc(gather+wait, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			_ = c.release(to, nil)
		})
		c.held[to] = held
	}
	held.add(record)
	if len(held.gaps) >= maxHeldBytes {
		return c.release(to, nil)
	}
	return nil
}

// release sends what is held, and then any data.
func (c *Conn) release(to destination, data []byte) error {
	held := c.held[to]
	if held == nil {
		return nil
	}
	held.timer.Stop()
	delete(c.held, to)
	datagram := slices.Concat(held.echo, held.gaps, data)
	if to.channel != 0 {
		header := binary.BigEndian.AppendUint32(nil, uint32(to.channel)<<16|uint32(len(datagram)))
		datagram = slices.Concat(header, datagram, make([]byte, -len(datagram)&3))
	}
	_, err := c.PacketConn.WriteTo(datagram, net.UDPAddrFromAddrPort(to.address))
	return err
}

// Close sends what is held first.
func (c *Conn) Close() error {
	c.mu.Lock()
	for to := range c.held {
		_ = c.release(to, nil)
	}
	c.mu.Unlock()
	return c.PacketConn.Close()
}
