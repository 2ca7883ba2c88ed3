package match

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// Limits on what a peer may send.
const (
	maxMessage   = 64 << 10 // bytes
	maxID        = 64       // letters, of a fighter's or a stage's
	pieceBytes   = 32 << 10 // of a recording, in one message
	maxRecording = 4 << 20  // bytes
	maxEpoch     = 1 << 30
)

// message is what the reliable channel carries, as JSON. It has one field set,
// or none if it is of a kind that a later release added.
type message struct {
	Hello  *hello  `json:"hello,omitempty"`
	Ping   *ping   `json:"ping,omitempty"`
	Pong   *ping   `json:"pong,omitempty"`
	Wish   *wish   `json:"wish,omitempty"`
	Start  *start  `json:"start,omitempty"`
	Sums   *sums   `json:"sums,omitempty"`
	Piece  *piece  `json:"piece,omitempty"`
	Filed  *filed  `json:"filed,omitempty"`
	Resume *resume `json:"resume,omitempty"`
	View   *view   `json:"view,omitempty"`
	Away   *away   `json:"away,omitempty"`
	Gone   *gone   `json:"gone,omitempty"`
	Over   *over   `json:"over,omitempty"`
	Table  *table  `json:"table,omitempty"`
	Call   *call   `json:"call,omitempty"`
}

// hello is the first message on a link, in each direction.
type hello struct {
	Versions versions `json:"versions"`
	Ruleset  ruleset  `json:"ruleset"`
	Name     string   `json:"name"`
	Frames   int      `json:"frames"` // where this peer wants each match to end, or 0
	Format   Format   `json:"format"` // only the host's counts
	// Seated means that the sender's party is complete, so a resume follows.
	Seated bool `json:"seated,omitzero"`
	// Seal is the epoch that the sender's packets will have if it resumes a match.
	Seal uint16 `json:"seal"`
}

type ping struct {
	Serial uint32 `json:"serial"`
	// Waited, in a pong, is about how long the ping lay unread, in microseconds.
	Waited uint32 `json:"waited,omitzero"`
}

// wish is all that a player has chosen for the next match. It is sent whole on each change.
type wish struct {
	Epoch     int   `json:"epoch"` // matches begun so far
	Fighter   uint8 `json:"fighter"`
	Stage     uint8 `json:"stage"`
	Selecting bool  `json:"selecting"` // or else looking at the result
	Ready     bool  `json:"ready"`
}

// start is the host's word that a match begins.
type start struct {
	Epoch int       `json:"epoch"` // counting this match
	Setup sim.Setup `json:"setup"`
	Delay int       `json:"delay"`
}

// sums says that the sender has stopped at a desync. It has the checksums of
// the last frames that it confirmed.
type sums struct {
	Epoch     int      `json:"epoch"`
	First     int      `json:"first"` // the frame of the first checksum
	Checksums []uint64 `json:"checksums"`
}

// piece is part of the sender's recording.
type piece struct {
	Epoch int    `json:"epoch"`
	Data  []byte `json:"data"`
	Last  bool   `json:"last"`
}

// filed says that a recording has arrived, so its sender may hang up.
type filed struct {
	Epoch int `json:"epoch"`
}

// resume tells a game that has started again where the party is. If Playing,
// the pieces of the sender's recording follow.
type resume struct {
	Epoch   int       `json:"epoch"`
	Format  Format    `json:"format"`
	Playing bool      `json:"playing"`
	Limit   int       `json:"limit"`   // the last frame, or 0
	Present sim.Slots `json:"present"` // the seats still in the match
	Left    []int     `json:"left"`    // rollback.Checkpoint.DroppedAt
}

// gone says that the sender goes on without a player. It is for a game that has
// started again, and would wait for them.
type gone struct {
	Seat uint8 `json:"seat"`
}

