package partyfuzz

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each of these once failed: most by a bug in the game, and a few by one in a check.
func TestFixedCasesHold(t *testing.T) {
	paths, err := filepath.Glob("testdata/fixed/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			c, err := Decode(bytes.NewReader(data))
			if err != nil {
				t.Fatal(err)
			}
			if failure := Play(c).Failure; failure != nil {
				t.Error(Explain(c, failure))
			}
		})
	}
}

const sample = `{"party_case":1,
 "found":{"seed":7,"run":2,"check":"cause","at_ms":1200},"seed":5,
 "server":{"timeout_ms":3000,"max_refereed":1},
 "people":[
  {"latency_ms":10,"timeout_ms":3000,"frames":30,"matches":1},
  {"loss":1,"timeout_ms":4000,"think_ms":50,"matches":2}],
 "steps":[
  {"who":"Ann","do":"host","room":{"on":"server","seats":2}},
  {"wait_ms":20,"who":"Bob","do":"join","whom":"Ann"},
  {"until":"playing","who":"Bob","do":"outage","for_ms":400}]}
`

func TestACaseIsWrittenAsItWasRead(t *testing.T) {
	edited := "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")
	c, err := Decode(strings.NewReader(edited))
	if err != nil || string(c.Encode()) != sample || !IsCase([]byte(edited)) {
		t.Fatalf("got %+v, %v", c, err)
	}
}

func TestABadCaseIsRefusedWithItsCause(t *testing.T) {
	for _, test := range []struct{ old, new, words string }{
		{sample, "", "not a party case"},
		{sample, sample[:200], "line 5"},
		{sample, sample + strings.Repeat(" ", MaxCaseBytes), "at most 1 MiB"},
		{`"party_case":1`, `"party_case":2,"weather":1`, "newer release of Backstep: its format version is 2, and this release reads up to 1"},
		{`"seed":5`, `"seed":5,"plant":"fern"`, `no plant called "fern"`},
		{`"loss":1`, `"los":1`, `unknown field "los"`},
		{`"loss":1`, `"loss":"1"`, `line 6: "people.loss" must be a whole number`},
		{`"timeout_ms":4000`, `"timeout_ms":40`, "people[1]: timeout_ms is 40"},
		{`"outage"`, `"hail"`, `steps[2]: there is no action called "hail"`},
		{`"outage"`, `"stop"`, "Bob cannot stop"},
		{`"whom":"Ann"`, `"whom":"Cat"`, "join needs somebody else"},
		{`"who":"Ann"`, `"who":"Cat"`, `nobody called "Cat"`},
		{`"playing"`, `"dancing"`, "until is for a person"},
		{`,"for_ms":400`, ``, "outage must end"},
		{`"on":"server"`, `"on":"moon"`, "a room is on one of"},
		{`"seats":2`, `"seats":3`, "seats is 3"},
	} {
		if _, err := Decode(strings.NewReader(strings.Replace(sample, test.old, test.new, 1))); err == nil || !strings.Contains(err.Error(), test.words) {
			t.Errorf("%.40q: got %v, want %q", test.new, err, test.words)
		}
	}
}

func FuzzCase(f *testing.F) {
	f.Add(sample)
	st := newStage()
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Decode(strings.NewReader(text))
		if err != nil {
			return
		}
		again, err := Decode(bytes.NewReader(c.Encode()))
		if err != nil || !bytes.Equal(again.Encode(), c.Encode()) {
			t.Fatalf("%s\nbecame %+v, %v", c.Encode(), again, err)
		}
		if failure := st.play(c).Failure; failure != nil && failure.Check == Panic && c.Plant == "" {
			t.Error(Explain(c, failure))
		}
	})
}
