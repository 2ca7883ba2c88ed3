package archive

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// played is the replay of a duel that the second player leaves at frame 200.
func played(names ...string) []byte {
	var tape bytes.Buffer
	rules, setup := content.Builtin(), sim.Duel(0, 1)
	state, scratch := must(sim.NewState(rules, setup)), new(sim.Scratch)
	w := must(replay.NewWriter(&tape, replay.Header{Rules: rules, Setup: setup, Names: names, Date: time.Now()}))
	for inputs := []sim.Input{0, 0}; state.Phase != sim.Over; {
		if state.Frame == 199 {
			inputs[1] = sim.Gone
		}
		sim.Step(rules, state, inputs, scratch)
		must(0, w.Append(inputs, state.Checksum(), state))
	}
	must(0, w.End())
	return tape.Bytes()
}

func open(t *testing.T, dir string, limit int64) *Archive {
	a := must(Open(dir, limit))
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func start(a *Archive, title string, public bool, data []byte) (string, io.WriteCloser) {
	path, file, err := a.Record(title, public)
	must(file, err)
	must(file.Write(data))
	return path, file
}

func record(a *Archive, title string, public bool, data []byte) string {
	path, file := start(a, title, public, data)
	return must(path, file.Close())
}

func get(a *Archive, path string) (int, string) {
	mux, w := http.NewServeMux(), httptest.NewRecorder()
	a.Mount(mux)
	mux.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/"+path, nil))
	return w.Code, w.Body.String()
}

func TestThePageListsPublicMatchesAsText(t *testing.T) {
	a, data := open(t, t.TempDir(), 1<<30), played(`<script>alert(1)</script>`, "")
	public, private := record(a, `"><img src=x>`, true, data), record(a, "secret", false, data)
	underWay, file := start(a, "live", true, data)
	defer func() { must(0, file.Close()) }()

	_, page := get(a, "matches")
	links := regexp.MustCompile(`\?replay=([^"]+)`).FindAllStringSubmatch(page, -1)
	if len(links) != 1 || links[0][1] != public || strings.Contains(page, "<script") || strings.Contains(page, "<img") {
		t.Fatalf("the page is\n%s", page)
	}
	for _, want := range []string{"&lt;script&gt;", "(Rook, won)", "Player 2", "forfeit"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, path := range []string{public, private} {
		if code, body := get(a, path); code != http.StatusOK || body != string(data) {
			t.Errorf("%s: status %d", path, code)
		}
	}
	if _, body := get(a, strings.Replace(public, replayExt, resultExt, 1)); !strings.Contains(body, `"winners":[1],"frames":200`) {
		t.Errorf("the result is %s", body)
	}
	for _, path := range []string{underWay, "matches/backstep.lock", "matches/..%2f..%2fgo.mod", "matches/" + newID(time.Now()) + replayExt} {
		if code, _ := get(a, path); code != http.StatusNotFound {
			t.Errorf("%s: status %d", path, code)
		}
	}
	if code, page := get(nil, "matches"); code != http.StatusNotFound || !strings.Contains(page, "keeps no matches") {
		t.Errorf("with no archive the page is\n%s", page)
	}
}

func TestMatchesSurviveARestartAndAKill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, data := t.TempDir(), played("Ana", "Bo")
		a := open(t, dir, 1<<30)
		record(a, "whole", true, data)
		for _, kept := range []int{len(data) - 500, 20, 0} {
			time.Sleep(time.Second)
			_, file := start(a, "killed", true, data[:kept])
			must(0, file.(*matchFile).file.Close())
		}
		before := a.recent()
		if _, err := Open(dir, 1<<30); err == nil || !strings.Contains(err.Error(), "another server") {
			t.Errorf("a second server: %v", err)
		}
		must(0, a.Close())
		must(0, os.WriteFile(a.path(newID(time.Now()), draftExt), []byte("{"), 0o600))

		after := open(t, dir, 1<<30).recent()
		if len(after) != 2 || !reflect.DeepEqual(after[1:], before) {
			t.Fatalf("before: %+v\nafter: %+v", before, after)
		}
		killed := after[0]
		r := must(replay.Open(a.path(killed.ID, replayExt)))
		if killed.Ending != cutOff || killed.Title != "killed" || killed.Frames != r.Last() || r.Last() < 100 || r.Verify() != nil {
			t.Errorf("%+v", killed)
		}
		if files := must(os.ReadDir(dir)); len(files) != 5 {
			t.Errorf("the folder holds %v", files)
		}
	})
}

