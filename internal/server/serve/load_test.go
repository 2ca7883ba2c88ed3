//go:build !js

package serve

import (
	"encoding/json"
	"errors"
	"flag"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
)

var loadRooms = flag.Int("rooms", 300, "the number of rooms in the load test, which also tries a tenth of it")

// weigh answers with the bytes of live heap and stacks.
func weigh(w http.ResponseWriter, _ *http.Request) {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&m)
	_ = json.NewEncoder(w).Encode(m.HeapAlloc + m.StackInuse)
}

func number(t *testing.T, url, after string) float64 {
	_, rest, _ := strings.Cut(get(t, http.DefaultClient, url), after)
	line, _, _ := strings.Cut(rest, "\n")
	// Only Linux has all of the process's metrics.
	n, _ := strconv.ParseFloat(line, 64)
	return n
}

func expect(c *rooms.Client, kind rooms.EventKind) (rooms.Peer, error) {
	select {
	case e := <-c.Events():
		if e.Kind == kind {
			return e.Peer, nil
		}
	case <-time.After(time.Minute):
	}
	return rooms.Peer{}, errors.New("a room was lost")
}

// pair times a join, and an offer and its answer of a real one's size.
func pair(t *testing.T, host *rooms.Client) time.Duration {
	description, began := []byte(`"`+strings.Repeat("x", 500)+`"`), time.Now()
	guest, err := rooms.Join(t.Context(), host.Invite().String(), rooms.Options{})
	must(t, err)
	defer func() { _ = guest.Close() }()
	for _, c := range []*rooms.Client{guest, host} {
		peer, err := expect(c, rooms.PeerPresent)
		must(t, err)
		if c == host {
			_, err = expect(host, rooms.PeerSignal)
			must(t, err)
		}
		must(t, c.Signal(peer, description))
	}
	_, err = expect(guest, rooms.PeerSignal)
	must(t, err)
	return time.Since(began)
}

// load fills a server process with waiting rooms, then pairs in every one while
// all are open. It returns the bytes that the waiting rooms took.
func load(t *testing.T, count int) float64 {
	url, kill := serverProcess(t, "")
	defer kill()
	metric := func(name string) float64 { return number(t, url+"/metrics", "\n"+name+" ") }
	empty, resident := number(t, url, ""), metric("process_resident_memory_bytes")
	hosts := make([]*rooms.Client, count)
	for i := range hosts {
		var err error
		hosts[i], err = rooms.Host(t.Context(), url, rooms.Options{})
		must(t, err)
	}
	defer func() {
		var closing sync.WaitGroup
		for _, h := range hosts {
			closing.Go(func() { _ = h.Close() })
		}
		closing.Wait()
	}()
	bytes := number(t, url, "") - empty
	resident = metric("process_resident_memory_bytes") - resident
	cpu := metric("process_cpu_seconds_total")
	var times []time.Duration
	for _, h := range hosts {
		times = append(times, pair(t, h))
	}
	cpu = metric("process_cpu_seconds_total") - cpu
	if open := metric("backstep_rooms"); open != float64(count) {
		t.Errorf("%v rooms are open of %d", open, count)
	}
	slices.Sort(times)
	n := float64(count)
	t.Logf("%d rooms: %.1f kB live and %.1f kB resident a room; pairing p50 %v, p99 %v, and %.2f ms of the server's CPU",
		count, bytes/n/1000, resident/n/1000, times[count/2].Round(10*time.Microsecond), times[count*99/100].Round(10*time.Microsecond), 1000*cpu/n)
	return bytes
}

func TestLoad(t *testing.T) {
	few, many := load(t, *loadRooms/10), load(t, *loadRooms)
	// At a few dozen rooms, the runtime's own noise is more than the margin.
	if t.Logf("ten times the rooms took %.1f times the memory", many/few); *loadRooms >= 5000 && many > 11*few {
		t.Error("that is more than 11 times")
	}
}
