// Package protocol is what the games in a room say to each other on the reliable
// channel: each message, its encoding and its limits. It checks all that does not
// depend on who is speaking or when, which is for package party to judge. It
// does no I/O, and carries a game's own choices without reading them.
package protocol

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Version is that of these messages. Whatever else changes, a hello must come
// first and keep its versions where they are, so that any two releases can tell
// which is the older.
const Version = 2

// Limits on what a peer may send.
const (
	MaxBytes     = 64 << 10 // of a message
	MaxSeats     = 8
	MaxMachines  = 4 // that play in one match
	MaxCouch     = 4 // players at one machine
	MaxMembers   = MaxMachines + 32
	MaxDelay     = 16 // frames
	MaxChecksums = 240
	MaxTalk      = 100 // characters
	maxFrame     = 1 << 29
	maxMatches   = 1 << 30
)

// Message is one of the types in kinds, or a Feed.
type Message interface {
	// Kind is the one key of the JSON object that carries it.
	Kind() string
	// check refuses what is out of range, and makes its text plain.
	check() error
}

var kinds = byKind(
	blank[Hello], blank[Ping], blank[Pong], blank[Bye],
	blank[Mods], blank[Selection], blank[Roster], blank[Departure], blank[Talk],
	blank[Order], blank[Skip], blank[Handover],
	blank[Start], blank[View], blank[Resume], blank[Past], blank[Gone], blank[Done],
	blank[Watching], blank[Seating],
	blank[Checksums], blank[Evidence], blank[Received],
)

func blank[T any, M interface {
	*T
	Message
}]() Message {
	return M(new(T))
}

func byKind(blanks ...func() Message) map[string]func() Message {
	kinds := map[string]func() Message{}
	for _, blank := range blanks {
		kinds[blank().Kind()] = blank
	}
	return kinds
}

// Kinds returns that of every message.
func Kinds() []string { return append(slices.Sorted(maps.Keys(kinds)), new(Feed).Kind()) }

// FeedMark begins a message that is not JSON, but a Feed.
const FeedMark = 0

// Feed is some pieces of rollback's feed, for a spectator. Each follows its length, in two bytes.
type Feed struct{ Data []byte }

// Pieces yields each. The last is cut short if the message is.
func (f *Feed) Pieces(yield func([]byte) bool) {
	for rest := f.Data; len(rest) > 2; {
		end := min(2+int(binary.LittleEndian.Uint16(rest)), len(rest))
		if !yield(rest[2:end]) {
			return
		}
		rest = rest[end:]
	}
}

func (*Feed) Kind() string { return "feed" }
func (*Feed) check() error { return nil }

// Encode returns the bytes of a message.
func Encode(m Message) []byte {
	if feed, ok := m.(*Feed); ok {
		return append([]byte{FeedMark}, feed.Data...)
	}
	data, err := json.Marshal(map[string]Message{m.Kind(): m})
	if err != nil {
		panic(err) // it holds only numbers, strings and JSON that has been read
	}
	return data
}

var errUnreadable = errors.New("a message that cannot be read")

// Decode reads a message from a game that should have our versions. Of a hello
// with other versions it returns only those, since the rest may have any shape.
//
// It returns nil for a kind that it does not know, and skips unknown fields, so a
// later release can add what an earlier one may do without. For anything else it
// must raise Version.
func Decode(data []byte, ours Versions) (Message, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("a message of %d bytes, where the limit is %d", len(data), MaxBytes)
	}
	if len(data) > 0 && data[0] == FeedMark {
		return &Feed{Data: data[1:]}, nil
	}
	var bodies map[string]json.RawMessage
	if json.Unmarshal(data, &bodies) != nil {
		return nil, errUnreadable
	}
	if body, ok := bodies[new(Hello).Kind()]; ok {
		var head struct{ Versions Versions }
		if json.Unmarshal(body, &head) == nil && head.Versions != ours {
			return &Hello{Versions: head.Versions}, nil
		}
	}
	var m Message
	for kind := range bodies {
		if blank := kinds[kind]; blank != nil && m != nil {
			return nil, errors.New("a message of several kinds at once")
		} else if blank != nil {
			m = blank()
		}
	}
	if m == nil {
		return nil, nil
	}
	if json.Unmarshal(bodies[m.Kind()], m) != nil {
		return nil, errUnreadable
	}
	if err := m.check(); err != nil {
		return nil, err
	}
	return m, nil
}

// upTo refuses a number that is negative or past a limit.
func upTo[N ~int | ~int64](what string, n, limit N) error {
	if n < 0 || n > limit {
		return fmt.Errorf("%s that is out of range (%v)", what, n)
	}
	return nil
}
