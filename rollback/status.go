package rollback

// Status is the stage that a match has reached on one machine. The order of the
// values means nothing, and a later release may add some: see [Status.Stopped].
type Status uint8

const (
	// StatusPlaying is a match under way, stalled or not.
	StatusPlaying Status = iota
	// StatusResuming waits for the other peers to hand back this seat's inputs.
	// See [SessionConfig.Resume].
	StatusResuming
	// StatusEnding has confirmed the last frame, and must keep ticking until the
	// others have too.
	StatusEnding
	// StatusDone has the same last frame as everyone who is still in the match.
	StatusDone
	// StatusDesynced has stopped on a wrong checksum. See [Session.Desync]. Keep
	// ticking for a moment, so that the others find out.
	StatusDesynced
	// StatusDropped has stopped because the others went on without this player.
	StatusDropped
	// StatusJoining is catching up with a match under way, and has no seat yet.
	// See [SessionConfig.Join].
	StatusJoining
	// StatusMisused has stopped on a mistake of the program's, such as a Tick from
	// within OnConfirm. See [Session.Err].
	StatusMisused
)

// Stopped reports whether the match is over on this machine, for good or ill: it
// is done, desynced, dropped or misused.
func (s Status) Stopped() bool {
	return s == StatusDone || s == StatusDesynced || s == StatusDropped || s == StatusMisused
}

// String returns a word such as "playing".
func (s Status) String() string {
	if s > StatusMisused {
		return "unknown"
	}
	return [...]string{"playing", "resuming", "ending", "done", "desynced", "dropped", "joining", "misused"}[s]
}
