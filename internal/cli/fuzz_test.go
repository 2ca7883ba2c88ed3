package cli

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func fuzzLine(t *testing.T, line string, status int, words string) (stdout string) {
	t.Helper()
	stdout, stderr := runWanting(t, status, strings.Fields("fuzz "+line)...)
	if all := stdout + stderr; !strings.Contains(all, words) || strings.Contains(all, "\x1b") {
		t.Fatalf("fuzz %s: want %q in\n%s", line, words, all)
	}
	return stdout
}

func fuzzJSON(t *testing.T, line string, status int) (result fuzzResult) {
	t.Helper()
	if err := json.Unmarshal([]byte(fuzzLine(t, line+" --json", status, `"failures":[`)), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestFuzzSumsUpARunThatFindsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	one, many := fuzzJSON(t, "--seed 0 --runs 6 --workers 1", 0), fuzzJSON(t, "--seed 0 --runs 6 --workers 3", 0)
	if one.Runs != 6 || one.Scenes != 2 || many.Scenes != 2 || one.Frames == 0 || one.Frames != many.Frames || len(one.Failures) > 0 {
		t.Errorf("one worker gives %+v, and three %+v", one, many)
	}
	fuzzLine(t, "--seed 1 --runs 1 --mode Arena", 0, "Never reached\n")
	fuzzLine(t, "--seed 1 --time 1ms", 0, "No failures")
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestFuzzSumsUpWhenInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, interrupt)
	var out strings.Builder
	if status := Run(ctx, strings.Fields("fuzz --seed 1 --time 1h"), Env{Stdout: &out, Stderr: &out}); status != statusInterrupted || !strings.Contains(out.String(), "Reached") {
		t.Errorf("status %d:\n%s", status, &out)
	}
}

func TestFuzzSavesAFailureThatReproPlays(t *testing.T) {
	t.Chdir(t.TempDir())
	found := fuzzJSON(t, "--seed 1 --runs 200 --plant hidden-state --out a/b", 1).Failures[0]
	again := fuzzJSON(t, "repro "+found.File, 1).Failures[0]
	if again.Frame != found.Frame || again.Frames != found.Frames || found.Frames > 120 || len(found.Fields) == 0 {
		t.Errorf("found %+v, and then %+v", found, again)
	}
	fuzzLine(t, "repro --record case.bsr "+found.File, 1, found.Fields[0].Name)
	fuzzLine(t, "repro --record case.bsr "+found.File, 2, "--record")
	runWanting(t, statusFine, "replay", "verify", "case.bsr")

	saved, err := os.ReadFile(found.File)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"fixed.json": strings.Replace(string(saved), `"plant":"hidden-state",`, "", 1),
		"cut.json":   string(saved[:len(saved)/2]),
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	fuzzLine(t, "repro fixed.json", 0, "Every check holds")
	fuzzLine(t, "repro cut.json", 2, "cut.json: not a fuzz case, or a damaged one")
	fuzzLine(t, "repro case.bsr", 2, "it is a recording")
	if all := fuzzLine(t, "repro --json fixed.json a/b cut.json", 2, "cut.json: not a fuzz case"); strings.Count(all, `"failures":[]`) != 1 || strings.Count(all, "\n") != 2 {
		t.Errorf("three cases gave\n%s", all)
	}
	runWanting(t, statusFine, "replay", "inspect", found.File)
	fuzzLine(t, "--out cut.json", 2, "is a file")
	fuzzLine(t, "--seed 1 --runs 200 --plant hidden-state --out cut.json/x", 2, "cut.json/x")
}

func TestFuzzUsage(t *testing.T) {
	if names := fuzzLine(t, "--plants", 0, "lossy-recording\nlost-token\n"); len(strings.Fields(names)) != strings.Count(names, "\n") || strings.Count(names, "\n") < 8 {
		t.Errorf("the plants are\n%s", names)
	}
	for line, words := range map[string]string{
		"--plant fern": "hidden-state", "--runs 0": "--runs", "--time=-1s": "--time", "--workers=-1": "--workers",
		"--party --plant map-order": "lost-token", "--party --mode duel": "no --mode", "--party --referee": "--referee",
		"--frame 3": "needs --from", "--blind --corpus c": "keeps no --corpus", "--from a --mode duel": "its own mode",
		"--mode golf": "arena", "--content nowhere": "nowhere", "repro nothing.json": "nothing.json",
	} {
		fuzzLine(t, line, 2, words)
	}
}

func TestFuzzPartySumsUpSavesAndReplays(t *testing.T) {
	t.Chdir(t.TempDir())
	one, many := fuzzJSON(t, "--party --seed 1 --runs 4 --workers 1", 0), fuzzJSON(t, "--party --seed 1 --runs 4 --workers 3", 0)
	if one.Runs != 4 || one.Frames == 0 || len(one.Coverage[0].Counts) == 0 || !reflect.DeepEqual(one, many) {
		t.Errorf("one worker gives %+v, and three %+v", one, many)
	}
	fuzzLine(t, "--party --seed 1 --time 1ms", 0, "No failures in ")

	// A plant of the party needs no --party.
	found := fuzzJSON(t, "--seed 1 --runs 60 --plant Kept-Seat --out a", 1).Failures[0]
	if again := fuzzJSON(t, "repro "+found.File, 1).Failures[0]; found.Check != "leftover" || len(found.Timeline) == 0 || !reflect.DeepEqual(found, again) {
		t.Errorf("found %+v, and then %+v", found, again)
	}
	fuzzLine(t, "repro "+found.File, 1, "Everyone leaves.")
	fuzzLine(t, "repro --record case.bsr "+found.File, 2, "not one match")

	saved, err := os.ReadFile(found.File)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		text   string
		status int
		words  string
	}{
		{strings.Replace(string(saved), `"plant":"kept-seat",`, "", 1), 0, "Every check holds"},
		{strings.Replace(string(saved), `"party_case":1`, `"party_case":2`, 1), 2, "newer release"},
		{string(saved[:len(saved)/2]), 2, "edited.json: not a party case, or a damaged one"},
	} {
		if err := os.WriteFile("edited.json", []byte(test.text), 0o600); err != nil {
			t.Fatal(err)
		}
		fuzzLine(t, "repro edited.json", test.status, test.words)
	}
}

func TestFuzzGoesOnFromACorpusAndFromAReplay(t *testing.T) {
	golden, err := filepath.Abs("../testkit/golden/testdata/v1/arena-pagoda.bsr")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	fuzzLine(t, "--seed 1 --runs 4 --mode duel --corpus a", 0, "0 matches went on")
	if err := os.CopyFS("b", os.DirFS("a")); err != nil {
		t.Fatal(err)
	}
	one := fuzzJSON(t, "--seed 2 --runs 30 --mode duel --corpus a --workers 1", 0)
	if many := fuzzJSON(t, "--seed 2 --runs 30 --mode duel --corpus b --workers 3", 0); !reflect.DeepEqual(one, many) {
		t.Errorf("one worker gives %+v, and three %+v", one, many)
	}
	fuzzLine(t, "--seed 3 --runs 1 --mode duel --corpus a", 0, "1 matches went on")
	fuzzLine(t, "repro b", 0, "When it was saved, it passed.")

	found := fuzzJSON(t, "--seed 1 --runs 20 --plant respawn-order --frame 600 --from "+golden, 1).Failures[0]
	fuzzLine(t, "repro "+found.File, 1, "pagoda")
	fuzzLine(t, "--frame 999999 --from "+golden, 2, "there is no frame 999999")
}
