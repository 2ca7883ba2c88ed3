package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

const (
	// DefaultFrameTime is the FrameTime of a configuration that leaves it zero.
	DefaultFrameTime = time.Second / 60
	// DefaultTimeout is the Timeout of a configuration that leaves it zero.
	DefaultTimeout = 15 * time.Second

	defaultWindow = 8
)

// SessionConfig sets up a [Session]. Only Players and Local must be set. Players,
// Epoch, DroppedInput and FrameTime must be the same on every peer; the rest is
// each peer's own choice.
type SessionConfig[S any, I Input] struct {
	// Players is the number of slots, 2 to [MaxPlayers].
	Players int
	// Local is the slot that this peer plays.
	Local int
	// Epoch tells this match's packets from those of other matches on the
	// same link. Change it for each rematch.
	Epoch uint16
	// Delay is how many frames pass before a local input takes effect, 0 to
	// [MaxDelay]. Each makes rollbacks a frame shorter. See [PickDelay].
	Delay int
	// Window is how many frames the session may predict before it stalls, up
	// to [MaxWindow]. The default is 8.
	Window int
	// DroppedInput is what Step is given for a player who has been dropped. To
	// let the game tell, make it a value that no controller gives.
	DroppedInput I
	// FrameTime is the length of a frame. The default is [DefaultFrameTime].
	FrameTime time.Duration
	// Timeout is how long a peer may be silent before [PeerStats.TimedOut]. The
	// default is [DefaultTimeout].
	Timeout time.Duration

	// OnConfirm, if set, is given every confirmed frame once, in order, from
	// within Tick or Poll. Of the session's methods that change it, it may
	// call only EndAt and SetDelay.
	OnConfirm func(Confirmed[S, I])

	// Start says which frame the state given to [NewSession] is. The default is
	// the start of a match.
	Start Checkpoint
	// Resume takes back a seat in a match under way, from another peer's
	// [Session.Checkpoint]. See [Session.Readmit]. A checkpoint does not hold
	// the frame given to [Session.EndAt], so give it again.
	Resume bool

	// Predict, if set, guesses a slot's input for the frame that comes ahead
	// frames after its last known one. The default repeats last. It is asked
	// about one frame several times.
	Predict func(slot int, last I, ahead int) I
	// SparseSaving keeps two states in place of one for each frame of the window,
	// and copies only to roll back. In return each frame is stepped twice. It
	// suits a game whose Copy costs more than its Step.
	SparseSaving bool
	// RunAhead shows the game this many frames in the future, up to
	// [MaxDelay], which hides as much input delay. It costs two copies and that
	// many steps each tick.
	RunAhead int
}

func (c SessionConfig[S, I]) withDefaults() SessionConfig[S, I] {
	c.Window = cmp.Or(c.Window, defaultWindow)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.FrameTime = cmp.Or(c.FrameTime, DefaultFrameTime)
	return c
}

func (c SessionConfig[S, I]) validate() error {
	if err := cmp.Or(
		inRange("players", c.Players, 2, maxPlayers),
		inRange("local slot", c.Local, 0, c.Players-1),
		inRange("delay", c.Delay, 0, maxDelay),
		inRange("window", c.Window, 1, maxWindow),
		inRange("run-ahead", c.RunAhead, 0, maxDelay),
		c.Start.validate(c.Players),
	); err != nil {
		return err
	}
	if c.FrameTime < 0 || c.Timeout < 0 {
		return errors.New("rollback: the frame time and the time-out must not be negative")
	}
	if c.Start.droppedAt(c.Local) != 0 {
		return fmt.Errorf("rollback: slot %d left the match at frame %d", c.Local, c.Start.droppedAt(c.Local))
	}
	return nil
}

func (c Checkpoint) validate(players int) error {
	if len(c.DroppedAt) > players {
		return fmt.Errorf("rollback: the checkpoint has %d slots, and the match %d", len(c.DroppedAt), players)
	}
	for _, left := range c.DroppedAt {
		if left < 0 || left > max(c.Frame, 0) {
			return fmt.Errorf("rollback: the checkpoint of frame %d has a player leaving at frame %d", c.Frame, left)
		}
	}
	return inRange("start frame", c.Frame, 0, maxFrame/2)
}

func present[S any, I Input](game Game[S, I], state *S) error {
	if game == nil || state == nil {
		return errors.New("rollback: the game and the first state must not be nil")
	}
	return nil
}

func inRange(name string, v, lo, hi int) error {
	if v < lo || v > hi {
		return fmt.Errorf("rollback: %s is %d, want %d to %d", name, v, lo, hi)
	}
	return nil
}

// PickDelay returns an input delay of 0 to 3 frames at 60 Hz for a link with
// the given round trip and jitter. It leaves up to a frame of the one-way trip
// to rollback, which nobody sees, and covers the rest with delay up to the
// point where delay feels worse than rollback does. A later release may tune it.
//
// A session measures both figures, in [PeerStats]. So start with any delay, and
// pass the result to [Session.SetDelay] once RTT is not zero.
func PickDelay(rtt, jitter time.Duration) int {
	oneWay := (rtt + jitter) / 2
	return int(min(max((oneWay+DefaultFrameTime/4)/DefaultFrameTime, 0), 3))
}
