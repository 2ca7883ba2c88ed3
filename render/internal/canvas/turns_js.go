package canvas

import "time"

const shortestTurn, longestTurn = 5 * time.Millisecond, 40 * time.Millisecond

// These need no lock, since a browser has one thread.
var (
	hurrying bool
	turnEnds time.Time
)

// Hurry gives painting the longest turns, or takes that back.
func Hurry(hurry bool) { hurrying = hurry }

// giveWay is called for each row that is painted. A browser draws frames and
// delivers packets only while every goroutine sleeps, so a stage painted in one go
// would stop a match. Painting gets as long a turn as the page took for its own.
func giveWay(row int) {
	if row%16 != 0 {
		return
	}
	if now := time.Now(); now.After(turnEnds) {
		time.Sleep(time.Millisecond)
		turn := min(max(time.Since(now), shortestTurn), longestTurn)
		if hurrying {
			turn = longestTurn
		}
		turnEnds = time.Now().Add(turn)
	}
}
