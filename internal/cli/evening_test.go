package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/game/stats"
	"github.com/backstep-game/backstep/internal/play/match"
)

func jsonLines[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		values = append(values, value)
	}
	return values
}

func TestALocalSetIsPlayedUntilOneHasWonIt(t *testing.T) {
	atHome(t)
	o := runLine(t.Context(), nil, "local --headless --json --player bot:1 --player bot:2 --first-to 3 --rounds 1 --seconds 9 --record set.bsr")
	var wins [3]int
	for _, r := range jsonLines[match.Result](t, o.stdout) {
		if wins[*cmp.Or(r.Winner, new(0))]++; r.Frames > 15*sim.FrameRate || len(r.Players) != 2 {
			t.Errorf("got %+v", r)
		}
	}
	o.want(t, statusFine, fmt.Sprintf("The set ends %d - %d", wins[1], wins[2]))
	if max(wins[1], wins[2]) != 3 || min(wins[1], wins[2]) > 2 {
		t.Errorf("the wins are %v", wins)
	}
}

func TestEachMemberOfAGroupPrintsEveryMatchAndLeavesWhenItCloses(t *testing.T) {
	atHome(t)
	const brief = " --headless --json --bot 1 --name "
	outcomes, out := make([]outcome, 3), lookout{"http://", make(chan string, 1)}
	var running sync.WaitGroup
	running.Go(func() {
		var stdout strings.Builder
		line := "host --listen 127.0.0.1:0 --group --rotation Round-Robin --wait-for 3 --sets 2 --frames 30" + brief + "Ann"
		outcomes[0].status = Run(t.Context(), strings.Fields(line), Env{Stdout: &stdout, Stderr: out})
		outcomes[0].stdout = stdout.String()
	})
	invite := regexp.MustCompile(`http://\S+`).FindString(<-out.seen)
	for i, name := range []string{"Bo", "Cy"} {
		running.Go(func() { outcomes[i+1] = runLine(t.Context(), nil, "join "+invite+brief+name) })
	}
	running.Wait()
	hosts := jsonLines[match.Result](t, outcomes[0].stdout)
	alike := func(a, b match.Result) bool { return a.Checksum == b.Checksum && slices.Equal(a.Players, b.Players) }
	for _, o := range outcomes {
		if o.status != statusFine || len(hosts) < 2 || !slices.EqualFunc(jsonLines[match.Result](t, o.stdout), hosts, alike) {
			t.Errorf("got %+v, and the host %+v", o, hosts)
		}
	}
}

func TestGroupFlagsThatMakeNoSenseAreRefused(t *testing.T) {
	atHome(t)
	for line, words := range map[string]string{
		"host --sets 2":                                "need --group",
		"host --group --rotation ladder":               "is not one of winner-stays",
		"host --group --rotation bracket --mode arena": "two at a time",
		"host --group --wait-for 17":                   "from 2 to 16",
		"host --group --mode arena --bots 1":           "no --bots",
	} {
		runLine(t.Context(), nil, line+" --headless").want(t, statusBadInput, words)
	}
}

func TestStatsAddUpToWhatTheHealthBarsLost(t *testing.T) {
	atHome(t)
	result := runLine(t.Context(), nil, "local --headless --json --player bot:1 --player bot:2 --rounds 1 --seconds 999 --record a.bsr").result(t)
	o := runLine(t.Context(), nil, "replay stats a.bsr missing.bsr --json")
	lines := jsonLines[statsResult](t, o.stdout)
	if o.want(t, statusBadInput, "missing.bsr"); len(lines) != 2 || lines[1].Error == "" {
		t.Fatalf("got %+v", o)
	}
	r, err := replay.Open("a.bsr")
	if err != nil {
		t.Fatal(err)
	}
	cursor, m := r.Cursor(), lines[0].Match
	var mended [2]int // by escapes
	for was := cursor.State().Fighters; cursor.Step(); was = cursor.State().Fighters {
		for slot := range mended {
			mended[slot] += int(max(cursor.State().Fighters[slot].Health-was[slot].Health, 0))
		}
	}
	for slot, player := range m.Players {
		rival := cursor.State().Fighters[1-slot]
		lost := int(r.Rules.Characters[rival.Character].Health-rival.Health) + mended[1-slot]
		// The last hit may do more than there was left to take.
		if player.Damage < lost || rival.Health > 0 && player.Damage != lost || player.Openings < max(player.Punishes, 1) || player.BestCombo.Damage > player.Damage {
			t.Errorf("slot %d took %d from its rival, and has %+v", slot, lost, player)
		}
		if won := slot+1 == *result.Winner; player.Health[0] != 100 || won != (player.Health[len(player.Health)-1] > 0) || len(player.Health) < r.Last()/sim.FrameRate {
			t.Errorf("slot %d has the health %v", slot, player.Health)
		}
	}
	if last := m.Highlights[len(m.Highlights)-1]; last.Kind != stats.KO || last.Slot != *result.Winner || !slices.Equal(m.Winners, result.Winners) {
		t.Errorf("got %+v for %+v", m, result)
	}
	if text := runLine(t.Context(), nil, "replay stats a.bsr").stdout; !strings.Contains(text, "Best combo") || !strings.Contains(text, "█") {
		t.Errorf("got %s", text)
	}
}
