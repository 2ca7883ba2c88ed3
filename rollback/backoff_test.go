package rollback

import (
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

func TestASessionBacksOffOnANarrowLinkAndSaysSo(t *testing.T) {
	// The usual rate is about 35 packets a second, and this has room for 22.
	narrow := lossylink.Link{Latency: 15 * ms, Rate: 2500, Header: 100}
	r := newRig(t, 2, profile("city"), 1, window(32))
	r.run(5 * second)
	if r.players[0].PeerStats(1).Slow {
		t.Error("a good link is called slow")
	}
	r.net.ConnectAll(narrow)
	r.run(15 * second)
	if s, link := r.measure(10 * second)[0], r.players[0].PeerStats(1); s.StalledTicks > 0 || !link.Slow || link.RTT > 300*ms {
		t.Errorf("%+v, %+v", s, link)
	}
	r.net.ConnectAll(profile("city"))
	if r.run(45 * second); r.players[0].PeerStats(1).Slow {
		t.Error("it is still called slow")
	}
	r.finish()
	if err := r.sent.Is(0x721d8cdb); err != nil {
		t.Error(err)
	}
}
