package rooms

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strings"
)

// A Token proves a right to a seat without the server having to remember it.
// The host's key is the room's secret, and a guest's key is signed with it, so
// a host that returns to a restarted server makes every token good again.
type Token struct {
	Code string
	Seat int
	// Generation grows each time the seat changes hands; the latest holder wins.
	Generation int64
	Key        string
}

func (t Token) String() string {
	return fmt.Sprintf("1.%s.%d.%d.%s", t.Code, t.Seat, t.Generation, t.Key)
}

// ParseToken reads what String wrote.
func ParseToken(text string) (t Token, ok bool) {
	text = strings.TrimSpace(text)
	if len(text) > 128 {
		return Token{}, false
	}
	_, err := fmt.Sscanf(strings.ReplaceAll(text, ".", " "), "1 %s %d %d %s", &t.Code, &t.Seat, &t.Generation, &t.Key)
	return t, err == nil && t.String() == text && validSeat(t.Seat) && len(t.Key) >= 26 &&
		ValidCode(t.Code) && t.Code == strings.ToUpper(t.Code)
}

// HoldsSecret reports whether t holds the room's secret. A refereed room's host is
// not trusted with it, and has a generation like any guest.
func (t Token) HoldsSecret() bool { return t.Seat == HostSeat && t.Generation == 0 }

// SignedBy returns t with the key that a room with this secret gives it.
func (t Token) SignedBy(secret string) Token {
	if t.HoldsSecret() {
		t.Key = secret
		return t
	}
	t.Key = ""
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(t.String()))
	t.Key = fmt.Sprintf("%x", mac.Sum(nil)[:16])
	return t
}

// ValidFor reports whether a room with this secret gave t out.
func (t Token) ValidFor(secret string) bool {
	return hmac.Equal([]byte(t.Key), []byte(t.SignedBy(secret).Key))
}
