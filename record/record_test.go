package record_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/alloctest"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/record"
	"github.com/backstep-game/backstep/rollback"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// table is some peers on one network, each with a file.
type table struct {
	peers []*record.Session[rope, int8]
	files []*bytes.Buffer
	net   *lossylink.Network
	now   time.Duration
}

func newTable(t testing.TB, link lossylink.Link, games ...rollback.Game[rope, int8]) *table {
	tb := &table{net: lossylink.New(len(games), 1)}
	for slot, game := range games {
		for other := range games {
			tb.net.SetLink(slot, other, link)
		}
		file := bytes.NewBuffer(make([]byte, 0, 1<<20))
		peer, err := record.NewSession(game, new(rope), rollback.SessionConfig[rope, int8]{Players: len(games), Local: slot, Timeout: 5 * time.Second},
			record.Config{Game: "tug", Version: 3, Names: []string{"Ada", "<b>Sam"}, Out: file})
		check(t, err)
		tb.peers, tb.files = append(tb.peers, peer), append(tb.files, file)
	}
	return tb
}

func (tb *table) play(ticks int) {
	for range ticks {
		tb.now += rollback.DefaultFrameTime
		for slot, peer := range tb.peers {
			for from, data, ok := tb.net.Receive(tb.now, slot); ok; from, data, ok = tb.net.Receive(tb.now, slot) {
				_ = peer.Receive(tb.now, from, data)
			}
			send, _ := peer.Tick(tb.now, int8(peer.Frame()/7%5-2*slot))
			for _, packet := range send {
				tb.net.Send(tb.now, slot, packet.To, packet.Data)
			}
		}
	}
}

func (tb *table) recording(t testing.TB, slot int) *record.Recording {
	t.Helper()
	check(t, tb.peers[slot].Close())
	r, err := record.Read(bytes.NewReader(tb.files[slot].Bytes()))
	check(t, err)
	return r
}

var poor = lossylink.Link{Latency: 70 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 20 * lossylink.Percent}

func TestEveryMachineIsToldTheFrameAndTheFields(t *testing.T) {
	tb := newTable(t, poor, tug{}, tug{}, tug{slips: true})
	tb.play(400)
	for slot, peer := range tb.peers {
		want := record.Field{Name: "Tired[1]", A: fmt.Sprint(slot == 2), B: fmt.Sprint(slot != 2)}
		if r := peer.Report(); r == nil || r.Frame != 100 || !slices.Equal(r.Fields, []record.Field{want}) {
			t.Fatalf("player %d is told %v", slot+1, r)
		}
	}
	dir := filepath.Join(t.TempDir(), "new")
	check(t, tb.peers[1].Report().Save(dir))
	if saved, _ := filepath.Glob(dir + "/*"); len(saved) != 5 || filepath.Base(saved[0]) != "inspector.html" {
		t.Errorf("it saved %v", saved)
	}

	// The whole recordings say the same, and so do their logs, with no code.
	sound, faulty := tb.recording(t, 0), tb.recording(t, 2)
	var log strings.Builder
	check(t, faulty.WriteLog(&log))
	logged, err := record.Read(strings.NewReader(strings.ToUpper(strings.ReplaceAll(log.String(), "\n", "\r\n"))))
	check(t, err)
	for _, other := range []*record.Recording{faulty, logged} {
		if d, err := record.Diff(sound, other); err != nil || d.Frame != 100 || d.FieldsFrame != 100 || len(d.Fields) != 1 {
			t.Errorf("got %v, %v", d, err)
		}
	}
	for r, wrong := range map[*record.Recording]bool{sound: false, faulty: true, logged: true} {
		if d, err := record.Verify(r, tug{}, new(rope)); err != nil || (d != nil) != wrong || wrong && (d.Frame != 100 || d.Fields[0].Name != "Tired[1]") {
			t.Errorf("verified as %v, %v", d, err)
		}
	}
}

func TestAPeerThatFallsSilentIsNotWaitedForForEver(t *testing.T) {
	tb := newTable(t, poor, tug{}, tug{slips: true})
	for tb.peers[0].Status() != rollback.StatusDesynced {
		tb.play(1)
	}
	tb.net.SetLink(1, 0, lossylink.Link{Loss: lossylink.Certain})
	tb.play(7 * 60)
	if r := tb.peers[0].Report(); r == nil || r.Frame < 100 || len(r.Fields) > 0 && r.Frame != 100 {
		t.Errorf("got %v", r)
	}
}

func TestAReportWithNoFieldsTellsTheTimeByTheGamesOwnFrames(t *testing.T) {
	tb := newTable(t, lossylink.Link{}, tug{}, tug{slips: true})
	slow := rollback.SessionConfig[rope, int8]{Players: 2, Timeout: 5 * time.Second, FrameTime: time.Second / 20}
	var err error
	tb.peers[0], err = record.NewSession(tug{}, new(rope), slow, record.Config{Game: "tug", Version: 3})
	check(t, err)
	for tb.peers[0].Status() != rollback.StatusDesynced {
		tb.play(1)
	}
	tb.net.SetLink(1, 0, lossylink.Link{Loss: lossylink.Certain})
	tb.play(7 * 60)
	r := tb.peers[0].Report()
	if r == nil || len(r.Fields) > 0 || !strings.Contains(r.String(), fmt.Sprintf("frame %d (0:%02d)", r.Frame, r.Frame/20)) {
		t.Errorf("at 20 frames a second, got %v", r)
	}
}

