package cli

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func benchOutput(t *testing.T, args ...string) string {
	t.Helper()
	var out, errs strings.Builder
	if status := Run(t.Context(), args, Env{Stdout: &out, Stderr: &errs}); status != 0 {
		t.Fatalf("status %d: %s", status, &errs)
	}
	return out.String()
}

func TestBenchNetPrintsARowForEachLinkAndModel(t *testing.T) {
	var rows []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(benchOutput(t, "bench", "net", "--quick", "--json")), &rows); err != nil || len(rows) != 10 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	want := []string{"bytes_per_s", "in_order", "packets_per_s", "profile", "resim_per_s", "stalled_pct"}
	if keys := slices.Sorted(maps.Keys(rows[9])); !slices.Equal(keys, want) || string(rows[9]["profile"]) != `"ocean"` {
		t.Errorf("the last row is %s", rows[9])
	}
}

func TestBenchNetShowsPeopleEveryMeasure(t *testing.T) {
	text := benchOutput(t, "bench", "net", "--quick")
	for _, line := range []string{`ocean +overtake +0.000% +\d+\.\d \(22.6 / 21.2\)`, `allocations a frame +0 +58`, `both ways +\d\d ms`} {
		if !regexp.MustCompile(line).MatchString(text) {
			t.Errorf("nothing like %q in\n%s", line, text)
		}
	}
}
