package rollback_test

import (
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/alloctest"
	"github.com/backstep-game/backstep/rollback"
)

func TestCouchesWideInputsAndDroppingInAllocateNothing(t *testing.T) {
	peers := [][]int{{0, 1, 2, 3, 4}, {5}, {6, 7}}
	var sessions [8]*rollback.Session[world, pad]
	for i, slots := range peers {
		c := config{Players: 8, Peers: peers[:2], Local: slots[0], Delay: 3, Window: 32, Lockstep: i == 1}
		if i == 2 {
			c.Peers, c.Join, c.Epoch = peers[2:], true, 1
		}
		sessions[slots[0]], _ = rollback.NewSession(&rules{}, &world{}, c)
		sessions[slots[0]].EndAt(600)
	}
	referee, _ := rollback.NewReferee(&rules{}, &world{}, rollback.RefereeConfig[world, pad]{Players: 8, Peers: peers[:1]})
	var clients [8]*rollback.Client[world, pad]
	for _, slots := range peers {
		clients[slots[0]], _ = rollback.NewClient(&rules{}, &world{}, rollback.ClientConfig[world, pad]{Players: 8, Peers: peers, Local: slots[0], Epoch: uint16(slots[0])})
	}
	referee.EndAt(600)
	inputs, delays := make([]pad, 8), []int{3, 4, 5, 6, 7}
	now, ticks, failed := 0*ms, 0, false // Count leaves out its first run, so that one does nothing.
	allocs := alloctest.Count(func() {
		for i := range ticks {
			now += rollback.DefaultFrameTime
			inputs[i%8].Extra[i%18]++
			if i == 200 {
				failed = sessions[0].Admit(peers[2], 1) != nil || referee.Admit(peers[1], 5) != nil || referee.Admit(peers[2], 6) != nil
				sessions[0].SetDelays(delays)
				clients[0].SetDelays(delays)
			}
			for _, slots := range peers {
				send, _ := sessions[slots[0]].TickAll(now, inputs[:len(slots)])
				for _, p := range send {
					// Now and then a link is out, so that inputs pile up and are forwarded.
					if i%100 > 20 || slots[0]+p.To != 5 {
						_ = sessions[p.To].Receive(now, slots[0], p.Data)
					}
				}
				send, _ = clients[slots[0]].TickAll(now, inputs[:len(slots)])
				for _, p := range send {
					_ = referee.Receive(now, slots[0], p.Data)
				}
			}
			for _, p := range referee.Tick(now) {
				if i%100 > 20 {
					_ = clients[p.To].Receive(now, p.Data)
				}
			}
		}
		ticks = 1000
	})
	if allocs != 0 || failed || sessions[6].Status() != rollback.StatusDone || clients[6].Status() != rollback.StatusDone {
		t.Errorf("%d allocations; failed %v; the joiners are %v and %v", allocs, failed, sessions[6].Status(), clients[6].Status())
	}
}
