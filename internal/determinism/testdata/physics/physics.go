// Package physics is two imports away from the game.
package physics

import "time"

var Gravity = 10

func Drag(speed int32) int32 { return int32(float32(speed) * 0.9) }

func Wind() int32 { return int32(time.Now().Unix() + time.Now().UnixNano()) }

func Twice(n int32) int32 { return 2 * n }
