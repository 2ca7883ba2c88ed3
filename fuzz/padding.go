package fuzz

import (
	"bytes"
	"errors"
	"time"

	"github.com/backstep-game/backstep/rollback"
)

// padded makes any game's state a large one for a referee to send. The padding is
// zeros in the first state, so a client starts with none of it, and after that an
// eighth of it changes with the state.
type padded[S any, I comparable] struct {
	rollback.RefereedGame[S, I]
	size  int
	first uint64 // the first state's checksum
}

// refereedGame starts the game on a referee or a client.
func (t *trial[G, S, I]) refereedGame(on Machine) rollback.RefereedGame[S, I] {
	game := t.match.NewGame(on).(rollback.RefereedGame[S, I])
	if t.Padding == 0 {
		return game
	}
	return padded[S, I]{game, t.Padding, game.Checksum(t.start)}
}

// transferTime is how long the padding may take to send: a kilobyte a frame.
func (t *trial[G, S, I]) transferTime() time.Duration {
	return time.Duration(t.Padding/1024) * rollback.DefaultFrameTime
}

func (g padded[S, I]) padding(state *S) []byte {
	sum := g.Checksum(state)
	if sum == g.first {
		return make([]byte, g.size)
	}
	// The patterns' lengths do not divide a chunk's, so a chunk out of place shows.
	steady := bytes.Repeat([]byte("a large state"), g.size/13+1)[:g.size-g.size/8]
	return append(steady, bytes.Repeat([]byte{byte(sum), byte(sum >> 8), byte(sum >> 16)}, g.size/24+1)[:g.size/8]...)
}

func (g padded[S, I]) Encode(dst []byte, state *S) []byte {
	return append(g.RefereedGame.Encode(dst, state), g.padding(state)...)
}

func (g padded[S, I]) Decode(state *S, data []byte) error {
	end := max(len(data)-g.size, 0)
	if err := g.RefereedGame.Decode(state, data[:end]); err != nil {
		return err
	}
	if !bytes.Equal(data[end:], g.padding(state)) {
		return errors.New("the padding is damaged")
	}
	return nil
}
