package game // want package:"packages"

import (
	crand "crypto/rand"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/backstep-game/backstep/rollback"

	"mygame/engine"
)

type world struct {
	x      int32
	speed  float64
	scores map[int]int32
	scene  engine.Scene
	source rand.PCG
}

type rules struct{ think func() }

func (r *rules) Step(w *world, _ []uint8, _ int, _ rollback.Pass) {
	w.floats()
	w.maps()
	w.outside()
	w.goroutines(nil)
	w.variables()
	w.tables()
	w.otherPackages()
	w.indirect(r)
	w.excused()
	playSound()
}

func (w *world) floats() {
	const fast = 1.5 * math.Pi
	w.x += 2.5 * 2  // Constants are exact.
	w.speed *= fast // want `^uses a float: processors round floats differently; use fixed.Num \(game.rules.Step → game.world.floats\)$`
	w.speed++
}

func (w *world) maps() {
	for _, score := range w.scores { // want `ranges over a map`
		w.x = score
	}
	_ = slices.Collect(maps.Keys(w.scores)) // want `uses maps.Keys: a map's order`
	for _, key := range slices.Sorted(maps.Keys(w.scores)) {
		w.x += w.scores[key]
	}
	for range w.scores {
		w.x++
	}
}

func (w *world) outside() {
	_ = time.Now()         // want `uses time.Now: no two machines`
	_ = rand.IntN(6)       // want `uses rand.IntN: it differs on every run`
	_, _ = crand.Read(nil) // want `uses rand.Read`
	_ = os.Getenv("HARD")  // want `uses os.Getenv: it depends on the machine`
	_ = math.MaxInt        // want `uses math.MaxInt`
	_ = rand.New(&w.source).IntN(math.MaxInt32) + int(time.Duration(w.x).Milliseconds())
}

func (w *world) goroutines(done chan int) {
	var group sync.WaitGroup
	go func() { // want `starts a goroutine`
		done <- 1 // want `uses a channel`
	}()
	<-done           // want `uses a channel`
	for range done { // want `uses a channel`
	}
	group.Wait() // want `uses sync.Wait: other goroutines`
}

func (w *world) otherPackages() {
	w.x = engine.Move(w.x)     // want `^uses a float at physics/physics.go:8: .* \(game.rules.Step → game.world.otherPackages → engine.Move → physics.Drag\)$`
	w.x = engine.Blow()        // want `uses time.Now at physics/physics.go:10: .*, and 1 more beyond this call$`
	_ = engine.Fall()          // want `package variable Gravity, which any package may change at physics/physics.go:6`
	w.x = engine.Sum(w.scores) // want `ranges over a map at engine/engine.go`
	w.x = engine.Double(w.x)
}

func (w *world) indirect(r *rules) {
	w.scene.Run()
	r.think()
	later := hesitate
	later()
	sort.Sort(byChance{})
}

func hesitate() { time.Sleep(1) } // want `time.Sleep`

type ghost struct{}

func (ghost) Act()        { _ = rand.Int() } // want `game.world.indirect → engine.Scene.Run → game.ghost.Act`
func (ghost) Alive() bool { return rand.Int() > 0 }

// An extra is not an engine.Actor.
type extra struct{}

func (extra) Act() { _ = rand.Int() }

type byChance struct{ sort.IntSlice }

func (byChance) Less(int, int) bool { return rand.IntN(2) == 0 } // want `game.byChance.Less`

func setUp(w *world) []*rules {
	w.scene.OnEnd = func() { _ = time.Now() } // want `engine.Scene.Run → field OnEnd`
	return []*rules{{think: ponder}, {muse}}
}

func ponder() { _ = rand.Int() } // want `field think → game.ponder`
func muse()   { _ = rand.Int() } // want `field think → game.muse`

func (w *world) excused() {
	_ = time.Now() //determinism:ok only for the log
	_ = time.Now() // want `time.Now`
	//determinism:ok a sum is the same in any order
	for _, score := range w.scores {
		w.x += score + rand.Int32() // want `rand.Int32`
	}
}

//determinism:ok a sound is outside the state
func playSound() {
	go hesitate()
}

// No Step leads here.
func (w *world) draw() float64 { return w.speed * rand.Float64() }

type animation struct{}

func (animation) Step(*world, []uint8, int, uint8) { _ = time.Now() }

//determinism:check
func newWorld() *world { return &world{x: rand.Int32()} } // want `\(game.newWorld\)`
