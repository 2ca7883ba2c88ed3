package recording

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/fields"
)

// maxListBytes bounds a stored state of another game once it is unpacked.
const maxListBytes = 32 << 20

// described is the Decoder and the Code of a recording that describes itself. Each
// of its stored states is a frame's number and a list of fields.
type described struct{ *Recording }

func (*described) CheckSim(int) error              { return errBackstep }
func (*described) ReadSetup(json.RawMessage) error { return nil }
func (*described) ReadRules([]byte) error          { return nil }
func (*described) Legend() []string                { return nil }

func (d *described) Open(r *Recording) error {
	if err := r.Game.Validate(); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	r.Code = d
	return nil
}

func (*described) FrameOf(state []byte) (uint32, error) {
	if len(state) < 4 {
		return 0, errors.New("a stored state is cut off")
	}
	return le.Uint32(state), nil
}

// PackList returns a frame's fields as a stored state.
func PackList(frame int, list []fields.Field) []byte {
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	for _, f := range list {
		_ = w.Write([]string{f.Name, f.Value, f.Number}) // A Buffer does not fail.
	}
	w.Flush()
	return append(le.AppendUint32(nil, uint32(frame)), Deflate(text.Bytes())...)
}

// unpackList returns nil for a state that PackList did not write.
func unpackList(state []byte) (list []fields.Field) {
	text, err := Inflate("a stored state", state[4:], maxListBytes)
	if err != nil || bytes.Count(text, []byte{','}) > 4*fields.MaxListed {
		return nil
	}
	r := csv.NewReader(bytes.NewReader(text))
	r.FieldsPerRecord = 3
	for {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return list
		} else if err != nil {
			return nil
		}
		list = append(list, fields.Field{Name: row[0], Value: row[1], Number: row[2]})
	}
}

func (d *described) NewLister() func(int) []fields.Field {
	return func(frame int) []fields.Field {
		if n := StatesThrough(d.States, frame); n > 0 && d.States[n-1].Frame == frame {
			return unpackList(d.States[n-1].Data)
		}
		return nil
	}
}

// Word gives an input that is one number in hex, and of any other the parts that are not zero.
func (d *described) Word(input []byte) string {
	if parts := d.Game.Input; len(parts) == 1 && !parts[0].Signed {
		return hexOf(input)
	}
	var words []string
	for _, part := range d.Game.Input {
		var padded [8]byte
		input = input[copy(padded[:], input[:part.Bytes]):]
		value, unused := le.Uint64(padded[:]), 64-8*part.Bytes
		number := strconv.FormatUint(value, 10)
		if part.Signed {
			number = strconv.FormatInt(int64(value<<unused)>>unused, 10)
		}
		if value != 0 {
			words = append(words, strings.TrimPrefix(part.Name+"="+number, "="))
		}
	}
	if words == nil {
		return "0"
	}
	return strings.Join(words, " ")
}

func (d *described) DiffRules(other Code) (differences []fields.Difference, differ bool) {
	ours, theirs := d.Game, other.(*described).Game
	list := func(g Game) []fields.Field {
		return []fields.Field{fields.Of("game.version", g.Version), fields.Of("game.input_bytes", g.inputBytes()), fields.Of("game.frame_time", g.FrameTime)}
	}
	differences = fields.Compare(list(ours), list(theirs))
	return differences, differences != nil
}