// view starts a spectator on a match. The feed follows.
type view struct {
	Epoch int       `json:"epoch"`
	Seal  uint16    `json:"seal"` // the feed's epoch
	Seats int       `json:"seats"`
	Setup sim.Setup `json:"setup"`
	Names []string  `json:"names"`
	State []byte    `json:"state"`
	Chain uint64    `json:"chain"`
}

// away tells a spectator for whom the match stands still, as in Stats.
type away struct {
	Seat      uint8         `json:"seat"`
	Silent    time.Duration `json:"silent"`
	Remaining time.Duration `json:"remaining"`
}

// over tells a spectator that the feed has ended.
type over struct{}

// unknown messages are skipped, like unknown fields, so that a later release can
// add what an earlier one may do without. For anything else it raises protocol.
func (m *message) unknown() bool { return *m == message{} }

func (m *message) encode() []byte {
	data, err := json.Marshal(m)
	if err != nil {
		panic(err) // it holds only numbers and strings
	}
	return data
}

// decode reads a peer's message, and checks all that does not depend on the
// party. Text in the result is plain.
func decode(data []byte) (*message, error) {
	if len(data) > maxMessage {
		return nil, fmt.Errorf("a message of %d bytes, where the limit is %d", len(data), maxMessage)
	}
	var m message
	err := json.Unmarshal(data, &m)
	if err != nil || m.Hello != nil {
		// The rest of another release's hello may have any shape.
		var first struct{ Hello *struct{ Versions versions } }
		if json.Unmarshal(data, &first) == nil && first.Hello != nil && first.Hello.Versions != ourVersions {
			return &message{Hello: &hello{Versions: first.Hello.Versions}}, nil
		}
	}
	if err != nil {
		return nil, errors.New("a message that cannot be read")
	}
	kinds := 0
	for _, set := range []bool{
		m.Hello != nil, m.Ping != nil, m.Pong != nil, m.Wish != nil, m.Start != nil,
		m.Sums != nil, m.Piece != nil, m.Filed != nil, m.Resume != nil, m.View != nil, m.Over != nil,
		m.Away != nil, m.Gone != nil, m.Table != nil, m.Call != nil,
	} {
		if set {
			kinds++
		}
	}
	switch {
	case kinds > 1:
		return nil, errors.New("a message of several kinds at once")
	case m.Hello != nil && !isFrame(m.Hello.Frames):
		return nil, fmt.Errorf("a match length of %d frames", m.Hello.Frames)
	case m.Start != nil && (m.Start.Delay < 0 || m.Start.Delay > MaxDelay):
		return nil, fmt.Errorf("a delay of %d frames", m.Start.Delay)
	case m.Sums != nil && (!isFrame(m.Sums.First) || len(m.Sums.Checksums) > historyFrames):
		return nil, errors.New("checksums that are out of range")
	case m.Resume != nil && (!isFrame(m.Resume.Limit) || m.Resume.Epoch < 0 || m.Resume.Epoch > maxEpoch):
		return nil, errors.New("a match that is out of range")
	case m.Away != nil && (m.Away.Seat >= sim.MaxPlayers || m.Away.Silent < 0 || m.Away.Remaining < 0):
		return nil, errors.New("a countdown that is out of range")
	case m.Table != nil:
		err = m.Table.clean()
	case m.Call != nil:
		err = m.Call.clean()
	case m.View != nil:
		for i, name := range m.View.Names {
			m.View.Names[i] = plaintext.Clean(name, plaintext.MaxPlayerName)
		}
	case m.Hello != nil:
		m.Hello.Name = plaintext.Clean(m.Hello.Name, plaintext.MaxPlayerName)
		for _, parts := range [][]part{m.Hello.Ruleset.Fighters, m.Hello.Ruleset.Stages} {
			for i := range parts {
				parts[i].ID = plaintext.Clean(parts[i].ID, maxID)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return &m, nil
}

func isFrame(n int) bool { return 0 <= n && n <= replay.MaxFrames }
