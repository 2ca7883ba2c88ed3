package rooms

import (
	"io"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

// Invite says where a room is.
type Invite struct {
	Server string // such as "http://192.168.1.5:7777", with no slash at the end
	Code   string // in capitals
	// Local, if it is valid, is the private IPv4 address of a server that is behind a
	// router. Many routers do not pass on what their own network sends to Server.
	Local netip.Addr
}

// String returns the invite as people share it: http://HOST:PORT/r/CODE, and then
// "#" and any Local. Browsers and older releases ignore that part.
func (i Invite) String() string {
	text := i.Server + "/r/" + i.Code
	if i.Local.IsValid() {
		text += "#" + i.Local.String()
	}
	return text
}

// WithLocal returns the invite with a Local, unless the address cannot be one.
func (i Invite) WithLocal(ip netip.Addr) Invite {
	if ip.Is4() && ip.IsPrivate() && strings.HasPrefix(i.Server, "http://") {
		i.Local = ip
	}
	return i
}

// At returns the invite to the same port and room at another address of the machine.
func (i Invite) At(ip netip.Addr) Invite {
	_, port, _ := net.SplitHostPort(i.Address())
	return Invite{Server: "http://" + net.JoinHostPort(ip.String(), port), Code: i.Code}
}

const (
	maxInviteBytes = 2048
	// A code has 50 random bits. I, O, 0 and 1 look alike, and are left out.
	codeLength   = 10
	codeAlphabet = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
)

var (
	codePattern   = regexp.MustCompile(`^[A-Za-z0-9]{4,12}$`)
	hostPattern   = regexp.MustCompile(`^[\pL\pN_-]+(\.[\pL\pN_-]+)*\.?$`)
	prefixPattern = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)
	invitePattern = regexp.MustCompile(`(?i)((?:[a-z]+://)?(?:\[[0-9a-f:.]+\]|[\pL\pN][\pL\pN._-]*)(?::\w+)?(?:/[\w.~-]+)*?)/+r/([\pL\pN]*)` +
		`(?:/?(?:\?[^\s#]*)?#(\d+\.\d+\.\d+\.\d+))?`)
)

// ParseInvite finds the invite in text as people paste it: inside a sentence,
// quotes or brackets, broken by spaces, in any letter case, or with no scheme.
func ParseInvite(text string) (Invite, error) {
	if len(text) > maxInviteBytes {
		return Invite{}, neterror.ErrBadInvite
	}
	text = visible(text)
	found := invitePattern.FindStringSubmatch(text)
	if whole := invitePattern.FindStringSubmatch(strings.Join(strings.Fields(text), "")); whole != nil && wasCut(found, whole) {
		found = whole
	}
	if found == nil {
		return Invite{}, neterror.ErrBadInvite
	}
	server, ok := parseServer(found[1])
	if !ok {
		return Invite{}, neterror.New(neterror.ErrBadInvite, nil, "the invite's address, %q, is not like http://HOST:PORT", found[1])
	}
	if !ValidCode(found[2]) {
		return Invite{}, neterror.New(neterror.ErrBadInvite, nil, "the invite's code, %q, is not 4 to 12 letters or digits", found[2])
	}
	local, _ := netip.ParseAddr(found[3])
	return Invite{Server: server, Code: strings.ToUpper(found[2])}.WithLocal(local), nil
}

// ParseInviteOrCode is ParseInvite, but also takes a bare code for a room on a
// server, which may be empty if none is known.
func ParseInviteOrCode(text, server string) (Invite, error) {
	code := strings.Trim(strings.Join(strings.Fields(visible(text)), ""), `"'“”.,!<>()`)
	// Words with spaces between are a code only if they add up to one of NewCode's.
	if !ValidCode(code) || len(strings.Fields(text)) > 1 && !isDrawn(code) {
		return ParseInvite(text)
	}
	if server == "" {
		return Invite{}, ErrBareCode
	}
	url, err := ServerURL(server)
	return Invite{Server: url, Code: strings.ToUpper(code)}, err
}

// ErrBareCode is the ErrBadInvite of a code for which no server is known.
var ErrBareCode = neterror.New(neterror.ErrBadInvite, nil, "%v, and a code alone needs a server", neterror.ErrBadInvite)

// visible drops the invisible characters that chat programs add to long words.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text)
}

// isDrawn reports whether NewCode could have made a code, in either case.
func isDrawn(code string) bool {
	return len(code) == codeLength && strings.Trim(strings.ToUpper(code), codeAlphabet) == ""
}

// wasCut tells an invite that a space or a line break cut from one among other
// words, given the matches with the spaces and without. A cut one lacks its
// start or its code, or its pieces add up to a code like those of NewCode.
func wasCut(found, whole []string) bool {
	if found == nil || len(found[2]) < 4 {
		return true
	}
	if !strings.Contains(found[1], "://") && (strings.Contains(whole[1], "://") || !strings.ContainsAny(found[1], ".:")) {
		return true
	}
	return len(found[2]) < codeLength && isDrawn(whole[2])
}

// parseServer returns a server's URL in the form that Invite.Server has.
func parseServer(text string) (string, bool) {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.User != nil {
		return "", false
	}
	scheme := strings.Replace(u.Scheme, "ws", "http", 1)
	prefix := strings.TrimRight(u.Path, "/")
	if scheme != "http" && scheme != "https" || !prefixPattern.MatchString(prefix) {
		return "", false
	}
	if _, err := netip.ParseAddr(u.Hostname()); err != nil && !hostPattern.MatchString(u.Hostname()) {
		return "", false
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return "", false
	}
	return scheme + "://" + strings.ToLower(strings.TrimSuffix(u.Host, ":")) + prefix, true
}

// LocalOnly reports whether the invite names an address that works only on
// this machine or its network. It asks nobody, so false does not promise that
// a router or firewall lets guests in.
func (i Invite) LocalOnly() bool {
	host, _, _ := net.SplitHostPort(i.Address())
	if ip, err := netip.ParseAddr(host); err == nil {
		return !sockets.Public(ip)
	}
	host = strings.TrimSuffix(host, ".")
	for _, suffix := range []string{".local", ".localhost", ".lan", ".internal", ".home.arpa"} {
		if strings.HasSuffix(host, suffix) {
			return true
		}
	}
	return !strings.Contains(host, ".")
}

// Address returns the server's HOST:PORT.
func (i Invite) Address() string {
	u, err := url.Parse(i.Server)
	switch {
	case err != nil:
		return ""
	case u.Port() != "":
		return u.Host
	case u.Scheme == "https":
		return net.JoinHostPort(u.Hostname(), "443")
	}
	return net.JoinHostPort(u.Hostname(), "80")
}

// ValidCode reports whether a room can have this code.
func ValidCode(code string) bool { return codePattern.MatchString(code) }

// NewCode draws a code from a source that never fails.
func NewCode(random io.Reader) string {
	code := make([]byte, codeLength)
	_, _ = io.ReadFull(random, code)
	for i, b := range code {
		code[i] = codeAlphabet[int(b)%len(codeAlphabet)]
	}
	return string(code)
}