// encoded lets a recording hold its first state.
type encoded struct{ tug }

func (encoded) Encode(dst []byte, r *rope) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, r)
	return dst
}

func (encoded) Decode(r *rope, data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, r)
	return err
}

func TestARecordingPlaysFromItsOwnStart(t *testing.T) {
	tb := newTable(t, poor, encoded{}, tug{})
	tb.play(300)
	_, want := tb.peers[0].Checkpoint()
	r := tb.recording(t, 0)
	if state, err := record.StateAt(r, encoded{}, nil, r.Last()); err != nil || *state != *want || r.Last() < 200 || !r.Complete() {
		t.Errorf("frame %d is %v, %v; want %v", r.Last(), state, err, want)
	}
	if _, err := record.Verify(tb.recording(t, 1), tug{}, nil); err == nil || !strings.Contains(err.Error(), "must be given") {
		t.Errorf("with no start: %v", err)
	}
	if d, err := record.Verify(r, tug{}, &rope{Middle: 1}); err != nil || d.Frame != 0 || d.Fields[0].Name != "Middle" {
		t.Errorf("with another start: %v, %v", d, err)
	}
}

// careless has a checksum that forgets who is tired.
type careless struct{ tug }

func (careless) Checksum(r *rope) uint64 { return uint64(r.Middle) }

func TestListedStatesShowWhatAChecksumForgets(t *testing.T) {
	tb := newTable(t, poor, careless{}, careless{tug{slips: true}})
	for _, peer := range tb.peers {
		peer.EndAt(150)
	}
	tb.play(400)
	if d, err := record.Diff(tb.recording(t, 0), tb.recording(t, 1)); err != nil || d == nil || !strings.Contains(d.String(), "the checksum leaves out") {
		t.Errorf("got %v, %v", d, err)
	}
}

func TestRecordingAllocatesNothing(t *testing.T) {
	tb := newTable(t, lossylink.Link{Latency: 50 * time.Millisecond}, tug{}, tug{})
	if allocs := alloctest.Count(func() { tb.play(600) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestAWriterKeepsItsFirstErrorForClose(t *testing.T) {
	var file bytes.Buffer
	w, err := record.NewWriter(tug{}, new(rope), record.Config{Game: "tug", Players: 2, Out: &file, FirstFrame: 10, StatesEvery: 1})
	check(t, err)
	for _, frame := range []int{11, 13, 12} {
		w.Confirm(rollback.Confirmed[rope, int8]{Frame: frame, Inputs: []int8{1, -1}, State: new(rope)})
	}
	if err := w.Close(); err == nil || !strings.Contains(err.Error(), "frame 13 came where frame 12") {
		t.Errorf("got %v", err)
	}
	if r, err := record.Read(&file); err != nil || r.First() != 10 || r.Last() != 11 || r.Complete() {
		t.Errorf("read %+v, %v", r, err)
	}
	for words, config := range map[string]record.Config{
		"no Game": {}, "must not be nil": {Game: "tug"}, "number of players is 0": {Game: "tug", Out: &file},
	} {
		if _, err := record.NewWriter(tug{}, new(rope), config); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestBackstepsOwnRecordingsAreNamedAsSuch(t *testing.T) {
	for _, name := range []string{"late-start.bsr", "late-start.log"} {
		if _, err := record.Open("../internal/testkit/golden/testdata/v1/" + name); err == nil || !strings.Contains(err.Error(), "Backstep itself") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// A log has no CRC to stop the fuzzer's changes.
func FuzzRead(f *testing.F) {
	tb := newTable(f, poor, encoded{}, encoded{})
	tb.play(70)
	var log bytes.Buffer
	check(f, tb.recording(f, 0).WriteLog(&log))
	f.Add(log.Bytes())
	f.Add(tb.files[0].Bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		r, err := record.Read(bytes.NewReader(file))
		if err != nil {
			return
		}
		var log bytes.Buffer
		check(t, r.WriteLog(&log))
		again, err := record.Read(&log)
		check(t, err)
		if d, err := record.Diff(r, again); d != nil || err != nil {
			t.Errorf("its log is another recording: %v, %v", d, err)
		}
		check(t, record.Inspect(io.Discard, r, again))
	})
}

func FuzzEvidence(f *testing.F) {
	f.Add([]byte("\x03\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00abc"))
	f.Fuzz(func(t *testing.T, packet []byte) {
		tb := newTable(t, lossylink.Link{}, tug{}, tug{slips: true})
		for tb.peers[0].Status() != rollback.StatusDesynced {
			tb.play(1)
		}
		tb.peers[0].Poll(tb.now)
		_ = tb.peers[0].Receive(tb.now, 1, append([]byte("\xffdesync\x00"), packet...))
		if tb.play(7 * 60); tb.peers[0].Report() == nil {
			t.Error("there is no report")
		}
	})
}
