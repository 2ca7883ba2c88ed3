package rooms

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strings"
)

// A token proves a right to a seat without the server having to remember it.
// The host's key is the room's secret, and a guest's key is signed with it, so
// a host that returns to a restarted server makes every token good again.
type token struct {
	code string
	seat int
	// tenure grows each time the seat changes hands; the latest holder wins.
	tenure int64
	key    string
}

func (t token) String() string {
	return fmt.Sprintf("1.%s.%d.%d.%s", t.code, t.seat, t.tenure, t.key)
}

func parseToken(text string) (t token, ok bool) {
	text = strings.TrimSpace(text)
	if len(text) > 128 {
		return token{}, false
	}
	_, err := fmt.Sscanf(strings.ReplaceAll(text, ".", " "), "1 %s %d %d %s", &t.code, &t.seat, &t.tenure, &t.key)
	return t, err == nil && t.String() == text && validSeat(t.seat) && len(t.key) >= 26 &&
		codePattern.MatchString(t.code) && t.code == strings.ToUpper(t.code)
}

// founder reports whether t holds the room's secret. A refereed room's host is
// not trusted with it, and has a tenure like any guest.
func (t token) founder() bool { return t.seat == HostSeat && t.tenure == 0 }

// signedBy returns t with the key that a room with this secret gives it.
func (t token) signedBy(secret string) token {
	if t.founder() {
		t.key = secret
		return t
	}
	t.key = ""
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(t.String()))
	t.key = fmt.Sprintf("%x", mac.Sum(nil)[:16])
	return t
}

func (t token) validFor(secret string) bool {
	return hmac.Equal([]byte(t.key), []byte(t.signedBy(secret).key))
}
