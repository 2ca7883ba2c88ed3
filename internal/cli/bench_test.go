package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"
)

func TestBenchNetPrintsARowForEachLinkAndModel(t *testing.T) {
	var rows []map[string]json.RawMessage
	text, _ := runWanting(t, statusFine, "bench", "net", "--quick", "--json")
	if err := json.Unmarshal([]byte(text), &rows); err != nil || len(rows) != 10 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	want := []string{
		"bytes_per_s", "freezes_per_min", "in_order", "packets_per_s", "profile", "resim_per_s", "slow_pct", "stalled_pct", "time_lost_pct", "wire_bytes_per_s",
	}
	if keys := slices.Sorted(maps.Keys(rows[9])); !slices.Equal(keys, want) || string(rows[9]["profile"]) != `"ocean"` {
		t.Errorf("the last row is %s", rows[9])
	}
}

func TestBenchNetShowsPeopleEveryMeasure(t *testing.T) {
	text, _ := runWanting(t, statusFine, "bench", "net", "--quick")
	for _, line := range []string{`ocean +overtake +0.000% +\d+\.\d \(22.6 / 21.2\)`, `allocations a frame +0 +58`, `both ways +\d\d ms`} {
		if !regexp.MustCompile(line).MatchString(text) {
			t.Errorf("nothing like %q in\n%s", line, text)
		}
	}
}

func TestBenchNetTakesATraceAndPeoplesInputs(t *testing.T) {
	t.Chdir(t.TempDir())
	// Packets pass for 1 s, and are then held for 1 s.
	var trace []byte
	for millis := range 1000 {
		trace = fmt.Appendf(trace, "%d\r\n", 1001+millis)
	}
	for name, data := range map[string][]byte{"link": trace, "hands": []byte("[[[[8,30],[16,4]],[[4,9],[0,9]]]]")} {
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	text, _ := runWanting(t, statusFine, "bench", "net", "--quick", "--workload", "duel", "--trace", "link", "--inputs", "hands")
	if !regexp.MustCompile(`trace +30\.\d `).MatchString(text) {
		t.Errorf("want 30 freezes a minute in\n%s", text)
	}
	for flags, want := range map[string]string{
		"--trace hands":                          "hands: line 1",
		"--trace link --trace link --trace link": "once for each way",
		"--inputs hands":                         "needs --workload duel",
		"--workload duel --inputs link":          "link: not a JSON list of matches",
	} {
		runLine(t.Context(), nil, "bench net "+flags).want(t, statusBadInput, want)
	}
}
