package fuzz

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
)

// everyFault is a case of version 1, as Encode lays it out. It must always read.
const everyFault = `{"fuzz_case":1,
 "found":{"seed":7,"run":2,"check":"peers","frame":12},
 "frames":150,"rollback_depth":3,
 "peers":[
  {"delay":0,"window":8,"inputs":"0*3 1a 2*100"},
  {"delay":2,"window":1,"sparse_saving":true,"inputs":"ffffffff*40"},
  {"delay":16,"window":32,"run_ahead":2,"inputs":""}],
 "faults":[
  {"kind":"latency","peer":0,"to":1,"both":true,"amount":70},
  {"kind":"jitter","peer":1,"to":2,"amount":20},
  {"kind":"loss","peer":1,"to":0,"amount":25},
  {"kind":"burst","peer":0,"to":1,"for_ms":5000,"amount":5},
  {"kind":"duplicate","peer":1,"to":0,"amount":50},
  {"kind":"in-order","peer":1,"to":2},
  {"kind":"outage","peer":0,"to":1,"at_ms":100,"for_ms":300},
  {"kind":"backlog","peer":2,"to":1,"at_ms":200,"for_ms":300},
  {"kind":"drift","peer":1,"amount":-30},
  {"kind":"hitch","peer":0,"at_ms":700,"for_ms":90},
  {"kind":"late","peer":2,"for_ms":250},
  {"kind":"delay","peer":0,"at_ms":800,"amount":4},
  {"kind":"spectator","peer":0,"at_ms":900,"amount":50},
  {"kind":"crash","peer":1,"at_ms":1000,"for_ms":200},
  {"kind":"leave","peer":2,"at_ms":2000,"for_ms":100}],
 "link_seed":5,
 "game":{"players":3,"seed":9}}
`

func decode(text string) (*casefile.Case[setup], error) {
	return casefile.Decode[setup](strings.NewReader(text))
}

func TestACaseOfVersionOnePlaysEveryFault(t *testing.T) {
	c, err := decode(everyFault)
	if err != nil {
		t.Fatal(err)
	}
	if text, err := c.Encode(); err != nil || string(text) != everyFault {
		t.Errorf("encoded as %s, %v", text, err)
	}
	game := sound
	game.Over = nil
	target, _ := adapt(game)
	failure, tally, err := play(target.game(), c)
	if failure != nil || err != nil || tally.Frames != 150 || tally.Rollbacks == 0 || tally.StalledTicks == 0 {
		t.Fatalf("got %+v, %+v, %v", failure, tally, err)
	}
	for _, f := range c.Faults {
		if tally.faults[f.Kind] != 1 {
			t.Errorf("the %v never came", f.Kind)
		}
		without := *c
		without.Faults = slices.DeleteFunc(slices.Clone(c.Faults), func(other casefile.Fault) bool { return other == f })
		_, calmer, _ := play(target.game(), &without)
		calmer.faults, calmer.Packets = tally.faults, tally.Packets
		// A spectator must not touch the match. The rest do, but for two that are too mild to.
		if mild := f.Kind == casefile.Duplicate || f.Kind == casefile.InOrder; !mild && (calmer == tally) != (f.Kind == casefile.Watch) {
			t.Errorf("with the %v: %+v; without: %+v", f.Kind, tally, calmer)
		}
	}
}

