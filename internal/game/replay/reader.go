package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
)

// Open reads the replay or checksum log at path.
func Open(path string) (*Replay, error) { return recording.Open(path, Read) }

// Read reads a replay or a checksum log.
func Read(in io.Reader) (*Replay, error) { return new(Reader).Read(in) }

// ReadHeader reads only the header of one.
func ReadHeader(in io.Reader) (Header, error) {
	r, err := own(recording.Reader{Backstep: &decoder{reader: new(Reader)}, HeaderOnly: true}.Read(in))
	if err != nil {
		return Header{}, err
	}
	return r.Header, nil
}

// Reader reads one recording after another. If one has the same ruleset as the
// last, they share it and it is not parsed again, which is most of the cost of a
// short recording. The zero value is ready, for one goroutine at a time.
type Reader struct {
	packed []byte
	rules  *sim.Rules
}

// Read reads a replay or a checksum log.
func (reader *Reader) Read(in io.Reader) (*Replay, error) { return own(reader.ReadAny(in)) }

// ReadAny takes another game's recording too.
func (reader *Reader) ReadAny(in io.Reader) (*recording.Recording, error) {
	return recording.Reader{Backstep: &decoder{reader: reader}}.Read(in)
}

// Of returns a recording as Backstep's, or says that it is not.
func Of(r *recording.Recording) (*Replay, error) { return own(r, nil) }

func own(r *recording.Recording, err error) (*Replay, error) {
	if err != nil {
		return nil, err
	}
	if replay, ok := r.Code.(*Replay); ok {
		return replay, nil
	}
	return nil, fmt.Errorf("a recording of another game, %.40q, which only that game's code can play", r.Game.Name)
}

// decoder is the recording.Decoder of one file.
type decoder struct {
	reader *Reader
	replay Replay
}

func (*decoder) CheckSim(version int) error {
	return recording.CheckVersion("sim", version, sim.Version)
}

func (d *decoder) ReadSetup(setup json.RawMessage) error {
	return json.Unmarshal(setup, &d.replay.Setup)
}

func (d *decoder) ReadRules(packed []byte) error {
	if d.reader.rules == nil || !bytes.Equal(packed, d.reader.packed) {
		rules, err := unpackRules(packed)
		if err != nil {
			return err
		}
		d.reader.rules, d.reader.packed = rules, packed
	}
	d.replay.Rules = d.reader.rules
	return nil
}

func (d *decoder) Open(file *recording.Recording) (err error) {
	r := &d.replay
	if int(r.Rules.Version) != file.Sim {
		return fmt.Errorf("%w: the header says sim version %d and the ruleset %d", recording.ErrDamaged, file.Sim, r.Rules.Version)
	}
	if file.Snapshot {
		r.Start = new(sim.State)
		if err = r.Start.UnmarshalBinary(file.Start); err != nil {
			return fmt.Errorf("%w: the starting state: %w", recording.ErrDamaged, err)
		}
	}
	if r.origin, err = r.Header.origin(); err != nil {
		return fmt.Errorf("%w: %w", recording.ErrDamaged, err)
	}
	r.Recording, r.Date, r.Names = file, file.Date, make([]string, len(r.Setup.Players))
	copy(r.Names, file.Names)
	file.Game, file.Code = gameFrom(r.origin), r
	file.Setup, err = json.Marshal(r.Setup) // However it was spelt, it now compares by its meaning.
	return err
}

func (*decoder) FrameOf(state []byte) (uint32, error) {
	var s sim.State
	err := s.UnmarshalBinary(state)
	return s.Frame, err
}
