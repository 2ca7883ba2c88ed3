package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

const (
	// holdFrames is how long a missing input is replaced by the last one to have
	// come. After that it is neutral.
	holdFrames = 12
	// uploadQuota is the most packets read from one client between two ticks.
	uploadQuota = 32
)

// RefereeConfig sets up a [Referee]. Only Players must be set. Players and Epoch
// must be its clients' too.
type RefereeConfig[S any, I comparable] struct {
	// Players is the number of slots, 1 to [MaxPlayers], bots and empty seats included.
	Players int
	// Peers lists the slots of each client, as [SessionConfig.Peers] does. A slot
	// in no list is a bot's, or else an empty seat until [Referee.Admit] fills it.
	// The default is a client for each slot that has no bot.
	Peers [][]int
	// Epoch tells this match's packets from those of other matches.
	Epoch uint16
	// DroppedInput is what Step is given for an empty seat, or a player who has
	// been dropped.
	DroppedInput I
	// CleanInput, if set, is applied to every input that a client sends. Use it
	// to take out whatever no controller can press, such as DroppedInput.
	CleanInput func(I) I
	// Bots are, by slot, the players that have no client. Each returns its input
	// for the frame after the given state, which it must not change. A slot that
	// is nil or past the end is a client's.
	Bots []func(state *S) I
	// Timeout is how long a client may be silent before [PeerStats.TimedOut]. The
	// default is [DefaultTimeout].
	Timeout time.Duration
	// OnConfirm, if set, is given every frame, from within Tick. Of the referee's
	// methods that change it, it may call only EndAt.
	OnConfirm func(Confirmed[S, I])
}

// Referee is the authority of a match, whose players each run a [Client]. Each Tick
// confirms one frame, on whatever inputs have come by then, so it never waits or
// rolls back, and no client can hold up another. A late input is replaced by that
// player's last, and after some frames by zero.
//
// Pass it each packet with Receive, call Tick once a frame by a steady clock, and
// send what Tick returns.
type Referee[S any, I comparable] struct {
	game    RefereedGame[S, I]
	line    timeline[S, I]
	epoch   uint16
	clean   func(I) I
	bots    [maxPlayers]func(*S) I
	timeout time.Duration
	first   []byte // frame 0, encoded: the base that every client starts with

	seating seating
	epochs  spentEpochs
	seats   []seat[I]
	started bool
	now     time.Duration
	flushes int

	in  upload[I]
	out outbox
}

// seat is what a referee knows of one client, if the slot is its lowest. Of its other
// slots, only left and inputs count.
type seat[I comparable] struct {
	linkEnd
	epoch   uint16
	heard   bool
	uploads int  // since the last tick
	left    int  // the first frame played without it, or 0
	owed    bool // though dropped, it is still sending and should be told
	atEnd   bool
	// joining means that it was admitted, and its seats stay empty until it has caught up.
	joining bool

	have   int // the last settled frame that it holds
	head   int // its last input, on time or not
	inputs [history]I

	snapshots snapshots
}

// NewReferee starts a match from a copy of state, which is frame 0. It fails only
// on a nil argument, a configuration out of range, a type that cannot be an input
// or a state whose encoding is too long.
func NewReferee[S any, I comparable](game RefereedGame[S, I], state *S, config RefereeConfig[S, I]) (*Referee[S, I], error) {
	if err := present(game, state); err != nil {
		return nil, err
	}
	r := &Referee[S, I]{
		game: game, epoch: config.Epoch, clean: config.CleanInput, timeout: cmp.Or(config.Timeout, DefaultTimeout),
		first: game.Encode(nil, state),
	}
	if err := cmp.Or(inRange("players", config.Players, 1, maxPlayers), inRange("the state's size", len(r.first), 0, maxState)); err != nil {
		return nil, err
	}
	if config.Timeout < 0 {
		return nil, errors.New("rollback: the time-out must not be negative")
	}
	if len(config.Bots) > config.Players {
		return nil, fmt.Errorf("rollback: Bots has %d slots, and the match %d", len(config.Bots), config.Players)
	}
	copy(r.bots[:], config.Bots)
	seats, empty, err := seatingOf(config.Players, config.Peers)
	if err := cmp.Or(err, r.line.init(game, state, config.Players, Checkpoint{}, 2)); err != nil {
		return nil, err
	}
	r.line.onConfirm, r.line.log.left = config.OnConfirm, config.DroppedInput
	r.seating, r.seats = seats, make([]seat[I], config.Players)
	for slot := range r.seats {
		s := &r.seats[slot]
		s.epoch, s.snapshots.base = config.Epoch, r.first
		if empty.has(slot) {
			s.left = 1
		} else if r.bots[slot] != nil && len(config.Peers) > 0 {
			return nil, fmt.Errorf("rollback: slot %d is in both Peers and Bots", slot)
		}
	}
	r.epochs.beginWith(config.Epoch)
	room, _ := r.rulingRoom()
	r.out = newOutbox(config.Players*((1+backlogRulings)*packetsToReach(room)+maxTickChunks), config.Players*changeCopies)
	return r, nil
}

