package partyfuzz

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/runs"
)

func search(t testing.TB, options Options) Result {
	t.Helper()
	result, err := Search(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestASeededRunFindsNothingAndReachesEveryKindOfRoomAndFault(t *testing.T) {
	result := search(t, Options{Seed: 1, Limits: runs.Limits{Runs: 400}})
	if result.Failure != nil {
		t.Fatalf("%s\n%s", Explain(result.Case, result.Failure), result.Case.Encode())
	}
	for _, group := range result.Reached.Groups() {
		// A run this short may not come to each of the rarest moments and causes.
		rare := group.Name == groupMoments || group.Name == groupCauses
		if missed := len(group.Missed); missed > 0 && (!rare || missed > len(group.Reached)/3) {
			t.Errorf("%s: never reached %v", group.Name, group.Missed)
		}
	}
}

// Each scene is played on a fresh stage and on a used one, with the games' own
// logs in its timeline, and a plant that fails it only at its very end.
func TestASceneAlwaysGoesTheSameWay(t *testing.T) {
	used := newStage()
	used.verbose = true
	for run := 1; run <= 40; run++ {
		c, fresh := deal(2, run, "kept-seat"), newStage()
		fresh.verbose = true
		if a, b := fresh.play(c), used.play(c); !reflect.DeepEqual(a, b) {
			t.Fatalf("run %d gives\n%+v\nand then\n%+v", run, a.Failure, b.Failure)
		}
	}
}

func TestWorkersDoNotChangeWhatIsFound(t *testing.T) {
	one := search(t, Options{Seed: 3, Plant: "message-panic", Limits: runs.Limits{Workers: 1}})
	many := search(t, Options{Seed: 3, Plant: "message-panic", Limits: runs.Limits{Workers: 5}})
	one.Failure.Detail, many.Failure.Detail = "", "" // The stack has addresses.
	if one.Runs < 3 || !reflect.DeepEqual(one, many) {
		t.Errorf("one worker: %+v; five: %+v", one, many)
	}
}

func TestEveryPlantIsCaughtShrunkAndReproduced(t *testing.T) {
	caughtBy := map[string]Check{
		"lost-token": Seat, "lost-pick": Seat,
		"lost-ready": Waiting, "lost-departure": Waiting, "own-timeout": Waiting, "stuck-lock": Waiting,
		"wrong-roster": Agreement, "other-fighter": Agreement, "wrong-winner": Agreement, "lost-table": Agreement,
		"blame-firewall": Cause, "strict-reader": Cause,
		"silent-disk": Recording, "torn-recording": Recording,
		"open-file": Leftover, "open-room": Leftover, "kept-seat": Leftover, "empty-rooms": Leftover,
		"log-in-tick": Blocking, "disk-in-tick": Blocking,
		"message-panic": Panic,
	}
	for _, plant := range Plants() {
		t.Run(plant.Name, func(t *testing.T) {
			found := search(t, Options{Seed: 1, Plant: plant.Name, Limits: runs.Limits{Runs: 400}})
			if found.Failure == nil {
				t.Fatal("it was not caught")
			}
			t.Logf("run %d, %d steps: %s", found.Runs, len(found.Case.Steps), found.Failure.Summary)
			if found.Failure.Check != caughtBy[plant.Name] || len(found.Case.Steps) > 6 {
				t.Errorf("%s\n%s", Explain(found.Case, found.Failure), found.Case.Encode())
			}
			saved, err := Decode(bytes.NewReader(found.Case.Encode()))
			if err != nil {
				t.Fatal(err)
			}
			if again := Play(saved).Failure; again == nil || again.At != saved.Found.At || !reflect.DeepEqual(again.Timeline, found.Failure.Timeline) {
				t.Errorf("found %+v, and played again %+v", found.Failure, again)
			}
			saved.Plant = ""
			if failure := Play(saved).Failure; failure != nil {
				t.Errorf("without the plant: %s", Explain(saved, failure))
			}
		})
	}
}

func BenchmarkScenes(b *testing.B) {
	result := search(b, Options{Seed: 1, Limits: runs.Limits{Runs: b.N, Workers: 1}})
	b.ReportMetric(result.Played.Seconds()/b.Elapsed().Seconds(), "x-real-time")
}
