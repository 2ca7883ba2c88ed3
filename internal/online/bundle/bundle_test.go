//go:build !js

package bundle

import (
	"bytes"
	"net"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/dtls/v3/pkg/crypto/ciphersuite"
	"github.com/pion/dtls/v3/pkg/protocol"
	"github.com/pion/dtls/v3/pkg/protocol/recordlayer"
	"github.com/pion/logging"
	"github.com/pion/sctp"
)

// socket keeps what is sent, and reads as much as it is given room for.
type socket struct {
	net.PacketConn
	mu   sync.Mutex
	sent [][]byte
}

func (s *socket) WriteTo(b []byte, _ net.Addr) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent = append(s.sent, bytes.Clone(b))
	return len(b), nil
}

func (*socket) ReadFrom(b []byte) (int, net.Addr, error) { return len(b), peer, nil }

func (s *socket) want(t *testing.T, datagrams ...[]byte) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.EqualFunc(s.sent, datagrams, bytes.Equal) {
		t.Errorf("sent %q, want %q", s.sent, datagrams)
	}
	s.sent = nil
}

var peer = &net.UDPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 1}

func record(mark byte, size int) []byte {
	return append([]byte{applicationData}, bytes.Repeat([]byte{mark}, size-1)...)
}

func TestAcknowledgementsGatherAndDataDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := new(socket)
		c := Wrap(s)
		send := func(records ...[]byte) {
			for _, r := range records {
				_, _ = c.WriteTo(r, peer)
			}
		}
		echo, old, gaps, data := record('e', echoBytes), record('o', echoBytes+4), record('g', echoBytes+8), record('d', shortestData)
		send(echo, old, echo, data, gaps)
		s.want(t, data)
		time.Sleep(gatherFor)
		send(data)
		s.want(t, slices.Concat(echo, gaps, data))

		send(echo)
		time.Sleep(gatherFor + waitFor + 1)
		s.want(t, echo)

		_, _, _ = c.ReadFrom(make([]byte, bulkBytes))
		send(old, gaps, data)
		s.want(t, slices.Concat(old, gaps, data))
	})
}

func TestNeitherKindOfEchoStarves(t *testing.T) {
	kept := map[byte]int{}
	for range 200 {
		var b bundle
		for _, mark := range []byte("fss") {
			b.add(record(mark, echoBytes))
		}
		kept[b.echo[1]]++
	}
	if kept['f'] < 20 || kept['s'] < 20 {
		t.Errorf("kept %v", kept)
	}
}

func TestPionsRecordsAreAsLongAsWeThink(t *testing.T) {
	key := make([]byte, 16)
	gcm, err := ciphersuite.NewGCM(key, key[:4], key, key[:4])
	if err != nil {
		t.Fatal(err)
	}
	r := &recordlayer.RecordLayer{Header: recordlayer.Header{Version: protocol.Version1_2, Epoch: 1}, Content: &protocol.ApplicationData{Data: key}}
	plain, err := r.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	if sealed, err := gcm.Encrypt(r, plain); err != nil || len(sealed) != dtlsHeaders+len(key) || sealed[0] != applicationData {
		t.Errorf("got % x, %v", sealed, err)
	}
}

// tap notes the lengths of the SCTP packets that pass, by their first chunk, delays them,
// and loses three in ten of the sender's.
type tap struct {
	net.Conn
	mu      sync.Mutex
	lengths map[string][]int
}

func (c *tap) Write(packet []byte) (int, error) {
	kind := map[byte]string{0: "data", 64: "data", 3: "sack", 192: "forward", 194: "forward"}[packet[sctpHeader]]
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lengths[kind] = append(c.lengths[kind], dtlsHeaders+len(packet))
	if kind != "data" && kind != "forward" || len(c.lengths[kind])%10 > 2 {
		packet := bytes.Clone(packet)
		time.AfterFunc(33*time.Millisecond, func() { _, _ = c.Conn.Write(packet) })
	}
	return len(packet), nil
}

func TestPionsChunksAreAsLongAsWeThink(t *testing.T) {
	for _, interleaving := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			lengths := exchange(t, interleaving)
			data, sacks, forwards := lengths["data"], lengths["sack"], lengths["forward"]
			want := shortestData
			if interleaving {
				want = WireBytes(MinMessage) - udpHeaders
			}
			if slices.Min(data) != want || slices.Max(data) != want {
				t.Errorf("data takes %d to %d bytes, want %d", slices.Min(data), slices.Max(data), want)
			}
			if slices.Min(sacks) != echoBytes || !slices.Contains(sacks, echoBytes+4) || slices.Max(forwards) > echoBytes {
				t.Errorf("a SACK takes %d to %d bytes, and a FORWARD-TSN up to %d", slices.Min(sacks), slices.Max(sacks), slices.Max(forwards))
			}
			if len(sacks)+len(forwards) < len(data) {
				t.Errorf("pion sent only %d acknowledgements for %d packets: is this package still needed?", len(sacks)+len(forwards), len(data))
			}
		})
	}
}

// exchange sends the shortest messages one way, as a link sends packets.
func exchange(t *testing.T, interleaving bool) map[string][]int {
	a, b := net.Pipe()
	taps := [2]*tap{{Conn: a, lengths: map[string][]int{}}, {Conn: b, lengths: map[string][]int{}}}
	var (
		ends [2]*sctp.Association
		both sync.WaitGroup
	)
	for i := range ends {
		both.Go(func() {
			options := []sctp.ClientOption{sctp.WithNetConn(taps[i]), sctp.WithLoggerFactory(logging.NewDefaultLoggerFactory())}
			if !interleaving {
				options = append(options, sctp.WithEnableInterleaving(false))
			}
			var err error
			if ends[i], err = sctp.ClientWithOptions(options...); err != nil {
				t.Error(err)
			}
		})
	}
	if both.Wait(); t.Failed() {
		t.FailNow()
	}
	stream, err := ends[0].OpenStream(0, sctp.PayloadTypeWebRTCBinary)
	if err != nil {
		t.Fatal(err)
	}
	stream.SetReliabilityParams(true, sctp.ReliabilityTypeRexmit, 0)
	for range 100 {
		if _, err := stream.Write(make([]byte, MinMessage)); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second / 60)
	}
	_, _ = ends[0].Close(), ends[1].Close()
	time.Sleep(time.Second)
	taps[0].mu.Lock()
	defer taps[0].mu.Unlock()
	taps[1].mu.Lock()
	defer taps[1].mu.Unlock()
	taps[0].lengths["sack"] = taps[1].lengths["sack"]
	return taps[0].lengths
}
