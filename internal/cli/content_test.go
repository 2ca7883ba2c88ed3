package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func writeContent(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

const kitFile = `format = 1
fighter = "kit"
movement.walk = 250.5

[moves.poke]
input = "2L"
startup = 5
active = 2
recovery = 9
damage = 25
guard = "low"
on_hit = 3
on_block = -2
box = [0, 0, 90, 30]
`

func TestMovesListsAnAddedFighter(t *testing.T) {
	dir := t.TempDir()
	writeContent(t, dir, "mine.toml", kitFile)
	table, _ := runWanting(t, statusFine, "moves", "--content", dir)
	if !regexp.MustCompile(`Kit \(kit\), 1000 health\n.*\n +Poke +2L +5 +2 +9 +25 +\+3 +-2 +low\n`).MatchString(table) {
		t.Errorf("got\n%s", table)
	}

	type move struct {
		Name                              string
		Startup, Active, Recovery, Damage int
	}
	var list []struct {
		Fighter string
		Moves   []move
	}
	text, _ := runWanting(t, statusFine, "moves", "--content", dir, "--json")
	if err := json.Unmarshal([]byte(text), &list); err != nil {
		t.Fatal(err)
	}
	if kit := list[len(list)-1]; list[0].Fighter != "rook" || kit.Fighter != "kit" || kit.Moves[0] != (move{"Poke", 5, 2, 9, 25}) {
		t.Errorf("got %+v", list)
	}
}

func TestExportedFilesPassCheckAndAreNeverOverwritten(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	listing, _ := runWanting(t, statusFine, "moves", "--export", dir)
	paths := strings.Split(strings.TrimSpace(listing), "\n")
	text, _ := runWanting(t, statusFine, append([]string{"check"}, paths...)...)
	if fighters, stages := strings.Count(text, ": ok, fighter "), strings.Count(text, ": ok, stage "); fighters != 6 || stages < 3 {
		t.Errorf("%d fighters and %d stages passed", fighters, stages)
	}
	writeContent(t, dir, "rook.toml", kitFile)
	if _, errs := runWanting(t, statusBadInput, "moves", "--export", dir); !strings.Contains(errs, "rook.toml differs") {
		t.Errorf("got %s", errs)
	}
}

func TestCheckSaysWhatItUnderstood(t *testing.T) {
	for text, want := range map[string]string{
		kitFile: `ok, fighter kit\n(?s:.*)walk +250.5 forward(?s:.*)Poke +2L`,
		"format = 1\nstage = 'pier'\nwidth = 900":  `ok, stage pier\n(?s:.*)width +900\n`,
		"version = 1\ndelay = 3\nkeys.light = 'Q'": `ok, settings\n(?s:.*)delay +3\n(?s:.*)light +keys \[Q\]`,
	} {
		got, _ := runWanting(t, statusFine, "check", writeContent(t, t.TempDir(), "f.toml", text))
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got\n%swant %s", got, want)
		}
	}
}

func TestCheckUnderstandsProgress(t *testing.T) {
	dir := t.TempDir()
	for _, test := range []struct{ name, text, want string }{
		{"progress.toml", "version = 1", "ok, progress"},
		{"copy.toml", "version = 1\n[ladders.hard]\nfighter = 'halo'\nrung = 2", `hard: fighter "halo", rung 2`},
		{"typo.toml", "version = 1\ntutorial_done = true\n[ladders.hard]\nrugn = 2", "typo.toml:4"},
	} {
		var out strings.Builder
		_ = (&checkCommand{Files: []string{writeContent(t, dir, test.name, test.text)}}).Run(&Env{Stdout: &out, Stderr: &out})
		if !strings.Contains(out.String(), test.want) {
			t.Errorf("got %q, want %q", out.String(), test.want)
		}
	}
}

func TestCheckGoesOnPastBadFiles(t *testing.T) {
	dir := t.TempDir()
	args := []string{
		"check", "--json",
		writeContent(t, dir, "typo.toml", strings.Replace(kitFile, "fighter", "figther", 1)),
		writeContent(t, dir, "settings.toml", "version = 1\n[volume]\nmusic = 101"),
		writeContent(t, dir, "empty.toml", ""),
		filepath.Join(dir, "absent.toml"),
		writeContent(t, dir, "good.toml", kitFile),
	}
	text, errs := runWanting(t, statusBadInput, args...)
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, want := range []string{"typo.toml:2: figther: unknown key", "settings.toml:3: volume.music: must be from 0 to 100", "no keys", "absent.toml", ""} {
		var got checked
		if err := json.Unmarshal([]byte(lines[i]), &got); err != nil {
			t.Fatal(err)
		}
		if got.File != args[2+i] || got.OK != (want == "") || !strings.Contains(got.Error, want) || !strings.Contains(errs, want) {
			t.Errorf("got %+v, want %q there and in %q", got, want, errs)
		}
	}
}
