package spatial

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/fixed"
)

func square(centre fixed.Vec, half fixed.Num) fixed.Box {
	return fixed.Box{Min: fixed.Vec{X: -half, Y: -half}, Max: fixed.Vec{X: half, Y: half}}.Add(centre)
}

// anywhere returns a point within reach of the origin, on whole units so that ties are common.
func anywhere(random *rand.Rand, reach int32) fixed.Vec {
	return fixed.Vec{X: fixed.Int(random.Int32N(2*reach+1) - reach), Y: fixed.Int(random.Int32N(2*reach+1) - reach)}
}

func TestTheAnswersOfAList(t *testing.T) {
	at := func(x int32) fixed.Box { return square(fixed.Vec{X: fixed.Int(x)}, fixed.One) }
	list := List{{at(9), 1}, {at(-5), 1}, {at(5), 1}, {at(2), 2}, {at(0), 0}}
	const four = int64(4*fixed.One) * int64(4*fixed.One)
	if got := list.Nearest(fixed.Vec{}, 1, 1, nil); !slices.Equal(got, []Found{{1, four}, {2, four}}) {
		t.Errorf("the nearest, with its tie: %v", got)
	}
	if got := list.Ray(fixed.Vec{}, fixed.Vec{X: fixed.Int(16)}, 1, nil); !slices.Equal(got, []Found{{2, 1 << 14}, {0, 1 << 15}}) {
		t.Errorf("along a ray: %v", got)
	}
	if got := list.Range(square(fixed.Vec{}, fixed.Int(4)), 3, nil); !slices.Equal(got, []int32{1, 2, 3}) {
		t.Errorf("in range: %v", got)
	}
}

func TestEveryIndexAnswersAsAListDoes(t *testing.T) {
	const capacity = 300
	// From all on one point, to well outside the tree's square.
	for _, spread := range []int32{0, 3, 200, 1000, 5000} {
		random := rand.New(rand.NewPCG(uint64(spread), 1))
		list, tree, grid := make(List, capacity), NewQuadtree(fixed.Int(1024), capacity), NewGrid(capacity)
		for round := range 200 {
			crowd := 1 + round%50*2 // in 100: it swells and empties, to split and merge
			for range 100 {
				id := random.Int32N(capacity)
				switch item := &list[id]; {
				case random.IntN(100) > crowd:
					item.Layers = 0
				case item.Layers != 0 && random.IntN(4) > 0:
					item.Box = item.Box.Add(anywhere(random, min(spread, 20)))
				default:
					*item = Item{square(anywhere(random, spread), fixed.Int(400>>random.IntN(12))), Layers(1 + random.IntN(3))}
				}
				tree.Put(id, list[id])
			}
			grid.Build(list)
			for range 10 {
				point, layers, k := anywhere(random, spread+10), Layers(1+random.IntN(3)), 1+random.IntN(5)
				box, path := square(point, fixed.Int(3000>>random.IntN(13))), anywhere(random, 2*spread+20)
				if want := list.Range(box, layers, nil); !slices.Equal(tree.Range(box, layers, nil), want) || !slices.Equal(grid.Range(box, layers, nil), want) {
					t.Fatalf("spread %d, round %d: range", spread, round)
				}
				if !slices.Equal(tree.Nearest(point, k, layers, nil), list.Nearest(point, k, layers, nil)) {
					t.Fatalf("spread %d, round %d: nearest", spread, round)
				}
				if !slices.Equal(tree.Ray(point, path, layers, nil), list.Ray(point, path, layers, nil)) {
					t.Fatalf("spread %d, round %d: ray", spread, round)
				}
			}
		}
	}
}

func TestSplittingAndMergingHaveHysteresis(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	tree := NewQuadtree(fixed.Int(1024), 64)
	for id := range int32(splitAbove + 1) {
		if tree.nodes[0].children != none {
			t.Fatalf("split with %d items", id)
		}
		tree.Put(id, Item{square(anywhere(random, 1000), fixed.One), 1})
	}
	for id := int32(splitAbove); id >= mergeAt; id-- {
		if tree.nodes[0].children == none {
			t.Fatalf("merged with %d items", id+1)
		}
		tree.Put(id, Item{})
	}
	if tree.nodes[0].children != none {
		t.Error("never merged")
	}
}

func TestAMovingItemSeldomChangesNodeAndNothingAllocates(t *testing.T) {
	w := newWorld(512)
	const frames = 100
	if n := testing.AllocsPerRun(frames-1, func() { w.frame(w.byGrid, w.byTree) }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
	if share := float64(w.tree.moves) / (frames * 512); share == 0 || share > 0.05 {
		t.Errorf("%.1f%% of moves changed node", 100*share)
	}
}
