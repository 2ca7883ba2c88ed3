package rollback

import "cmp"

const (
	defaultBuffer = 6
	maxBuffer     = 120
	// catchUpSteps is the most frames that one tick of a late spectator plays.
	catchUpSteps = 4
	// maxQueue leaves room in the log for one more piece of the feed.
	maxQueue = history - maxBlock - 1
)

// SpectatorConfig sets up a [Spectator].
type SpectatorConfig[S any, I comparable] struct {
	// Players and Epoch are those of the [Session] or [Referee] that feeds it.
	Players int
	Epoch   uint16
	// Start says which frame the state given to [NewSpectator] is. The default is
	// the start of a match.
	Start Checkpoint
	// Buffer is how many frames, up to 120, to keep in hand against jitter. The
	// default is 6.
	Buffer int
	// OnConfirm, if set, is given every frame once, in order, from within Tick or
	// Receive, neither of which it may call.
	OnConfirm func(Confirmed[S, I])
}

// Spectator plays a match from the confirmed frames of [Session.AppendFeed] or
// [Referee.AppendFeed]. It never guesses or rolls back, and sends nothing, so the
// feed is best sent over a reliable channel.
type Spectator[S any, I comparable] struct {
	line    timeline[S, I]
	epoch   uint16
	buffer  int
	flowing bool // not waiting for the buffer to fill

	status Status
	desync Desync
	checks [history]check
	in     piece[I]
}

// NewSpectator starts from a copy of state: the match's first, or the one that came
// with a [Checkpoint], to join late. It fails only on a nil argument, a
// configuration out of range or a type that cannot be an input.
func NewSpectator[S any, I comparable](game Game[S, I], state *S, config SpectatorConfig[S, I]) (*Spectator[S, I], error) {
	s := &Spectator[S, I]{epoch: config.Epoch, buffer: cmp.Or(config.Buffer, defaultBuffer)}
	if err := cmp.Or(
		present(game, state),
		inRange("players", config.Players, 1, maxPlayers),
		inRange("buffer", s.buffer, 1, maxBuffer),
		config.Start.validate(config.Players),
	); err != nil {
		return nil, err
	}
	// The feed spells out the inputs of players who have left.
	config.Start.DroppedAt = nil
	if err := s.line.init(game, state, config.Players, config.Start, 2); err != nil {
		return nil, err
	}
	s.line.onConfirm = config.OnConfirm
	s.desync = Desync{Slot: -1, AgreedFrame: config.Start.Frame}
	return s, nil
}

// Receive takes a piece of the feed, and does not keep data. Pieces may repeat or
// overlap, but one that skips frames gives [ErrSpectatorBehind], and a bad one
// [ErrForeignPacket] or [ErrInvalidPacket]. If some seconds of frames are already
// waiting, it plays the oldest to make room.
func (s *Spectator[S, I]) Receive(data []byte) error {
	if !s.line.enter() {
		return s.Err()
	}
	defer s.line.leave()
	p, log := &s.in, &s.line.log
	if err := p.decode(data, log, s.epoch); err != nil {
		return err
	}
	next := s.ReceivedFrame() + 1
	if s.status != StatusPlaying || p.check.frame < next-1 || p.check.frame > s.line.end {
		return nil
	}
	if p.after >= next {
		return ErrSpectatorBehind
	}
	p.extend(log)
	s.checks[ring(p.check.frame)] = p.check
	if p.check.verdict == lastFrame {
		s.line.end = p.check.frame
	}
	s.verify()
	for s.status == StatusPlaying && s.queued() > maxQueue {
		s.step()
	}
	return nil
}

// Tick plays one frame, none while the buffer fills, or several to catch up,
// and returns how many. Call it at the game's frame rate.
func (s *Spectator[S, I]) Tick() (steps int) {
	if !s.line.enter() {
		return 0
	}
	defer s.line.leave()
	queued := s.queued()
	s.flowing = queued > 0 && (s.flowing || queued >= s.buffer || s.line.end != maxFrame)
	if !s.flowing {
		return 0
	}
	for want := min(max(queued-2*s.buffer, 1), catchUpSteps); steps < want && s.status == StatusPlaying; steps++ {
		s.step()
	}
	return steps
}

func (s *Spectator[S, I]) step() {
	s.line.step(PassFirst)
	s.line.settle(s.line.frame)
	s.verify()
}

// verify compares the present frame's chain, if a piece ended on it.
func (s *Spectator[S, I]) verify() {
	frame := s.line.frame
	switch c := s.checks[ring(frame)]; {
	case c.frame != frame:
	case frame > 0 && c.chain != uint32(s.line.chain):
		s.status, s.desync.DiffersAt = StatusDesynced, frame
	case frame == s.line.end:
		s.status = StatusDone
	default:
		s.desync.AgreedFrame = frame
	}
}

// State returns the state of Frame. It must not be changed, and is valid until
// the next Tick or Receive.
func (s *Spectator[S, I]) State() *S { return s.line.present() }

// PreviousState returns the state one frame before State, on the same terms, or at
// the start the same frame.
func (s *Spectator[S, I]) PreviousState() *S { return s.line.saved(s.line.frame + 1) }

// Frame returns the last frame played.
func (s *Spectator[S, I]) Frame() int { return s.line.frame }

// Checkpoint returns Frame and its state, from which to drop in to the match with
// [SessionConfig.Join]. The state is on the same terms as that of State.
func (s *Spectator[S, I]) Checkpoint() (Checkpoint, *S) {
	return Checkpoint{Frame: s.line.frame, Chain: s.line.chain}, s.line.present()
}

// ReceivedFrame returns the last frame received, played or not. Over a link that
// loses pieces, send it back as the after of [Session.AppendFeed].
func (s *Spectator[S, I]) ReceivedFrame() int { return s.line.log.have[0] }

// AppendFeed is [Session.AppendFeed] for the frames that have been played, so that
// one spectator can pass the match on to others, with the same Epoch.
func (s *Spectator[S, I]) AppendFeed(dst []byte, after int) (data []byte, last int, err error) {
	return s.line.feed(dst, after, s.epoch)
}

// queued returns how many frames are received and not yet played.
func (s *Spectator[S, I]) queued() int { return s.ReceivedFrame() - s.line.frame }

// Status returns [StatusPlaying], [StatusDone], [StatusDesynced] or [StatusMisused].
func (s *Spectator[S, I]) Status() Status { return s.line.unlessMisused(s.status) }

// Desync returns where its checksums parted from the feed's, and whether they have.
func (s *Spectator[S, I]) Desync() (Desync, bool) { return s.desync, s.status == StatusDesynced }