func TestTheOldestMakeWayAndNothingElseIsTouched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, data := t.TempDir(), played()
		mine := filepath.Join(dir, "mine.bsr")
		must(0, os.WriteFile(mine, nil, 0o600))
		each := (&entry{bytes: int64(len(data))}).size()
		a := open(t, dir, 3*each+100)
		var paths []string
		for range 7 {
			time.Sleep(time.Second)
			paths = append(paths, record(a, "", true, data))
			total := int64(0)
			for _, file := range must(os.ReadDir(dir)) {
				total += must(file.Info()).Size()
			}
			if total > a.limit {
				t.Fatalf("%d bytes, where the limit is %d", total, a.limit)
			}
		}
		if recent := a.recent(); len(recent) != 3 || !strings.Contains(paths[6], recent[0].ID) || !strings.Contains(paths[4], recent[2].ID) {
			t.Errorf("kept %+v of %v", recent, paths)
		}
		must(0, a.Close())
		if a = open(t, dir, each); len(a.recent()) != 1 {
			t.Errorf("with a lower limit, %d are kept", len(a.recent()))
		}

		// A match that outgrows the whole allowance is cut off, and still plays.
		_, file := start(a, "", true, data[:len(data)-500])
		if _, err := file.Write(make([]byte, each)); !errors.Is(err, ErrFull) || file.Close() != nil || a.recent()[0].Ending != cutOff {
			t.Errorf("%v, and %+v", err, a.recent())
		}
		if _, err := os.Stat(mine); err != nil {
			t.Error(err)
		}
	})
}

func TestAFolderWithANewerMatchIsRefusedAndKept(t *testing.T) {
	for want, files := range map[string]map[string]string{
		".json: made by a newer release of Backstep: its format version is 99, and this release reads up to": {
			resultExt: `{"players":{"red":[]},"version":99,"outcome":"draw"}`, replayExt: string(played()),
		},
		".bsr: made by a newer release of Backstep: its sim version is 99, and this release reads up to": {
			resultExt: `{"version":1}`, replayExt: "# backstep checksum log 1\n# sim: 99\n",
		},
	} {
		dir, id := t.TempDir(), newID(time.Now())
		for extension, text := range files {
			must(0, os.WriteFile(filepath.Join(dir, id+extension), []byte(text), 0o600))
		}
		// With no room at all, a match that was taken for one of ours would go.
		if _, err := Open(dir, 0); err == nil || !strings.Contains(err.Error(), id+want) {
			t.Errorf("got %v, want %q", err, want)
		}
		for extension, text := range files {
			if kept, err := os.ReadFile(filepath.Join(dir, id+extension)); string(kept) != text {
				t.Errorf("the %s file holds %.60q (%v)", extension, kept, err)
			}
		}
	}
}

func TestTheFirstReleasesFolderOpensWhole(t *testing.T) {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS("../../testkit/golden/testdata/v1/server")))
	a := open(t, dir, 1<<30)
	want := listing{"20261225-151955-5UFRA65Z52TELSPHZIMTP2C4Z2", result{
		Version: 1, Title: "Friday night", Public: true, Ending: forfeit, Date: time.Date(2026, 12, 25, 15, 30, 0, 0, time.UTC),
		Mode: "duel", Stage: "Bare Floor", Players: []player{{Name: "Ada", Fighter: "Atlas Zoë"}, {Name: "Sam", Fighter: "Plain Jo"}},
		Winners: []int{2}, Frames: 150, Checksum: "fe977f25e10599db",
	}}
	if got := a.recent(); !reflect.DeepEqual(got, []listing{want}) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if code, body := get(a, "matches/"+want.ID+replayExt); code != http.StatusOK || must(replay.Read(strings.NewReader(body))).Verify() != nil {
		t.Errorf("its replay has the status %d, or does not verify", code)
	}
}

func TestThePageMayLoadTheTabsIconAndNoScript(t *testing.T) {
	answer := httptest.NewRecorder()
	(*Archive)(nil).servePage(answer, httptest.NewRequest(http.MethodGet, "/matches", nil))
	policy := answer.Header().Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'none'; img-src 'self';") || strings.Contains(policy, "script-src") {
		t.Errorf("the policy is %q", policy)
	}
}