// Receive takes a packet from the client that plays slot from, and does not keep data.
// The transport must vouch for the sender. The error, [ErrForeignPacket] or
// [ErrInvalidPacket], is for logs: the packet is ignored and the match goes on.
func (r *Referee[S, I]) Receive(now time.Duration, from int, data []byte) error {
	if err := r.Err(); err != nil {
		return err
	}
	if !r.isClient(from) {
		return ErrInvalidPacket
	}
	r.setTime(now)
	theirs := r.seating.peers[from]
	s, p, frame := &r.seats[theirs.first()], &r.in, r.line.frame
	if s.uploads == uploadQuota {
		return ErrInvalidPacket
	}
	s.uploads++
	if err := p.decode(data, &r.line.log.layout, theirs, s.epoch); err != nil {
		return err
	}
	if s.left != 0 {
		s.owed = true
		return nil
	}
	first := p.head - p.count + 1
	gap := p.count > 0 && first > max(s.head, frame)+1
	if p.have > frame || p.head > frame+maxLead || gap && p.flags&isSequel == 0 {
		return ErrInvalidPacket
	}
	if gap {
		return nil // the upload before it was lost or overtaken
	}
	s.hear(r.now, p.flags, p.timing)
	s.heard, s.have = true, max(s.have, p.have)
	s.atEnd = s.atEnd || p.flags&atEnd != 0 && p.have == r.line.end
	s.snapshots.hear(p.flags&withAsk != 0, p.ask)
	// An input that has come stands, whatever a later packet says of it.
	for f := max(first, s.head+1); f <= p.head; f++ {
		s.head = f
		for rest := theirs; rest != 0; rest = rest.rest() {
			input := p.inputs[rest.first()][f-first]
			if r.clean != nil {
				input = r.clean(input)
			}
			r.seats[rest.first()].inputs[ring(f)] = input
		}
	}
	if s.joining && !s.snapshots.asking && s.head > frame && frame-s.have <= caughtUp {
		s.joining = false
	}
	return nil
}

// isAddress reports whether a slot is the lowest of a client.
func (r *Referee[S, I]) isAddress(slot int) bool {
	return r.isClient(slot) && r.seating.address(slot) == slot
}

func (r *Referee[S, I]) isClient(slot int) bool {
	return slot >= 0 && slot < len(r.seats) && r.bots[slot] == nil
}

func (r *Referee[S, I]) setTime(now time.Duration) {
	if !r.started {
		r.started, r.now = true, now
		for slot := range r.seats {
			r.seats[slot].start(now)
		}
	}
	r.now = max(r.now, now)
}

// Tick steps and confirms the next frame, unless the match is past its last. It
// returns the packets to send, which are valid until the next Tick or Poll.
func (r *Referee[S, I]) Tick(now time.Duration) (send []Packet) {
	if !r.line.enter() {
		return nil
	}
	defer r.line.leave()
	r.setTime(now)
	if frame := r.line.frame + 1; frame <= r.line.end {
		for slot := range r.seats {
			r.line.log.push(slot, r.rule(slot, frame))
		}
		r.line.step(PassFirst)
		r.line.settle(frame)
	}
	return r.flush()
}

// rule returns a seat's input for the frame whose deadline has come.
func (r *Referee[S, I]) rule(slot, frame int) I {
	var neutral I
	s, client := &r.seats[slot], &r.seats[r.seating.address(slot)]
	switch {
	case r.bots[slot] != nil:
		return r.bots[slot](r.line.present())
	case s.left != 0 || client.joining:
		return r.line.log.left
	case frame-client.head > holdFrames:
		return neutral
	}
	return s.inputs[ring(min(frame, client.head))]
}

// Poll does all that Tick does except step a frame. Call it in place of Tick
// until the referee is Ready.
func (r *Referee[S, I]) Poll(now time.Duration) (send []Packet) {
	if !r.line.enter() {
		return nil
	}
	defer r.line.leave()
	r.setTime(now)
	return r.flush()
}

// Ready reports whether every client is running and has timed its link, so that
// all will have their first inputs in on time. It stays true once a frame has been
// stepped, so a player who returns does not stop the match. A client that never
// starts keeps it false: after a while, Tick anyway or drop that player.
func (r *Referee[S, I]) Ready() bool {
	if r.line.frame > 0 {
		return true
	}
	for slot := range r.seats {
		if s := &r.seats[slot]; r.isAddress(slot) && s.left == 0 && !s.clock.timed {
			return false
		}
	}
	return true
}

