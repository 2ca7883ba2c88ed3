package cli

import "testing"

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
