// Package engine calls back into a game that it does not import.
package engine

import "mygame/physics"

type Actor interface {
	Act()
	Alive() bool
}

type Scene struct {
	Actors []Actor
	OnEnd  func()
}

func (s *Scene) Run() {
	for _, actor := range s.Actors {
		actor.Act()
	}
	s.OnEnd()
}

func Move(speed int32) int32 { return physics.Drag(speed) }

func Blow() int32 { return physics.Wind() }

func Fall() int { return physics.Gravity }

func Double(n int32) int32 { return physics.Twice(n) }

func Sum[M ~map[K]int32, K comparable](m M) (sum int32) {
	for _, n := range m {
		sum = sum*2 + n
	}
	return sum
}
