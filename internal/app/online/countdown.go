package online

import (
	"cmp"
	"math"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// stallSilence is how long a match goes without a peer before its screen says so.
const stallSilence = 750 * time.Millisecond

func wholeSeconds(left time.Duration) int { return int(math.Ceil(left.Seconds())) }

// awaited says whom a countdown is for.
func (r *room) awaited(c party.Countdown) string {
	who := "the others"
	switch m := r.party.Match(); {
	case r.party.ComingBack():
		return "Finding the others"
	case c.Seat == protocol.NoSeat && r.party.Refereed():
		who = "the referee"
	case c.Seat == protocol.NoSeat && r.party.Group():
		who = "the host"
	case c.Seat == protocol.NoSeat:
	case r.party.Phase() == party.Playing && c.Seat < len(m.Names()):
		who = cmp.Or(m.Names()[c.Seat], fight.PlayerLabel(c.Seat))
	default:
		who = cmp.Or(r.party.Seat(c.Seat).Name, fight.PlayerLabel(c.Seat))
	}
	return "Waiting for " + who + " to reconnect"
}

// showsCountdown reports whether the screen on top has room for a large one: a
// fight that has stalled, or the way back into a room. Any other gets a badge.
func (r *room) showsCountdown() bool {
	if r.fight != nil {
		return r.shell.Active(r.fight) && r.fight.Match.Stats().Silent >= stallSilence
	}
	return r.shell.Active(r) && r.party.ComingBack()
}

// drawCountdown draws the seconds left, with a bar beneath them.
func drawCountdown(b *ui.Batch, c party.Countdown, y float64) {
	b.Number(wholeSeconds(c.Remaining), ui.Width/2, y, ui.Style{Face: ui.Display, Size: 76, Align: ui.Centre, Lower: paint.Gold})
	b.Bar(ui.Rect{X: 320, Y: y + 56, W: 320, H: 8}, c.Remaining.Seconds()/max(c.Remaining+c.Silent, 1).Seconds(), paint.Coral)
}
