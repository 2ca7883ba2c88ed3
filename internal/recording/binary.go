package recording

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
)

// magic opens a replay. Like PNG's, it does not survive being treated as text.
const magic = "\x89BSR\r\n\x1a\n"

// The kinds of record. A frame has a fixed size; the others state theirs.
const (
	kindHeader   = 'H'
	kindRules    = 'R'
	kindStart    = 'S'
	kindFrame    = 'F'
	kindKeyframe = 'K'
	kindKept     = 'X'
	kindTicks    = 'T'
	kindEnd      = 'E'
)

// Damage must never look like a cut, so no single field may send the reader
// past the end of the file. A length has a CRC of its own, which is checked
// before it is believed. A kind needs none: a frame is longer than another
// record's lead, and with endBytes no other record is shorter than a frame.
// Only where inputs are wider than Backstep's can a spoilt last record pass for a cut one.
const (
	crcBytes = 4
	endBytes = 12
)

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	errCut     = errors.New("cut off")
)

// recordReader decodes the binary form.
type recordReader struct {
	*reading
	in     *bufio.Reader
	offset int    // of the next byte
	at     int    // where the current record began
	crc    uint32 // of all bytes so far but the CRCs, so that a lost record shows too
	buffer []byte
}

// checked returns the next n bytes, which are valid until the next call, having
// compared the CRC that follows them.
func (d *recordReader) checked(n int, what string) ([]byte, error) {
	d.buffer = slices.Grow(d.buffer[:0], n+crcBytes)[:n+crcBytes]
	if _, err := io.ReadFull(d.in, d.buffer); err != nil {
		return nil, cutOr(err)
	}
	d.offset += len(d.buffer)
	if d.crc = crc32.Update(d.crc, castagnoli, d.buffer[:n]); d.crc != le.Uint32(d.buffer[n:]) {
		return nil, fmt.Errorf("%w: %s fails its CRC", ErrDamaged, what)
	}
	return d.buffer[:n], nil
}

func cutOr(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	return err
}

// sized returns the body of a record that states its length.
func (d *recordReader) sized(kind byte, what string, limit uint32) ([]byte, error) {
	d.at = d.offset
	lead, err := d.checked(5, what)
	if err != nil {
		return nil, err
	}
	if lead[0] != kind {
		return nil, fmt.Errorf("%w: %s is missing", ErrDamaged, what)
	}
	n := le.Uint32(lead[1:])
	if n > limit {
		return nil, fmt.Errorf("%w: %s is %d bytes, and the limit is %d", ErrTooLarge, what, n, limit)
	}
	return d.checked(int(n), what)
}

func (d *recordReader) header() error {
	switch err := d.headerRecords(); {
	case errors.Is(err, errCut):
		return fmt.Errorf("%w (in the record at byte %d)", ErrNoHeader, d.at)
	case err == nil, errors.Is(err, ErrNewer), errors.Is(err, errBackstep):
		return err
	default:
		return fmt.Errorf("at byte %d, in the header: %w", d.at, err)
	}
}

func (d *recordReader) headerRecords() error {
	if start, _ := d.in.Peek(len(magic)); string(start) != magic[:len(start)] {
		return fmt.Errorf("%w: it does not begin as a replay does; was it copied as text?", ErrDamaged)
	}
	data, err := d.checked(len(magic)+2, "the format version")
	if err != nil {
		return err
	}
	version := int(le.Uint16(data[len(magic):]))
	if err := CheckVersion("format", version, formatVersion); err != nil {
		return err
	}
	if data, err = d.sized(kindHeader, "the set-up", maxHeaderBytes); err != nil {
		return err
	}
	if err := json.Unmarshal(data, &d.Header); err != nil {
		return fmt.Errorf("%w: the set-up: %w", ErrDamaged, err)
	}
	if d.Timed = version > 1; d.Game.IsZero() {
		if err := d.ownRecords(); err != nil {
			return err
		}
	}
	if d.Snapshot {
		if data, err = d.sized(kindStart, "the starting state", MaxStateBytes); err != nil {
			return err
		}
		d.Start = bytes.Clone(data)
	}
	return d.open()
}

// ownRecords reads what only a recording of Backstep has.
func (d *recordReader) ownRecords() error {
	// A newer set-up may not decode, and its version is then the better message.
	if err := d.decoder().CheckSim(d.Sim); err != nil {
		return err
	}
	if err := d.decoder().ReadSetup(d.Setup); err != nil {
		return fmt.Errorf("%w: the set-up: %w", ErrDamaged, err)
	}
	packed, err := d.sized(kindRules, "the ruleset", MaxPackedRules)
	if err != nil {
		return err
	}
	d.Rules = bytes.Clone(packed)
	return d.decoder().ReadRules(d.Rules)
}

func (d *recordReader) frames() error {
	for size := d.Game.Players * d.Game.inputBytes(); !d.Complete; {
		if err := d.record(size); errors.Is(err, errCut) {
			return nil
		} else if err != nil {
			return fmt.Errorf("at byte %d, after frame %d: %w", d.at, d.Last(), err)
		}
	}
	if _, err := d.in.Peek(1); err == nil {
		return fmt.Errorf("at byte %d, after frame %d: %w: there is more after the end record", d.offset, d.Last(), ErrDamaged)
	}
	return nil
}

func (d *recordReader) record(inputBytes int) error {
	d.at = d.offset
	next, err := d.in.Peek(1)
	if err != nil {
		return cutOr(err)
	}
	switch kind := next[0]; {
	case kind == kindFrame:
		data, err := d.checked(1+8+inputBytes, "the next frame")
		if err != nil {
			return err
		}
		return d.addFrame(data[9:], le.Uint64(data[1:]))

	case kind == kindKeyframe, kind == kindKept:
		data, err := d.sized(kind, "a stored state", MaxStateBytes)
		if err != nil {
			return err
		}
		frame, err := d.addState(data, kind == kindKept, d.decoder())
		if err == nil && (frame < d.First() || frame > d.Last()) {
			return fmt.Errorf("%w: a stored state is of frame %d, which is not recorded", ErrDamaged, frame)
		}
		return err

	case kind == kindTicks && d.Timed:
		data, err := d.sized(kind, "a part of the timeline", maxLineBytes)
		if err != nil {
			return err
		}
		return d.addTicks(bytes.Clone(data))

	case kind == kindEnd:
		data, err := d.sized(kind, "the end record", endBytes)
		if err != nil {
			return err
		}
		if len(data) != endBytes || le.Uint32(data) != uint32(d.Last()) || le.Uint64(data[4:]) != d.Checksum(d.Last()) {
			return fmt.Errorf("%w: the end record does not match the last frame", ErrDamaged)
		}
		d.Complete = true
		return nil

	default:
		return fmt.Errorf("%w: no record begins with the byte %#02x", ErrDamaged, kind)
	}
}
