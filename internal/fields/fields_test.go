package fields_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/fields"
)

type mood uint8

func (m mood) String() string { return [...]string{"calm", "cross", "cross"}[m] }

type node struct {
	next   *node
	shots  []int
	owners map[string]int
	mood   mood
	speed  float32
	held   fmt.Stringer
	sound  func()
	cache  int `checksum:"-"`
}

func twoNodes() (a, b *node) {
	a = &node{shots: []int{1, 2}, owners: map[string]int{"x": 1, "y": 2}, mood: 1, speed: float32(math.NaN()), held: mood(0), cache: 1}
	b = &node{shots: []int{3}, owners: map[string]int{"y": 2, "z": 3}, mood: 2, speed: -float32(math.NaN()), held: mood(1), sound: func() {}}
	a.next, b.next = a, b
	return a, b
}

func TestListsAndTheComparerNameTheSameFields(t *testing.T) {
	a, b := twoNodes()
	want := "[{shots.len 2 1} {shots[0] 1 3} {shots[1] 2 none} {owners[x] 1 none} {owners[z] none 3} {mood cross (1) cross (2)} {held 0 1}]"
	listed := fields.Compare(fields.List(a), fields.List(b))
	if got := fmt.Sprint(listed); got != want {
		t.Errorf("the lists differ in %s", got)
	}
	found := fields.NewComparer(func(dst, src *node) { *dst = *src }).Compare(a, b)
	if !slices.Equal(found.Differences, slices.Delete(listed, 2, 3)) || found.Uncopied != "" {
		t.Errorf("the comparer found %+v", found)
	}
}

type sea struct {
	live  int
	fish  [20]struct{ x, hunger int }
	tide  int
	waits [2]int
}

// copySea leaves out dead fish, as it may, and forgets tide, waits and hunger.
func copySea(dst, src *sea) {
	dst.live = src.live
	for i := range src.live {
		dst.fish[i].x = src.fish[i].x
	}
}

func TestOnlyTheDeadOfAPoolArePassedOver(t *testing.T) {
	for want, change := range map[string]func(*sea){
		"":               func(s *sea) { s.fish[1].x, s.fish[19].hunger = 9, 9 },
		"tide":           func(s *sea) { s.tide = 1 },
		"waits[1]":       func(s *sea) { s.waits[1] = 1 },
		"fish[0].hunger": func(s *sea) { s.fish[0].hunger = 1 },
	} {
		a, comparer := sea{live: 1}, fields.NewComparer(copySea)
		a.fish[0].x = 5
		comparer.Note(&a)
		b := a
		change(&b)
		if found := comparer.Compare(&a, &b); found.Uncopied != want || (len(found.Differences) == 1) != (want != "") {
			t.Errorf("want %q, got %+v", want, found)
		}
		if allocs := testing.AllocsPerRun(1, func() { comparer.Compare(&a, &b) }); want == "" && allocs > 0 {
			t.Errorf("%v allocations", allocs)
		}
	}
}

func TestTheUnusedEndOfAPoolIsNotListed(t *testing.T) {
	var s sea
	s.fish[1].x = 4
	if got := fmt.Sprint(fields.List(&s)); got != "[{live 0 } {fish[0].x 0 } {fish[0].hunger 0 } {fish[1].x 4 } {fish[1].hunger 0 } {tide 0 } {waits[0] 0 } {waits[1] 0 }]" {
		t.Error(got)
	}
}

func TestNumbersFollowPointersAndEnd(t *testing.T) {
	a, _ := twoNodes()
	read := map[string]int64{}
	fields.NumbersOf[node]().Read(a, func(name string, value int64) { read[name] = value })
	if read["mood"] != 1 || read["shots"] != 2 || read["next.shots[1]"] != 2 || read["owners"] != 2 || read["cache"] != 0 {
		t.Error(read)
	}
}
