//go:build lab

package main

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/namespaces"
)

// These tests are measurements of real processes in real time, and their figures
// depend on the machine being quiet, so only "make lab" runs them. Package match has
// the same scenes in virtual time.

var continent = namespaces.Line{Delay: 45 * time.Millisecond, Loss: 0.02}

// room starts a host on the first line, and a guest on each of the others.
func room(t *testing.T, hostFlags, everyone string, lines ...namespaces.Line) (all []*game) {
	lab := namespaces.New(t)
	for i, line := range lines {
		host := lab.Host(namespaces.Public, line)
		if i == 0 {
			all = append(all, play(t, host, "host --listen %s:7777 --room TEST --bot 1 %s %s", host.IP, hostFlags, everyone))
		} else {
			all = append(all, play(t, host, "join http://%s:7777/r/TEST --bot %d %s", all[0].host.IP, i+1, everyone))
		}
		time.Sleep(time.Second)
	}
	return all
}

func TestTwoHosts(t *testing.T) {
	for name, line := range map[string]namespaces.Line{"continent": continent, "64k": {Delay: 45 * time.Millisecond, Rate: 64_000}} {
		t.Run(name, func(t *testing.T) {
			all := room(t, "", "--delay 2 --frames 2400", line, line)
			time.Sleep(5 * time.Second)
			began, before := time.Now(), []int{all[0].host.Bytes(), all[1].host.Bytes()}
			time.Sleep(30 * time.Second)
			for i, p := range all {
				rate := float64(p.host.Bytes()-before[i]) / time.Since(began).Seconds()
				if t.Logf("%.0f bytes a second on the wire", rate); rate > 6000 {
					t.Error("want 6,000 or fewer")
				}
			}
			for _, r := range agree(t, all...) {
				if r.Rollbacks == 0 || r.StalledTicks*500 >= r.Ticks {
					t.Error("each should have rolled back, and stalled on under 0.2% of ticks")
				}
			}
		})
	}
}

func TestBlackoutsAndCrashes(t *testing.T) {
	all := room(t, "", "--frames 1200", continent, continent)
	for range 3 {
		time.Sleep(3 * time.Second)
		all[1].host.Filter("table ip dark { chain in { type filter hook input priority 0; policy drop; }; " +
			"chain out { type filter hook postrouting priority 0; policy drop; }; }")
		time.Sleep(3 * time.Second)
		a, b := all[0].recorded(), all[1].recorded()
		began := time.Now() // before nft has started, so the figure errs on the long side
		all[1].host.Filter("delete table ip dark")
		for (all[0].recorded() == a || all[1].recorded() == b) && time.Since(began) < 5*time.Second {
			time.Sleep(time.Millisecond)
		}
		took := time.Since(began)
		if t.Logf("both confirmed a frame %v after a blackout", took.Round(time.Millisecond)); took > 150*time.Millisecond {
			t.Error("want 150 ms at most")
		}
	}
	for _, p := range all {
		time.Sleep(time.Second)
		p.Kill()
		time.Sleep(2 * time.Second)
		p.start()
		time.Sleep(4 * time.Second)
	}
	agree(t, all...)
}

func TestFourInTheArena(t *testing.T) {
	for name, killed := range map[string]int{"all stay": -1, "a guest is killed": 2, "the host is killed": 0} {
		t.Run(name, func(t *testing.T) {
			all := room(t, "--mode arena --players 4 --seconds 15 --kos 1", "--timeout 4s",
				namespaces.Line{Delay: 15 * time.Millisecond, Loss: 0.005}, continent,
				namespaces.Line{Delay: 30 * time.Millisecond, Loss: 0.05}, namespaces.Line{Delay: 90 * time.Millisecond, Loss: 0.03})
			if killed >= 0 {
				for began := time.Now(); all[killed].recorded() == 0 && time.Since(began) < 30*time.Second; {
					time.Sleep(100 * time.Millisecond)
				}
				time.Sleep(3 * time.Second)
				all[killed].Kill()
				all = append(all[:killed], all[killed+1:]...)
			}
			agree(t, all...)
		})
	}
}
