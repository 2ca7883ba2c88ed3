package cli

import (
	"context"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/app/launch"
)

func TestBadUsageIsRefusedBeforeAnythingOpens(t *testing.T) {
	atHome(t)
	window := func(context.Context, launch.Request) error {
		t.Error("the window opened")
		return nil
	}
	for line, words := range map[string]string{
		"host --players 3":                               "arena",
		"host --mode arena --players 5":                  `--players: "5" is not a whole number from 2 to 4 (see backstep host --help)`,
		"host --mode arena --players 3 --bots 2":         "--bots must be 0 to 1",
		"host --mode arena --stage rooftop":              "not for this arena",
		"host --mode arena --teams 1,1":                  "same team",
		"host --mode arena --teams 1,1,2":                "teams for 3",
		"host --mode arena --kos 200":                    "1 to 99",
		"host --kos 3":                                   "not a duel",
		"local --mode brawl":                             "duel or arena",
		"join 127.0.0.1:9/r/abcd --spectate --bot 1":     "spectator",
		"host --mode arena --kos 0":                      "1 to 99",
		"host --mode arena --seconds 70000":              "1 to 999",
		"host --timeout 5":                               "like 30s",
		"host --frames":                                  "whole number",
		"host --title Finals":                            "need --server",
		"replay diff a":                                  "(see backstep replay diff --help)",
		"fuzz --speed 1":                                 "(see backstep fuzz --help)",
		"--headless":                                     "(see backstep --help)",
		"host --content \x1b[2J":                         `\x1b[2J`,
		"hots":                                           "hots",
		"join":                                           "invite",
		"join hello":                                     "not an invite",
		"host --frames 0":                                "--frames",
		"host --delay 17":                                "from 0 to 16",
		"host --delay -1":                                "from 0 to 16",
		"host --bot x":                                   "--bot",
		"host --timeout 1ms":                             "--timeout",
		"host --fighter vespr":                           `no fighter "vespr": did you mean "vesper"?`,
		"host --stage moon":                              "rooftop",
		"host --record no/such/a.bsr":                    "cannot record",
		"--record .":                                     "cannot record",
		"host --content nowhere":                         "nowhere",
		"host --headless --listen 127.0.0.1:0 --room no": "4 to 12",
		"host --listen 127.0.0.1:0 --server http://127.0.0.1:1": "can't be used together",
		"local --player keys":                "for 2 players, not 1",
		"local --player keys --player KEYS":  "cannot share",
		"local --player bot --player keys":   "bot:SEED",
		"local --headless":                   "bot:SEED",
		twoBots + "--bot 3":                  "no seat",
		twoBots + "--fighter rook,rook,rook": "3 times",
	} {
		o := runLine(t.Context(), window, line)
		if o.want(t, statusBadInput, words); o.stdout != "" || strings.Count(o.stderr, "\n") != 1 {
			t.Errorf("%s: got %+v, want one line on standard error", line, o)
		}
	}
	runLine(t.Context(), nil, "").want(t, statusBadInput, "no window")
}

func TestHelpAndVersionAnswerWhateverElseIsMissing(t *testing.T) {
	for line, words := range map[string]string{
		"--version": "backstep ", "join --version": "online 2.", "--version --json": `"sim":`, "--json --version": `"sim":`,
		"--help": "Exit status", "help": "Commands:", "help join": "--fighter", "replay diff -h": "<a> <b>", "fuzz --help": "Plant a known bug",
	} {
		if o := runLine(t.Context(), nil, line); o.status != statusFine || !strings.Contains(o.stdout, words) || o.stderr != "" {
			t.Errorf("%s: got %+v", line, o)
		}
	}
}

func TestTheLargestValuesCanBePlayed(t *testing.T) {
	atHome(t)
	runLine(t.Context(), nil, twoBots+"--mode arena --kos 99 --seconds 999 --teams 0,4 --delay 16 --frames 1").want(t, statusFine, "")
}

func TestATURNServerKeepsTheSchemeThatWasTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"ann:pw@relay.test:3478":       "turn:ann:pw@relay.test:3478",
		"turn:ann:pw@relay.test:3478":  "turn:ann:pw@relay.test:3478",
		"TURNS:ann:pw@relay.test:5349": "TURNS:ann:pw@relay.test:5349",
	} {
		if got := turnURL(typed); got != want {
			t.Errorf("--turn %s is %s, want %s", typed, got, want)
		}
	}
}
