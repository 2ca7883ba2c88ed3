// Package rollback lets two to four peers play one deterministic game as if
// there were no network between them. Each peer steps at once on a guess of
// the others' inputs, and when a guess proves wrong it returns to a saved
// state and steps again. Among peers each runs a [Session]. Where a server is
// to be the authority, it runs a [Referee] and each player a [Client].
//
// The package owns input delay, prediction, snapshots, the packet format, time
// sync, desync detection and agreement on who has left. It does no I/O, starts
// no goroutine, reads no clock and allocates nothing after a constructor
// returns, a referee's snapshots aside: the caller passes in the time and the
// packets that arrived, and is handed the packets to send. Its arithmetic is
// all in integers, so a run in virtual time is the same on every processor. No
// type here is safe for concurrent use.
//
// Frame n is the state after n steps, and the inputs of frame n are those that
// turned frame n-1 into it. Slots count from 0.
package rollback

// Input is one player's controls for one frame, packed into an integer. Zero
// must mean that nothing is pressed: it fills the frames of the input delay.
type Input interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Game is what a session needs from a game with state S and input I.
type Game[S any, I Input] interface {
	// Step turns state into the given frame, from one input for each slot.
	// The result must depend on state and inputs alone; frame and pass are
	// for effects outside the state, such as sounds. It must not change or
	// keep inputs.
	Step(state *S, inputs []I, frame int, pass Pass)
	// Copy makes dst an independent copy of src. dst is the zero S or an
	// older state.
	Copy(dst, src *S)
	// Checksum hashes everything in state that affects the future.
	Checksum(state *S) uint64
}

// Pass says why a frame is being stepped.
type Pass uint8

const (
	// First is the first time that the frame is stepped.
	PassFirst Pass = iota
	// Resim steps a frame again after a rollback. It replaces what earlier
	// passes produced for that frame, and every later frame follows.
	PassRollback
	// Ahead steps a throwaway frame for [Config.RunAhead].
	PassRunAhead
	// Settle repeats a frame on the confirmed state, for [Config.Sparse].
	PassConfirm
)

// Confirmed is a frame that no rollback can change. Inputs and State belong to
// the session: read them during the call that delivers them, and copy what
// you keep.
type Confirmed[S any, I Input] struct {
	Frame    int
	Inputs   []I
	State    *S
	Checksum uint64 // of State
	Chain    uint64 // of every frame so far; see [Chain]
}

// Checkpoint is what a [Spectator] or a [Session] needs, beside the state, to
// start from a confirmed frame. The zero Checkpoint is the start of a match. It
// is plain data that stays valid, so send it in any encoding.
type Checkpoint struct {
	// Frame is the state's frame, and Chain is that frame's [Confirmed.Chain].
	Frame int
	Chain uint64
	// DroppedAt gives, by slot, the first frame played without each player, or 0.
	// Slots past its end count as 0. Only a Session sets it or needs it, and the
	// slice that one returns must not be changed.
	DroppedAt []int
}

func (c Checkpoint) droppedAt(slot int) int {
	if slot < len(c.DroppedAt) {
		return c.DroppedAt[slot]
	}
	return 0
}

// Chain folds a frame's checksum into the chained checksum of the frames
// before it, which is 0 at frame 0. Two chains that have parted stay apart
// even if the states meet again, so comparing one frame's chain checks all
// earlier frames.
func ChainChecksum(chain, checksum uint64) uint64 {
	// Each operation is a bijection, in either argument.
	x := (chain+1)*0x9e3779b97f4a7c15 ^ checksum
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}