// Drop removes the player in a slot, and whoever shares their machine: from the next
// frame on, their input is [RefereeConfig.DroppedInput]. It ignores a slot that has
// no client.
func (r *Referee[S, I]) Drop(slot int) {
	if !r.isClient(slot) || r.seats[slot].left != 0 {
		return
	}
	for rest := r.seating.peers[slot]; rest != 0; rest = rest.rest() {
		r.seats[rest.first()].left = r.line.frame + 1
	}
}

// Readmit lets a new [Client], made with an epoch not used in this match before,
// take over the seats of one whose game crashed. It starts from frame 0 like any other,
// and catches up by itself. Readmit fails if the slot has no client, was dropped, or has
// had that epoch before.
func (r *Referee[S, I]) Readmit(slot int, epoch uint16) error {
	if !r.isClient(slot) || r.seats[slot].left != 0 {
		return fmt.Errorf("rollback: readmitting slot %d: it is not a player who is still in the match", slot)
	}
	if err := r.epochs.spend(r.seating.address(slot), epoch); err != nil {
		return fmt.Errorf("rollback: readmitting slot %d: %w", slot, err)
	}
	r.seat(r.seating.peers[slot], epoch, r.seats[r.seating.address(slot)].joining)
	return nil
}

// Admit lets a new [Client], made with an epoch not used in this match before, drop
// in to seats that are empty or whose players have been dropped, given in rising
// order. It starts from frame 0 like any other, and catches up by itself. Until it
// has, it is [PeerStats.Joining] and Step is given [RefereeConfig.DroppedInput].
// Admit fails if a seat is a player's or a bot's, or the last frame has been played.
func (r *Referee[S, I]) Admit(slots []int, epoch uint16) error {
	seats, err := slotsOf(len(r.seats), slots)
	if err != nil {
		return fmt.Errorf("rollback: admitting a client: %w", err)
	}
	if status := r.Status(); status != StatusPlaying {
		return fmt.Errorf("rollback: admitting a client: the match is %v", status)
	}
	for _, slot := range slots {
		if !r.isClient(slot) || r.seats[slot].left == 0 {
			return fmt.Errorf("rollback: admitting a client: slot %d is taken", slot)
		}
	}
	_ = r.epochs.spend(seats.first(), epoch) // so that Readmit refuses it
	r.seating.group(seats)
	r.seat(seats, epoch, true)
	return nil
}

// seat makes some seats a new client's.
func (r *Referee[S, I]) seat(seats slots, epoch uint16, joining bool) {
	for ; seats != 0; seats = seats.rest() {
		s := &r.seats[seats.first()]
		// The snapshots' rate carries over, or returning would be a way around it.
		*s = seat[I]{epoch: epoch, joining: joining, snapshots: snapshots{base: r.first, nextAt: s.snapshots.nextAt}}
		s.start(r.now)
	}
}

// EndAt makes frame the last of the match, unless an earlier one already is.
// The clients learn of it from the referee.
func (r *Referee[S, I]) EndAt(frame int) { r.line.endAt(frame) }

// Status returns [StatusPlaying]; then [StatusEnding], while it must keep ticking for
// the clients' sake; and [StatusDone] once each that is not dropped has the last
// frame right. After a misuse it is [StatusMisused].
func (r *Referee[S, I]) Status() Status {
	if r.Err() != nil {
		return StatusMisused
	}
	if r.line.frame < r.line.end {
		return StatusPlaying
	}
	for slot := range r.seats {
		if s := &r.seats[slot]; r.isAddress(slot) && s.left == 0 && !s.atEnd {
			return StatusEnding
		}
	}
	return StatusDone
}

// Checkpoint returns the last frame stepped and its state, from which a
// [Spectator] can start. The state must not be changed, and is valid until the
// next Tick.
func (r *Referee[S, I]) Checkpoint() (Checkpoint, *S) {
	return Checkpoint{Frame: r.line.frame, Chain: r.line.chain}, r.line.present()
}

// AppendFeed is [Session.AppendFeed] for the spectators of a refereed match.
func (r *Referee[S, I]) AppendFeed(dst []byte, after int) (data []byte, last int, err error) {
	return r.line.feed(dst, after, r.epoch)
}

// PeerStats describes the client in a slot, or is zero for a slot that has none.
// The referee never gives up on a client by itself: see [PeerStats.TimedOut].
func (r *Referee[S, I]) PeerStats(slot int) PeerStats {
	if !r.isClient(slot) {
		return PeerStats{}
	}
	s, left := &r.seats[r.seating.address(slot)], r.seats[slot].left
	p := PeerStats{RTT: s.clock.rtt, Jitter: s.clock.jitter, FramesAhead: float64(s.head - r.line.frame), Dropped: left != 0, DroppedAt: left}
	if !p.Dropped {
		p.countDown(r.now-s.heardAt, r.timeout)
		p.Joining = s.joining
	}
	return p
}
