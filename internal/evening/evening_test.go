package evening

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func people(n int) (names []string) { return strings.Split("ABCDEFGHIJKLMNOP"[:n], "") }

func pairs(seats int) bool { return seats >= 2 }

// playSet gives the next set to whoever wins picks, and returns who were in it.
func playSet(t *testing.T, e *Evening, here []string, wins func(names []string) int) string {
	t.Helper()
	if e.Attend(here); !e.Next(pairs) {
		t.Fatalf("no set follows %+v", e)
	}
	names, winner := e.Set.Names, wins(e.Set.Names)
	for e.Set != nil {
		e.Begin(1, names)
		e.Score(1 << winner)
	}
	if err := e.Check(); err != nil {
		t.Fatal(err)
	}
	return strings.Join(names, "")
}

func earliest(names []string) int { return slices.Index(names, slices.Min(names)) }

func TestWhoFightsNext(t *testing.T) {
	for _, test := range []struct {
		rotation      Rotation
		people, seats int
		order, table  string
	}{
		{WinnerStays, 4, 2, "AB AC AD AB", "A 4-0, C 0-1, D 0-1, B 0-2"},
		{LoserStays, 3, 2, "AB BC CA CB", "A 2-0, B 2-1, C 0-3"},
		{RoundRobin, 4, 2, "AB CD AC BD AD CB AD", "A 4-0, B 2-1, C 1-2, D 0-4"},
		{WinnerStays, 6, 4, "ABCD AEFB ACDE", "A 3-0, F 0-1, B 0-2, C 0-2, D 0-2, E 0-2"},
		{WinnerStays, 3, 4, "ABC ABC", "A 2-0, B 0-2, C 0-2"},
		{SingleBracket, 5, 2, "DE BC AD AB", ""},
		{DoubleBracket, 4, 2, "AD BC DC AB CB AB", "A 3-0, B 2-2, C 1-2, D 0-2, and A has won the bracket"},
	} {
		e := &Evening{Rules: Rules{Rotation: test.rotation, Seats: test.seats, FirstTo: 2}}
		var order []string
		for range strings.FieldsSeq(test.order) {
			order = append(order, playSet(t, e, people(test.people), earliest))
		}
		if test.rotation == SingleBracket { // Which of the semi-finals comes first is of no account.
			slices.Sort(order[1:3])
			test.order = "DE AD BC AB"
		}
		if got := strings.Join(order, " "); got != test.order || test.table != "" && e.String() != test.table {
			t.Errorf("%s of %d: got %s and %q, want %s and %q", test.rotation, test.people, got, e, test.order, test.table)
		}
	}
}

func TestABracketEndsWhenAllButOneAreOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for rotation, lives := range map[Rotation]int{SingleBracket: 1, DoubleBracket: 2} {
		for n := 2; n <= MaxPeople; n++ {
			e := &Evening{Rules: Rules{Rotation: rotation, Seats: 2, FirstTo: 1}}
			for e.Bracket.Champion() == "" {
				playSet(t, e, people(n), func([]string) int { return random.IntN(2) })
			}
			for _, row := range e.Table {
				if champion := row.Name == e.Bracket.Champion(); champion && row.Losses >= lives || !champion && row.Losses != lives {
					t.Errorf("%s of %d ends %s", rotation, n, e)
				}
			}
		}
	}
}

func TestLeavingLosesOnlyASetThatHasBegun(t *testing.T) {
	e := &Evening{Rules: Rules{Rotation: WinnerStays, Seats: 2, FirstTo: 3}}
	e.Attend(people(4))
	e.Next(pairs)
	if e.Attend([]string{"B", "C", "D"}); e.Sets != 0 || !e.Next(pairs) || !slices.Equal(e.Set.Names, []string{"B", "C"}) {
		t.Fatalf("after A left at the select screen: %+v", e)
	}
	e.Begin(1, e.Set.Names)
	e.Score(0b01)
	e.Begin(2, e.Set.Names)
	e.Attend([]string{"C", "D"})
	if e.Score(0); e.String() != "C 1-0, A 0-0, D 0-0, B 0-1" || !slices.Equal(e.Queue, []string{"C", "D"}) {
		t.Errorf("after B left while ahead: %s, and the queue is %v", e, e.Queue)
	}
}

func TestABracketGoesOnWithoutThoseWhoHaveLeft(t *testing.T) {
	e := &Evening{Rules: Rules{Rotation: SingleBracket, Seats: 2, FirstTo: 1}}
	playSet(t, e, people(4), earliest)
	if final := playSet(t, e, []string{"A", "C", "E"}, earliest); final != "AC" || e.Bracket.Champion() != "A" || e.Sets != 2 {
		t.Errorf("the final was %s, in %+v", final, e)
	}
}

func TestASetThatNobodyWinsEnds(t *testing.T) {
	set := Set{Names: people(2), FirstTo: 2}
	for !set.Over() {
		set.Score(0)
	}
	if set.Played != maxDraws || set.Winners() != 0 {
		t.Errorf("got %+v", set)
	}
}

func TestTheTableForgetsOnlyThoseWhoHaveLeft(t *testing.T) {
	e := &Evening{Rules: Rules{Rotation: RoundRobin, Seats: 2, FirstTo: 1}}
	for guest := range 2 * maxRows {
		playSet(t, e, []string{"A", "guest " + strconv.Itoa(guest)}, earliest)
	}
	if len(e.Table) != maxRows || e.Table[0].Wins != 2*maxRows || e.Table[0].Best != 2*maxRows {
		t.Errorf("%d rows, of which the first is %+v", len(e.Table), e.Table[0])
	}
}

// Whatever a stranger sends and Check lets by, a new hub must be able to carry on.
func FuzzEvening(f *testing.F) {
	f.Add(`{"rules":{"rotation":"double-bracket","seats":2,"first_to":1},"table":[{"name":"A"},{"name":"B"}],"queue":["A","B"],"bracket":{"seeds":["A","B","Z"],"double":true}}`)
	f.Add(`{"rules":{"rotation":"bracket","seats":2,"first_to":1},"set":{"names":["A"],"played":1},"bracket":{"seeds":["A","B"],"results":[{"winner":1}]}}`)
	f.Add(`{"rules":{"rotation":"round-robin","seats":2,"first_to":1},"set":{"names":["A","B"],"wins":[1],"played":1}}`)
	f.Fuzz(func(_ *testing.T, text string) {
		var e Evening
		if json.Unmarshal([]byte(text), &e) != nil || e.Check() != nil || !e.Rules.Group() {
			return
		}
		for range 8 {
			e.Attend(people(3))
			if e.Next(pairs); e.Set != nil {
				e.Begin(1, e.Set.Names)
				e.Score(1)
			}
		}
		_ = e.String()
	})
}
