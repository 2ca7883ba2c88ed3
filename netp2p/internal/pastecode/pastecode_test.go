package pastecode

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"reflect"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

// Codes pass between releases, so this one must always read the same.
const goldenOffer = "OFFER1-ABSAAAAAA4FAUCQKBIFAUCQKBIFAUCQKBIFAUCQKBIFAUCQKBIFAUCQKBIFP6BDBFMXVUGBQGEZDGNBVGY3TQOLBMJRWIZLGM5UGS2TLNRWW4AODKECMWADRA6AMGUAQD5DRFW7KC5F47JMWCBITTX6YX743MF7K"

func TestABrowsersDescriptionFitsACode(t *testing.T) {
	sdp := "v=0\r\na=ice-ufrag:a+/Z\r\na=ice-pwd:0123456789abcdefghijklmn\r\na=fingerprint:sha-256 " + strings.Repeat("0A:", 31) + "FF\r\n"
	c, err := New(7, sdp, []string{
		"candidate:1 1 udp 2113937151 1f4712db-ea17-4bcf-a596-105139dfd8bf.local 50000 typ host generation 0",
		"candidate:2 1 tcp 1518280447 192.168.1.5 9 typ host tcptype active",
		"candidate:3 1 UDP 1677729535 203.0.113.7 50001 typ srflx raddr 0.0.0.0 rport 0",
	})
	if err != nil || c.Format(Offer) != goldenOffer {
		t.Fatalf("got %s, %v", c.Format(Offer), err)
	}
	read, err := Parse(goldenOffer, Offer)
	if err != nil || !reflect.DeepEqual(read, c) || !strings.Contains(read.SDP(Offer), sdp[strings.Index(sdp, "a=finger"):]) {
		t.Fatalf("read back %+v, %v", read, err)
	}
	if got := read.candidates[1].text(9); got != "candidate:9 1 udp 2113994751 1f4712db-ea17-4bcf-a596-105139dfd8bf.local 50000 typ host" {
		t.Errorf("got %s", got)
	}
}

func TestACodeFromANewerReleaseIsRefusedAsThat(t *testing.T) {
	later := strings.Replace(goldenOffer, "OFFER1", "OFFER2", 1)
	if _, err := Parse(later, Offer); !IsOffer(later) || !errors.Is(err, neterror.ErrMismatch) || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("got %v", err)
	}
}

// FuzzCode gives each body a good length and checksum, to get past those.
func FuzzCode(f *testing.F) {
	golden, _ := codeEncoding.DecodeString(strings.TrimPrefix(goldenOffer, "OFFER1-"))
	f.Add(golden[2 : len(golden)-4])
	f.Fuzz(func(t *testing.T, body []byte) {
		_, _ = Parse("OFFER1"+string(body), Offer)
		b := append(binary.BigEndian.AppendUint16(nil, uint16(len(body)+6)), body...)
		text := "OFFER1-" + codeEncoding.EncodeToString(binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b)))
		c, err := Parse(text, Offer)
		if err != nil {
			return
		}
		if c.Format(Offer) != text || strings.Count(c.SDP(Offer), "\n") != 15 {
			t.Errorf("%s read as %+v", text, c)
		}
		for _, n := range c.candidates {
			if again, ok := parseCandidate(n.text(1)); !ok || again != n {
				t.Errorf("%+v became %s", n, n.text(1))
			}
		}
	})
}
