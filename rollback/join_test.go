package rollback_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

// wantSeated checks that a seat was empty right up to a joiner's first input.
func wantSeated(t *testing.T, match map[int][]pad, m *machine) {
	t.Helper()
	for i, slot := range m.slots {
		if first := firstFrameOf(match, slot, m.taken[i]); first < 2 || match[first-1][slot] != away {
			t.Errorf("slot %d began at frame %d, after %+v", slot, first, match[first-1])
		}
	}
}

func TestDroppingInFreezesNobody(t *testing.T) {
	lossy := profile("city")
	lossy.Loss = 15 * lossylink.Percent
	for name, c := range map[string]struct {
		players      int
		peers, joins [][]int
	}{
		"a player alone": {2, [][]int{{0}}, [][]int{{1}}},
		"a lower slot":   {3, [][]int{{1}, {2}}, [][]int{{0}}},
		"a couch":        {5, [][]int{{0, 1}, {3}}, [][]int{{2, 4}}},
		"two at once":    {4, [][]int{{0}, {1}}, [][]int{{2}, {3}}},
		"up to eight":    {8, [][]int{{7}}, [][]int{{0}, {1, 2}, {3}, {4, 5, 6}}},
	} {
		for seed, link := range []lossylink.Link{profile("lan"), profile("continent"), profile("wifi"), profile("ocean"), lossy} {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				window := func(c *config) { c.Window = 8 + int(link.Jitter/(10*ms)) }
				tb := newTable(t, c.players, c.peers, link, seed, window)
				tb.run(time.Duration(seed) * 3 * second)
				first := slices.Clone(tb.machines)
				var joiners []*machine
				ticks := stalls(first, func() {
					for i, slots := range c.joins {
						joiners = append(joiners, tb.join(first[i%len(first)], slots, time.Duration(seed)*second, window))
					}
					tb.run(10 * second)
				})
				if ticks > 0 {
					t.Errorf("the players stalled for %d ticks", ticks)
				}
				match := tb.finish()
				for _, m := range joiners {
					wantSeated(t, match, m)
				}
			})
		}
	}
}

func TestEveryoneSeesTheStagesOfAJoin(t *testing.T) {
	tb := newTable(t, 3, [][]int{{0}, {1}}, profile("continent"), 1)
	stages := make([][]string, 3)
	tb.each = func(m *machine) {
		p := m.PeerStats(2)
		stage := fmt.Sprintf("dropped %v, joining %v", p.Dropped, p.Joining)
		if m.node == 2 {
			stage = fmt.Sprint(m.Status(), len(m.taken[0]) > 0)
		}
		stages[m.node] = slices.Compact(append(stages[m.node], stage))
	}
	tb.run(second)
	tb.join(tb.machines[0], []int{2}, 0)
	tb.run(4 * second)
	empty, fed, promised, taken := "dropped true, joining false", "dropped true, joining true", "dropped false, joining true", "dropped false, joining false"
	for node, want := range [][]string{{empty, fed, promised, taken}, {empty, promised, taken}, {"joining false", "playing false", "playing true"}} {
		if !slices.Equal(stages[node], want) {
			t.Errorf("machine %d saw %q, want %q", node, stages[node], want)
		}
	}
}

func TestAnAbandonedSeatIsTakenAgainAndAgain(t *testing.T) {
	tb := newTable(t, 4, [][]int{{0}, {1}, {2, 3}}, profile("wifi"), 1)
	spectator, _ := rollback.NewSpectator(&rules{}, &world{}, rollback.SpectatorConfig[world, pad]{Players: 4})
	host := tb.machines[0]
	tb.each = func(m *machine) {
		if piece, _, _ := m.AppendFeed(nil, spectator.ReceivedFrame()); m == host && len(piece) > 0 {
			if err := spectator.Receive(piece); err != nil {
				t.Fatal(err)
			}
			spectator.Tick()
		}
	}
	last := tb.machines[2]
	var kept []rollback.Checkpoint
	var wanted []string
	for round := range 12 {
		tb.run(4 * second)
		at, _ := host.Checkpoint()
		kept, wanted = append(kept, at), append(wanted, fmt.Sprint(at))
		if len(last.taken[0]) == 0 {
			t.Fatalf("the player of round %d is %v", round, last.Status())
		}
		last.off = true
		host.Drop(last.slots[0])
		last = tb.join(host, [][]int{{3}, {2, 3}, {2}}[round%3], 0)
	}
	tb.run(4 * second)
	wantSeated(t, tb.finish(), last)
	if spectator.Status() != rollback.StatusDone || *spectator.State() != *host.State() {
		t.Errorf("the spectator is %v at frame %d", spectator.Status(), spectator.Frame())
	}
	for i, at := range kept {
		if fmt.Sprint(at) != wanted[i] {
			t.Errorf("a checkpoint changed from %s to %v", wanted[i], at)
		}
	}
}