func TestACaseThatHasBeenThroughAnEditorReadsTheSame(t *testing.T) {
	want, _ := decode(everyFault)
	edited := "\ufeff" + strings.NewReplacer("\n", "\r\n\r\n", "1a", " 1A ", "latency", "Latency").Replace(everyFault)
	if got, err := decode(edited); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestABadCaseIsRefusedWithItsCause(t *testing.T) {
	const peer = `{"delay":0,"window":8,"inputs":"0*36000"},`
	for _, test := range []struct{ old, new, words string }{
		{everyFault, "", "not a fuzz case"},
		{everyFault, "{}", `no "fuzz_case" version`},
		{everyFault, everyFault[:300], "line 8"},
		{everyFault, everyFault + "x", "line 26"},
		{everyFault, strings.Repeat("[", 100_000), "max depth"},
		{everyFault, strings.Repeat(" ", 24<<20+1), "at most 24 MiB"},
		{`"fuzz_case":1`, `"fuzz_case":3,"weather":1`, "newer release of Backstep: its format version is 3, and this release reads up to 2"},
		{everyFault, `{"peers":7,"fuzz_case":3}`, "its format version is 3"},
		{everyFault, `{"fuzz_case":4,` + strings.Repeat(" ", 25<<20), "its format version is 4"},
		{`"fuzz_case":1`, `"fuzz_case":1.0`, "version must be a whole number"},
		{`"fuzz_case":1`, `"fuzz_case":"1"`, "version must be a whole number"},
		{`"fuzz_case":1`, `"fuzz_case":0`, "version must be a whole number from 1 up"},
		{`"peers":[`, `"peers":7,"x":[`, `a damaged fuzz case: line 4: "peers" must be a list`},
		{`"frames":150`, `"frames":"150"`, `line 3: "frames" must be a whole number`},
		{`"sparse_saving":true`, `"sparse_saving":1`, `sparse_saving" must be true or false`},
		{`"inputs":""`, `"inputs":0`, `inputs" must be text`},
		{`"kind":"late"`, `"kind":3`, `kind" must be text`},
		{`"link_seed":5`, `"link_seed":-5`, `line 24: "link_seed" must be a whole number from 0 to 4294967295`},
		{`{"players":3,"seed":9}`, `3`, `line 25: "game" must be an object`},
		{`"kind":"late",`, "", "faults[10]: it needs a kind and a peer"},
		{`"in-order","peer":1,"to":2`, `"in-order","peer":1`, "in-order is a fault of a link, so it needs a to"},
		{`"drift","peer":1`, `"drift","peer":1,"to":0`, "it has no to"},
		{`"drift","peer":1`, `"drift","peer":8`, `0 to 7 or "referee", not "8"`},
		{`"drift","peer":1`, `"drift","peer":"Referee"`, "cannot happen to a referee"},
		{`"in-order","peer":1,"to":2`, `"in-order","peer":1,"to":3`, "there is no peer 3"},
		{`"link_seed"`, `"lock"`, `unknown field "lock"`},
		{`"frames":150`, `"frames":36001`, "frames is 36001, and must be 1 to 36000"},
		{`"window":1,`, `"window":33,`, "peers[1]: window is 33"},
		{`"peers":[`, `"peers":[` + strings.Repeat(peer, 1000), "at most 8 peers"},
		{`"faults":[`, `"faults":[` + strings.Repeat(`{"kind":"drift","peer":0},`, 250), "the number of faults is 265"},
		{"2*100", "2*99999999999", "more than 36000 frames"},
		{"2*100", "2*-1", `"2*-1" is not a run`},
		{"ffffffff*", "1ffffffff*", "too wide"},
		{`"hitch"`, `"hail"`, `no kind of fault called "hail"`},
		{`"at_ms":100,"for_ms":300`, `"at_ms":100`, "faults[6]: this outage stops the match"},
		{`"drift","peer":1`, `"drift","peer":3`, "there is no peer 3: the slots are 0 to 2"},
		{`"hitch"`, `"corrupt"`, "only a referee"},
		{`"rollback_depth":3`, `"rollback_depth":3,"refereed":true`, "one end of each link is the referee"},
		{`"in-order"`, `"cut"`, "one cut, if three peers stay"},
		{`"players":3`, `"players":2`, "3 peers for 2 players"},
	} {
		text := strings.Replace(everyFault, test.old, test.new, 1)
		if _, err := Repro(sound, []byte(text)); err == nil || !strings.Contains(err.Error(), test.words) {
			t.Errorf("%.40q: got %v, want %q", test.new, err, test.words)
		}
	}
}

func FuzzCase(f *testing.F) {
	f.Add(everyFault)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := decode(text)
		if err != nil {
			return
		}
		encoded, err := c.Encode()
		if err != nil {
			t.Fatal(err)
		}
		again, err := decode(string(encoded))
		if err != nil {
			t.Fatalf("%v in %s", err, encoded)
		}
		if twice, _ := again.Encode(); !bytes.Equal(encoded, twice) {
			t.Errorf("%s\nbecame\n%s", encoded, twice)
		}
		if c.Frames > 300 || slices.ContainsFunc(c.Faults, func(f casefile.Fault) bool { return f.For > 10_000 }) {
			return // It would only be slow.
		}
		if failure, _ := Repro(sound, encoded); failure != nil && failure.Check == "panic" {
			t.Error(failure)
		}
	})
}
