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
// Peers, Epoch, DroppedInput and FrameTime must be the same on every peer; the rest
// is each peer's own choice.
type SessionConfig[S any, I comparable] struct {
	// Players is the number of slots, 1 to [MaxPlayers], empty seats included.
	Players int
	// Local is the slot that this peer plays, or any of them if it plays several.
	Local int
	// Peers lists the slots of each peer, in rising order, as in {{0, 1}, {2}} for two
	// players on a couch and one elsewhere: see [Session.TickAll]. A slot in no list
	// is an empty seat, which counts as dropped until [Session.Admit] fills it. The
	// default is a peer for each slot.
	Peers [][]int
	// Epoch tells this match's packets from those of other matches on the
	// same link. Change it for each rematch.
	Epoch uint16
	// Delay is how many frames pass before a local input takes effect, 0 to
	// [MaxDelay]. Each makes rollbacks a frame shorter. See [PickDelay].
	Delay int
	// Delays, if set, replaces Delay with one for each local player, in the order
	// of their slots.
	Delays []int
	// Window is how many frames the session may predict before it stalls, up
	// to [MaxWindow]. The default is 8.
	Window int
	// Ease suits a wide Window. It lets [Session.Pace] fall through the second half of
	// the window, to 0.4 at its edge, and go up to 14% either way to close a gap of
	// several frames between the peers. Corrections are then smaller, and stalls rarer.
	Ease bool
	// DroppedInput is what Step is given for an empty seat, or a player who has been
	// dropped. To let the game tell, make it a value that no controller gives.
	DroppedInput I
	// FrameTime is the length of a frame. The default is [DefaultFrameTime].
	FrameTime time.Duration
	// Timeout is how long a peer may be silent before [PeerStats.TimedOut]. The
	// default is [DefaultTimeout].
	Timeout time.Duration

	// OnConfirm, if set, is given every confirmed frame once, in order, from
	// within Tick or Poll. Of the session's methods that change it, it may
	// call only EndAt, SetDelay and SetDelays.
	OnConfirm func(Confirmed[S, I])
	// OnTick, if set, is told what each Tick did. It must not change the session.
	OnTick func(Trace)

	// Start says which frame the state given to [NewSession] is. The default is
	// the start of a match.
	Start Checkpoint
	// Resume takes back a seat in a match under way, from another peer's
	// [Session.Checkpoint]. See [Session.Readmit]. A checkpoint does not hold
	// the frame given to [Session.EndAt], so give it again. Peers may leave out
	// those who have left, and list those who have dropped in.
	Resume bool
	// Join drops in to a match under way, with the slots and the Epoch that another
	// peer gave to [Session.Admit]. Peers needs to list only those slots. Start is
	// from any peer's or spectator's Checkpoint, and must be less than about 6
	// seconds old. Give any frame of [Session.EndAt] again.
	//
	// The session is [StatusJoining] while it catches up. It ends as
	// [StatusDropped] if it is not given the seats, and may then be admitted anew.
	Join bool

	// Predict, if set, guesses a slot's input for the frame that comes ahead
	// frames after its last known one. The default repeats last. It is asked
	// about one frame several times.
	Predict func(slot int, last I, ahead int) I
	// Amend, if set, is tried in place of stepping a frame again, for a game in which many
	// wrong guesses change little, such as a direction held in hitstun. It must turn state,
	// which came of the wrong guess, into exactly what Step would make of before and
	// inputs, with the same sounds, and return true. Or it returns false, and that frame
	// and those after it are stepped. SparseSaving does not use it.
	Amend func(state, before *S, inputs []I) bool
	// SparseSaving keeps two states in place of one for each frame of the window,
	// and copies only to roll back. In return each frame is stepped twice. It
	// suits a game whose Copy costs more than its Step.
	SparseSaving bool
	// RunAhead shows the game this many frames in the future, up to
	// [MaxDelay], which hides as much input delay. It costs two copies and that
	// many steps each tick.
	RunAhead int
	// Lockstep steps a frame only once all its inputs are here. The session never
	// guesses or rolls back, keeps one state and calls Copy only to make it. It
	// stalls unless the other peers' delays cover the trip here. It ignores Window
	// and Predict, and cannot go with SparseSaving or RunAhead.
	Lockstep bool
}

func (c SessionConfig[S, I]) withDefaults() SessionConfig[S, I] {
	c.Window = cmp.Or(c.Window, defaultWindow)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.FrameTime = cmp.Or(c.FrameTime, DefaultFrameTime)
	return c
}

func (c SessionConfig[S, I]) validate() error {
	if err := cmp.Or(
		inRange("players", c.Players, 1, maxPlayers),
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
	if c.Lockstep && (c.SparseSaving || c.RunAhead > 0) {
		return errors.New("rollback: Lockstep cannot go with SparseSaving or RunAhead")
	}
	if c.Join && c.Resume {
		return errors.New("rollback: Join is for a new player and Resume for one who returns, so set only one")
	}
	return nil
}

// seats returns who plays where at the start, and which seats are empty beside
// those that Start has as dropped.
func (c SessionConfig[S, I]) seats() (seating, slots, error) {
	seats, empty, err := seatingOf(c.Players, c.Peers)
	if err != nil || len(c.Start.Seating) == 0 {
		return seats, empty, err
	}
	r := reader{rest: c.Start.Seating}
	current := readSeating(&r, c.Players, c.Start.Frame)
	if r.bad || len(r.rest) > 0 {
		return seats, 0, fmt.Errorf("rollback: the checkpoint's Seating is not that of a match of %d players at frame %d", c.Players, c.Start.Frame)
	}
	if current.peers[c.Local] != seats.peers[c.Local] {
		return seats, 0, fmt.Errorf("rollback: Peers and the checkpoint differ on who plays beside slot %d", c.Local)
	}
	return current, 0, nil
}

// states returns how many states the timeline needs.
func (c SessionConfig[S, I]) states() int {
	switch {
	case c.Lockstep:
		return 1
	case c.SparseSaving:
		return 2
	}
	return c.Window + 2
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

func present[S any, I comparable](game Game[S, I], state *S) error {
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
