package cli

import (
	"encoding/json"
	"maps"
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
	want := []string{"bytes_per_s", "in_order", "packets_per_s", "profile", "resim_per_s", "stalled_pct"}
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
