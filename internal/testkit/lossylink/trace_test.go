package lossylink

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func arrivals(link Link, bytes int, sent ...time.Duration) (at []time.Duration) {
	n := New(2, 1)
	n.ConnectAll(link)
	for _, now := range sent {
		n.Send(now*time.Millisecond, 0, 1, make([]byte, bytes))
	}
	for now := range time.Duration(1000) {
		for _, _, ok := n.Receive(now*time.Millisecond, 1); ok; _, _, ok = n.Receive(now*time.Millisecond, 1) {
			at = append(at, now)
		}
	}
	return at
}

func TestATraceHoldsPacketsAndRepeats(t *testing.T) {
	for _, text := range []string{"10\n10\n40\n100\n", "\uFEFF10\r\n\r\n 40\t\r\n100", "\xff\xfe1\x000\x00\n\x004\x000\x00\n\x001\x000\x000\x00"} {
		trace, err := ReadTrace(strings.NewReader(text))
		if got := arrivals(Link{Latency: time.Millisecond, Trace: trace}, 1, 0, 10, 11, 41, 215); err != nil || !slices.Equal(got, []time.Duration{11, 11, 41, 101, 241}) {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
}

func TestANarrowLinkQueues(t *testing.T) {
	if got := arrivals(Link{Rate: 1000, Header: 20}, 30, 0, 0, 10, 500); !slices.Equal(got, []time.Duration{50, 100, 150, 550}) {
		t.Errorf("got %d", got)
	}
}

func TestABadTraceIsRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "no time after 0",
		"0\n0\n":                    "no time after 0",
		"5\n\n4\n":                  "line 3: 4 is earlier",
		"5\n-6\x1b[2J\n":            `line 2: "-6\x1b[2J" is not a whole number`,
		strings.Repeat("1", 70_000): "far too long",
	} {
		if _, err := ReadTrace(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzReadTrace(f *testing.F) {
	f.Add("0\n3\n3\n9\n", uint32(20))
	f.Fuzz(func(t *testing.T, text string, millis uint32) {
		now := time.Duration(millis) * time.Millisecond
		if trace, err := ReadTrace(strings.NewReader(text)); err == nil && trace.next(now) < now {
			t.Errorf("a packet of %v passed at %v", now, trace.next(now))
		}
	})
}
