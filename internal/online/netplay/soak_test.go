//go:build soak && !js

package netplay

import (
	"flag"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

var (
	soakTime   = flag.Duration("time", 20*time.Minute, "how long TestSoak goes on starting matches")
	soakPeople = flag.Int("people", 2, "more than two are a group")
)

// TestSoak runs in real time:
//
//	go test -tags soak -run TestSoak -v -timeout 0 ./internal/online/netplay -args -time 20m
func TestSoak(t *testing.T) {
	s := &scene{T: t, internet: virtualnet.New(t), line: lineOf(t, "wifi")}
	s.soak(*soakTime, 0, *soakPeople)
}
