package netbench

import (
	"math/rand/v2"
	"time"

	"github.com/backstep-game/backstep/internal/online/bundle"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

const ms = time.Millisecond

// Path is a named link, from the first peer and from the second.
type Path struct {
	Name  string
	Links [2]lossylink.Link
}

func bothWays(name string, link lossylink.Link) Path {
	return Path{name, [2]lossylink.Link{link, link}}
}

func continent() Path {
	link, _ := lossylink.Named("continent")
	return bothWays("continent", link)
}

// Traced returns a path that follows a trace each way, with 30 ms and 0.5% loss on top.
func Traced(name string, up, down lossylink.Trace) Path {
	path := bothWays(name, lossylink.Link{Latency: 30 * ms, Loss: lossylink.Percent / 2})
	path.Links[0].Trace, path.Links[1].Trace = up, down
	return path
}

// narrow is a link with a deep queue, less what WebRTC takes of it for itself.
func narrow(name string, bitsPerSecond int) Path {
	// A message has a byte of framing, and is rounded up to four, which is two more on average.
	header := bundle.WireBytes(100) - 100 + 3
	return bothWays(name, lossylink.Link{Latency: 15 * ms, Rate: bitsPerSecond/8 - bundle.Upkeep, Header: header})
}

// held is Wi-Fi that holds all packets for 200 ms of every 4 s.
func held() Path {
	link := lossylink.Link{Latency: 15 * ms, Jitter: 3 * ms, Loss: lossylink.Percent / 2}
	for at := 200 * ms; at <= 4*time.Second; at += ms {
		link.Trace = append(link.Trace, at)
	}
	return bothWays("held", link)
}

// OutageTrace is a made-up cellular link. Each way it holds packets back about every
// 6 s, mostly for a fraction of a second and now and then for over one.
func OutageTrace() Path {
	var traces [2]lossylink.Trace
	for way := range traces {
		random := rand.New(rand.NewPCG(1, uint64(way)))
		for at := ms; at < 10*time.Minute; at += 2 * ms {
			if random.Uint64N(3000) == 0 {
				at += 1200 * ms / time.Duration(1+random.Uint64N(12))
			}
			traces[way] = append(traces[way], at)
		}
	}
	return Traced("outages", traces[0], traces[1])
}

// Paths returns the links that a play is measured on.
func (p Play) Paths() (paths []Path) {
	for _, profile := range lossylink.Profiles() {
		paths = append(paths, bothWays(profile.Name, profile.Link))
		if profile.Link.InOrder = true; p == Buttons {
			paths = append(paths, bothWays(profile.Name, profile.Link))
		}
	}
	if p == Buttons {
		return paths
	}
	far := bothWays("far", lossylink.Link{Latency: 160 * ms, Jitter: 10 * ms, Loss: lossylink.Percent})
	return append(paths, far, held(), narrow("64k", 64_000), narrow("32k", 32_000))
}
