package rollback

import (
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/alloctest"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

func TestNothingAllocates(t *testing.T) {
	for mode := range 4 {
		players := 2 + mode%2*2
		sessions := make([]*Session[toy, uint16], players)
		for slot := range sessions {
			sessions[slot], _ = NewSession(&toyGame{}, &toy{}, toyConfig{
				Players: players, Local: slot, SparseSaving: mode > 1, RunAhead: mode, OnConfirm: func(Confirmed[toy, uint16]) {},
			})
		}
		spectator, _ := NewSpectator(&toyGame{}, &toy{}, SpectatorConfig[toy, uint16]{Players: players})
		test, _ := NewSyncTest(&toyGame{}, &toy{}, SyncTestConfig{Players: 1})
		net := lossylink.New(players, 1)
		net.ConnectAll(lossylink.Link{Latency: 60 * ms})
		if players > 2 {
			net.SetLink(0, 1, lossylink.Link{Loss: lossylink.Certain})
		}
		// The network's queues and buffers grow now, so that all else counts.
		piece, inputs := make([]byte, MaxPacketBytes), []uint16{1}
		for range 500 {
			for to := range players {
				net.Send(-second, to, to, piece)
			}
		}
		for to := range players {
			for ok := true; ok; {
				_, _, ok = net.Receive(0, to)
			}
		}
		now, failed := 0*ms, false
		// Count leaves out its first run, so that one does nothing.
		ticks := 0
		allocs := alloctest.Count(func() {
			for i := range ticks {
				now += frame
				for slot, s := range sessions {
					for from, data, ok := net.Receive(now, slot); ok; from, data, ok = net.Receive(now, slot) {
						failed = failed || s.Receive(now, from, data) != nil || s.Receive(now, from, data[1:]) == nil
					}
					send, _ := s.Tick(now, uint16(i/3))
					for _, p := range send {
						net.Send(now, slot, p.To, p.Data)
					}
					s.SetDelay(i / 50 % 3)
					s.EndAt(400)
					_, _ = s.Stats(), s.PeerStats(1)
					s.Checkpoint()
				}
				if piece, _, _ = sessions[0].AppendFeed(piece[:0], spectator.ReceivedFrame()); len(piece) > 0 {
					failed = failed || spectator.Receive(piece) != nil
				}
				spectator.Tick()
				failed = failed || test.Tick(inputs) != nil
			}
			ticks = 800
		})
		if s := sessions[0]; allocs != 0 || failed || s.Status() != StatusDone || s.Stats().Rollbacks == 0 || spectator.Status() != StatusDone {
			t.Errorf("mode %d: %v allocations; failed %v, %v, %+v", mode, allocs, failed, s.Status(), s.Stats())
		}
	}
}