// A joiner that dies in the last moments before its first frame is dropped as
// quickly, but like any player's, its death is noticed too late to hide.
func TestAJoinerWhoDiesHalfWayFreezesNobody(t *testing.T) {
	stages := map[string]int{}
	for life := time.Duration(0); ; life += 30 * ms {
		tb := newTable(t, 4, [][]int{{0}, {1}}, profile("continent"), int(life/ms))
		players := slices.Clone(tb.machines)
		tb.run(second)
		joiner := tb.join(players[0], []int{2, 3}, 100*ms)
		promisedAt := time.Hour
		tb.each = func(m *machine) {
			if !players[0].PeerStats(2).Dropped {
				promisedAt = min(promisedAt, tb.now)
			}
		}
		ticks := stalls(players, func() {
			tb.run(life)
			joiner.off = true
			tb.run(3 * second)
		})
		diedAt := second + life
		if len(joiner.taken[0]) > 0 {
			break
		}
		stages[joiner.Status().String()]++
		limit := 0
		if diedAt > promisedAt+900*ms {
			limit = 2 * 40
		}
		if p := players[1].PeerStats(3); ticks > limit || !p.Dropped || p.Joining {
			t.Errorf("dead after %v: %d ticks stalled, and the seat is %+v", life, ticks, p)
		}
		next := tb.join(players[life/ms%4/2], []int{3}, 0)
		tb.run(4 * second)
		wantSeated(t, tb.finish(), next)
	}
	if stages["joining"] < 5 || stages["playing"] < 5 {
		t.Errorf("it died in the stages %v", stages)
	}
}

func TestAJoinerIsTurnedAway(t *testing.T) {
	for name, c := range map[string]struct {
		transfer time.Duration
		tweak    func(*config)
		then     func(tb *table)
		want     rollback.Status
	}{
		"its snapshot is too old": {transfer: 9 * second, want: rollback.StatusDropped},
		"its state is wrong":      {tweak: func(c *config) { c.Start.Chain++ }, want: rollback.StatusDesynced},
		"it wants other seats":    {tweak: func(c *config) { c.Peers = [][]int{{2, 3}} }, want: rollback.StatusDropped},
		"it is called off":        {then: func(tb *table) { tb.machines[0].Drop(2) }, want: rollback.StatusDropped},
	} {
		t.Run(name, func(t *testing.T) {
			tb := newTable(t, 4, [][]int{{0}, {1}}, profile("city"), 1)
			tb.run(second)
			joiner := tb.join(tb.machines[0], []int{2}, c.transfer, func(config *config) {
				if c.tweak != nil {
					c.tweak(config)
				}
			})
			joiner.hands = newHands(joiner.config.Peers[0], 1)
			if c.then != nil {
				c.then(tb)
			}
			if ticks := stalls(tb.machines[:2], func() { tb.run(12 * second) }); ticks > 0 || joiner.Status() != c.want {
				t.Errorf("%d ticks stalled, and the joiner is %v", ticks, joiner.Status())
			}
			joiner.off = true
			if match := tb.finish(); match[len(match)][2] != away {
				t.Error("the seat was taken")
			}
		})
	}
}

func TestAMatchCanEndAtAnyStageOfAJoin(t *testing.T) {
	ends := map[rollback.Status]int{}
	for end := 61; end < 220; end++ {
		tb := newTable(t, 3, [][]int{{0}, {1}}, profile("continent"), end)
		tb.run(second)
		joiner := tb.join(tb.machines[0], []int{2}, 0)
		for _, m := range tb.machines {
			m.EndAt(end)
		}
		tb.run(6 * second)
		ends[joiner.Status()]++
		if a, b := tb.machines[0].Status(), tb.machines[1].Status(); a != rollback.StatusDone || b != a {
			t.Fatalf("at frame %d the players are %v and %v", end, a, b)
		}
	}
	if len(ends) != 2 || ends[rollback.StatusDone] == 0 || ends[rollback.StatusDropped] == 0 {
		t.Errorf("the joiners ended as %v", ends)
	}
}

