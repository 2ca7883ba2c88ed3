package protocol

import (
	"errors"
	"fmt"
)

const (
	// MaxRecording is the most bytes of a recording that are sent or taken.
	MaxRecording = 4 << 20
	pieceBytes   = 32 << 10
)

// Piece is part of a recording, a spectator's state or packed mods.
type Piece struct {
	Match int    `json:"match"`
	Data  []byte `json:"data"`
	Last  bool   `json:"last,omitzero"`
}

func (*Piece) check() error { return nil }

// Pieces cuts a recording up to be sent.
func Pieces(match int, recording []byte) (pieces []Piece) {
	for last := false; !last; {
		n := min(len(recording), pieceBytes)
		last = n == len(recording)
		pieces, recording = append(pieces, Piece{Match: match, Data: recording[:n], Last: last}), recording[n:]
	}
	return pieces
}

// Transfer is a recording that is arriving.
type Transfer struct {
	Data  []byte
	Whole bool
}

// Add takes the next piece.
func (t *Transfer) Add(next *Piece) error {
	if t.Whole {
		return errors.New("more of a recording that had ended")
	}
	if len(t.Data)+len(next.Data) > MaxRecording {
		return fmt.Errorf("a recording of more than %d bytes", MaxRecording)
	}
	t.Data, t.Whole = append(t.Data, next.Data...), next.Last
	return nil
}
