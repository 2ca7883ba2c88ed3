package rooms

import (
	"errors"
	"strings"
	"testing"
	"unicode"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

var pasted = map[string][]string{
	"http://192.168.1.5:7777/r/TEST": {
		"http://192.168.1.5:7777/r/TEST",
		"  HTTP://192.168.1.5:7777/R/test \r\n",
		"\ufeff192.168.1.5:7777/r/Test",
		"http://192.168.1.5:7777/r/TEST/",
		"http://192.168.1.5:7777//r/TEST.",
		"<http://192.168.1.5:7777/r/TEST>",
		"“192.168.1.5:7777/r/TEST”!",
		"join me at http://192.168.1.5:7777/r/TEST, now",
		"join me at 192.168.1.5:7777/r/TEST now",
		"backstep join http://192.168.1.5:7777/r/TEST --spectate",
		"Invite:http://192.168.1.5:7777/r/TEST",
		"[play](http://192.168.1.5:7777/r/TEST)",
		"http://192.168.1.5:7777/r/TEST?utm_source=chat#top",
		"http://192.168.1.5:7777/r/TE\u200bST",
		"http://192.168.1.5:7777/r/\nTEST",
		"http://192.168.\n1.5:7777/r/TEST",
		"192.168.1.5: 7777/r/TEST",
		"http: //192.168.1.5 :7777 / r / TE ST",
		"ws://192.168.1.5:7777/r/TEST",
	},
	"http://192.168.1.5:7777/r/ABCDEFGHJK": {"http://192.168.1.5:7777/r/ABCDE\r\nFGHJK", "192.168.1.5:7777/r/abcde fghjk\n"},
	"http://203.0.113.7:7777/r/TEST#192.168.1.5": {
		"http://203.0.113.7:7777/r/TEST#192.168.1.5",
		"join me at 203.0.113.7:7777/r/test#192.168.1.5.",
		"<http://203.0.113.7:7777/r/TEST/?utm_source=chat#192.168.1.5>",
	},
	// Only a private address can be the local one.
	"http://203.0.113.7:7777/r/TEST": {
		"203.0.113.7:7777/r/TEST#127.0.0.1", "203.0.113.7:7777/r/TEST#169.254.1.1", "203.0.113.7:7777/r/TEST#203.0.113.8",
		"203.0.113.7:7777/r/TEST#example.org", "203.0.113.7:7777/r/TEST#192.168.1.500", "203.0.113.7:7777/r/TEST#192.168.",
	},
	"http://[fd00::2]:7777/r/TEST":      {"[FD00::2]:7777/r/test", "(http://[fd00::2]:7777/r/TEST)"},
	"https://example.org/r/TEST":        {"HTTPS://Example.ORG/r/test", "come https://example.org/r/TEST ok", "https://example.org/r/TEST#192.168.1.5"},
	"https://example.org/Play/r/TEST":   {"https://example.org/Play/r/TEST"},
	"http://localhost:1/r/ABCDEFGH1234": {"localhost:1/r/abcdefgh1234"},
}

func TestInvitesAsPeoplePasteThem(t *testing.T) {
	for want, texts := range pasted {
		for _, text := range texts {
			if got, err := ParseInvite(text); err != nil || got.String() != want {
				t.Errorf("%q read as %s, %v; want %s", text, got, err, want)
			}
		}
	}
}

func TestWhatIsNotAnInvite(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "looks like",
		"TEST":                             "looks like",
		"http://host:7777":                 "looks like",
		"http://host:7777/r/":              "code",
		"http://host:7777/r/ABC":           `"ABC"`,
		"http://host:7777/r/ABCDEFGHIJKLM": "4 to 12",
		"http://host:7777/r/TÉST":          "4 to 12",
		"http://host:77777/r/TEST":         "address",
		"http://host:0/r/TEST":             "address",
		"http://host:port/r/TEST":          "address",
		"ftp://host/r/TEST":                "address",
		"http://host/../r/TEST":            "address",
		strings.Repeat("a/", 1e6):          "looks like",
	} {
		if got, err := ParseInvite(text); !errors.Is(err, neterror.ErrBadInvite) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q read as %s, %v; want an error that says %s", text, got, err, want)
		}
	}
}

func TestABareCodeIsForTheKnownServer(t *testing.T) {
	for text, want := range map[string]string{
		"test":                      "https://example.org/play/r/TEST",
		" \"TE\u200bST\".\n":        "https://example.org/play/r/TEST",
		"abcde fghjk":               "https://example.org/play/r/ABCDEFGHJK",
		"192.168.1.5:7777/r/OTHER1": "http://192.168.1.5:7777/r/OTHER1",
	} {
		if got, err := ParseInviteOrCode(text, "HTTPS://example.org/play/"); err != nil || got.String() != want {
			t.Errorf("%q read as %s, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "abc", "join me now", "example.org", "ABCDEFGHIJKLM"} {
		if got, err := ParseInviteOrCode(text, "example.org"); !errors.Is(err, neterror.ErrBadInvite) {
			t.Errorf("%q read as %s, %v", text, got, err)
		}
	}
	if _, err := ParseInviteOrCode("TEST", ""); !errors.Is(err, ErrBareCode) || !errors.Is(err, neterror.ErrBadInvite) {
		t.Errorf("with no server: %v", err)
	}
	if _, err := ParseInviteOrCode("TEST", "ftp://example.org"); !errors.Is(err, neterror.ErrBadConfig) {
		t.Errorf("with a bad server: %v", err)
	}
}

func TestLocalOnly(t *testing.T) {
	for host, want := range map[string]bool{
		"127.0.0.1": true, "192.168.1.5": true, "10.0.0.1": true, "100.64.0.1": true, "169.254.0.1": true, "[fd00::2]": true,
		"localhost": true, "laptop": true, "laptop.local": true,
		"203.0.113.7": false, "[2001:db8::1]": false, "example.org": false,
	} {
		if got := (Invite{Server: "http://" + host + ":7777"}).LocalOnly(); got != want {
			t.Errorf("%s: %v", host, got)
		}
	}
}

func FuzzParseInvite(f *testing.F) {
	for _, texts := range pasted {
		for _, text := range texts {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		invite, err := ParseInviteOrCode(text, "example.org")
		if err != nil {
			if !errors.Is(err, neterror.ErrBadInvite) || strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Errorf("the error is %q", err)
			}
			return
		}
		if again, err := ParseInvite(invite.String()); again != invite {
			t.Errorf("%q read as %s, and that as %s, %v", text, invite, again, err)
		}
	})
}
