package rollback

// Input is the unsigned integers, for generic code that packs controls into one.
// The package itself takes more: see [Game].
type Input interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Game is the rules of a game with state S and input I.
//
// An input is one player's controls for one frame: a bool, a sized integer such as
// int16, or an array or struct of those, up to [MaxInputBytes]. Every constructor
// refuses any other type, such as one with a float or an int in it. The zero input
// must mean that nothing is pressed: it fills the frames of the input delay.
type Game[S any, I comparable] interface {
	// Step turns state into the given frame, from one input for each slot.
	// The result must depend on state and inputs alone; frame and pass are
	// for effects outside the state, such as sounds. It must not change or
	// keep inputs.
	Step(state *S, inputs []I, frame int, pass Pass)
	// Copy makes dst a copy of src that shares no memory which Step changes. It
	// both saves and loads. dst is the zero S, or an older state whose slices
	// it may use again.
	Copy(dst, src *S)
	// Checksum hashes everything in state that affects the future, to the same
	// value on every machine. It is called for each confirmed frame.
	Checksum(state *S) uint64
}

// Pass tells [Game.Step] why a frame is being stepped. Only PassFirst and
// PassRollback should make sounds or particles; a later release may add other
// silent passes.
type Pass uint8

const (
	// PassFirst is the first time that the frame is stepped.
	PassFirst Pass = iota
	// PassRollback steps a frame again after a rollback. It replaces what earlier
	// passes produced for that frame, and every later frame follows.
	PassRollback
	// PassRunAhead steps a throwaway frame, for [SessionConfig.RunAhead].
	PassRunAhead
	// PassConfirm brings the one saved state up to a confirmed frame, for
	// [SessionConfig.SparseSaving].
	PassConfirm
)

// Confirmed is a frame that no rollback can change. Inputs and State are valid
// only during the call that delivers them, and must not be changed.
type Confirmed[S any, I comparable] struct {
	Frame    int
	Inputs   []I    // by slot, those that led to Frame
	State    *S     // after them
	Checksum uint64 // of State, from [Game.Checksum]
	Chain    uint64 // of every frame so far; see [ChainChecksum]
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
	// Seating says who has dropped in to which seats, in an encoding of the
	// package's own, and is nil if nobody has. It is on the same terms as DroppedAt.
	Seating []byte
}

func (c Checkpoint) droppedAt(slot int) int {
	if slot < len(c.DroppedAt) {
		return c.DroppedAt[slot]
	}
	return 0
}

// ChainChecksum folds a frame's checksum into the chained checksum of the frames
// before it, which is 0 at frame 0. Two chains that have parted stay apart even if
// the states meet again, so comparing one frame's chain checks all earlier frames.
// Use it to make a [Checkpoint] from a recording. Its results will never change.
func ChainChecksum(chain, checksum uint64) uint64 {
	// Each operation is a bijection, in either argument.
	x := (chain+1)*0x9e3779b97f4a7c15 ^ checksum
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}
