//go:build !js

package match

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

func ourHello(rules *sim.Rules) *hello {
	return &hello{Versions: ourVersions, Ruleset: describe(rules)}
}

func FuzzDecode(f *testing.F) {
	ours := ourHello(builtin)
	theirs := ourHello(modded)
	theirs.Name, theirs.Ruleset.Fighters[0].ID = "\x1b]0;x\a\u202e"+strings.Repeat("é ", 40), "a\nb"
	for _, m := range []message{
		{Hello: ours}, {Hello: theirs}, {Ping: &ping{Serial: 1}}, {Pong: &ping{Serial: 1}}, {Wish: &wish{Ready: true}},
		{Start: &start{Epoch: 1, Setup: sim.Duel(0, 1), Delay: 2}}, {Sums: &sums{First: 1, Checksums: []uint64{1 << 63}}},
		{Piece: &piece{Data: []byte("abc"), Last: true}}, {Filed: &filed{}}, {Over: &over{}}, {Away: &away{Seat: 1, Silent: 1}}, {Gone: &gone{Seat: 2}},
		{Resume: &resume{Playing: true, Format: Format{Mode: sim.ModeArena, Bots: []CPU{{}}, Teams: []uint8{1, 2, 1}}}}, {View: &view{Names: []string{"\x1b"}}},
		{Table: &table{Places: [sim.MaxPlayers]place{{Taken: true, Name: "\x1b"}}}},
		{Call: &call{Epoch: 1, Setup: sim.Duel(0, 1), Names: []string{"\n", ""}, Replay: "matches/a.bsr"}},
	} {
		f.Add(m.encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := decode(data)
		if err != nil {
			return
		}
		if again, err := decode(m.encode()); len(m.encode()) <= maxMessage && (err != nil || !bytes.Equal(again.encode(), m.encode())) {
			t.Fatalf("%s did not survive a round trip: %v", m.encode(), err)
		}
		if m.Resume != nil {
			_, _ = m.Resume.Format.Stages(builtin, 2)
		}
		if m.Start != nil {
			_, _ = sim.NewState(builtin, m.Start.Setup)
		}
		if m.Hello != nil {
			text := m.Hello.Name + fmt.Sprint(ours.mismatch(m.Hello, "they"))
			if utf8.RuneCountInString(m.Hello.Name) > plaintext.MaxPlayerName || report.Safe(text) != text {
				t.Fatalf("%q is not short and plain", text)
			}
		}
	})
}

func TestDecodeRefuses(t *testing.T) {
	for _, text := range []string{
		``, `[]`, `{"ping":{},"pong":{}}`, `{"wish":{"fighter":-1}}`,
		`{"away":{"seat":4}}`, `{"start":{"delay":17}}`, `{"start":{"delay":-1}}`, `{"sums":{"first":-5}}`,
		`{"sums":{"checksums":[` + strings.Repeat("1,", historyFrames) + `1]}}`,
		string((&message{Hello: &hello{Versions: ourVersions, Frames: -1}}).encode()),
		strings.Repeat("[", 20000), `{"ping":{}}` + strings.Repeat(" ", maxMessage),
	} {
		if _, err := decode([]byte(text)); err == nil {
			t.Errorf("%.60s was accepted", text)
		}
	}
}