func TestASpectatorBecomesAPlayer(t *testing.T) {
	tb := newTable(t, 2, [][]int{{0}}, profile("continent"), 1)
	host := tb.machines[0]
	spectator, _ := rollback.NewSpectator(&rules{}, &world{}, rollback.SpectatorConfig[world, pad]{Players: 2})
	tb.each = func(*machine) {
		piece, _, _ := host.AppendFeed(nil, spectator.ReceivedFrame())
		_ = spectator.Receive(piece)
		spectator.Tick()
	}
	tb.run(20 * second)
	tb.each = nil
	if err := host.Admit([]int{1}, 1); err != nil {
		t.Fatal(err)
	}
	start, state := spectator.Checkpoint()
	joiner := tb.start([]int{1}, config{Local: 1, Epoch: 1, Start: start, Join: true}, state)
	tb.run(4 * second)
	wantSeated(t, tb.finish(), joiner)
}

func TestAdmitSaysWhatIsWrong(t *testing.T) {
	tb := newTable(t, 4, [][]int{{0}, {1}}, profile("lan"), 1)
	host := tb.machines[0]
	for want, slots := range map[string][]int{"slot 0 is taken": {0}, "slot 1 is taken": {1, 2}, "rising order": {3, 2}, "0 to 3": {4}, "is empty": nil} {
		if err := host.Admit(slots, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	tb.run(second)
	tb.finish()
	if err := host.Admit([]int{2}, 1); err == nil || !strings.Contains(err.Error(), "done") {
		t.Errorf("after the match: %v", err)
	}
}

// One seed has machines join, leave and crash at overlapping moments, on bad links.
func TestSeatingChaos(t *testing.T) {
	var sent lossylink.Fingerprint
	for seed := range seatingSeeds {
		sent ^= seatingChaos(t, seed)
	}
	if err := sent.Is(0x705ed205); err != nil {
		t.Error(err)
	}
}

const seatingSeeds = 40

func seatingChaos(t *testing.T, seed int) lossylink.Fingerprint {
	defer func() {
		if t.Failed() {
			t.Log("seed", seed)
		}
	}()
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	upTo := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
	options := func(c *config) {
		c.Delay, c.Window = random.IntN(17), 1+random.IntN(32)
		c.SparseSaving = random.IntN(4) == 0
		c.Lockstep = !c.SparseSaving && random.IntN(8) == 0
	}
	tb := newTable(t, 3+random.IntN(4), [][]int{{0}, {1}, {2}}[:1+random.IntN(3)], lossylink.Link{}, seed, options)
	for from := range 16 {
		for to := range 16 {
			tb.net.SetLink(from, to, lossylink.Link{
				Latency: upTo(120 * ms), Jitter: upTo(80 * ms), Loss: lossylink.Chance(random.IntN(25)) * lossylink.Percent,
				Duplicate: 5 * lossylink.Percent, Burst: lossylink.Percent, BurstLength: random.IntN(20),
			})
		}
	}
	// As a game would, each machine drops those who said goodbye, or never got a seat.
	seated := func(m *machine) bool { return m.Status() != rollback.StatusJoining && !m.Status().Stopped() }
	sponsors := map[*machine]*machine{}
	tb.each = func(m *machine) {
		if sponsor := sponsors[m]; m.Status() == rollback.StatusDropped || m.Status() == rollback.StatusJoining && sponsor.off {
			m.off = true
		}
		for slot, other := range tb.routes {
			if other != nil && other.off && seated(m) {
				m.Drop(slot)
			}
		}
	}
	for range 12 {
		tb.run(upTo(1500 * ms))
		members := slices.DeleteFunc(tb.on(), func(m *machine) bool { return !seated(m) })
		// The first machine stays, so that there is always one match.
		m := members[random.IntN(len(members))]
		switch random.IntN(6) {
		case 0:
			m.off = m.node > 0
		case 1:
			if m.node > 0 && !slices.ContainsFunc(members, func(o *machine) bool { p := o.PeerStats(m.slots[0]); return p.Dropped || p.Joining }) {
				tb.resume(m)
			}
		default:
			var free []int
			for slot, other := range tb.routes {
				if (other == nil || other.off) && m.PeerStats(slot).Dropped && len(free) < 2 && random.IntN(2) == 0 {
					free = append(free, slot)
				}
			}
			// A seat's packets can go to only one machine, so none is offered while it is promised.
			known := !slices.ContainsFunc(members, func(o *machine) bool {
				return slices.ContainsFunc(free, func(slot int) bool { return o.PeerStats(slot).Joining })
			})
			if len(free) > 0 && known && m.Status() == rollback.StatusPlaying {
				sponsors[tb.join(m, free, upTo(second), options)] = m
			}
		}
	}
	tb.net.ConnectAll(profile("lan"))
	tb.run(5 * second)
	tb.finish()
	if tb.machines[0].off {
		t.Error("the first machine was dropped")
	}
	return tb.sent
}
