package netp2p

import (
	"encoding/base32"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/backstep-game/backstep/internal/netfault"
	"github.com/backstep-game/backstep/signaling"
)

// A code is a marker, which holds the format's version, and then in base 32:
//
//	length (2) tag (4) fingerprint (32) ufrag password candidate... CRC-32 (4)
//
// Texts and addresses have a byte of length first. A candidate is its type (1),
// its port (2) and its address. Only letters and digits count, so whatever a
// chat adds between them does no harm.
const (
	offerMarker = "OFFER1"
	replyMarker = "REPLY1"

	maxCodeCandidates = 6
	maxPastedBytes    = 8 << 10
	// A browser hides its LAN address behind a UUID under .local.
	hiddenName = 0x80
)

var (
	codeEncoding   = base32.StdEncoding.WithPadding(base32.NoPadding)
	candidateTypes = []string{"host", "srflx", "relay"}

	notAlphanumeric = regexp.MustCompile(`[^A-Z0-9]+`)
	iceText         = regexp.MustCompile(`^[A-Za-z0-9+/]{4,255}$`)
	candidateText   = regexp.MustCompile(`(?i)^\S+ 1 udp \d+ (\S+) (\d+) typ (\w+)`)
)

// code is the little of a session description that differs between sessions.
type code struct {
	// tag is a hash of the game in an offer, and of the offer in a reply.
	tag             uint32
	fingerprint     [32]byte
	ufrag, password string
	candidates      []codeCandidate
}

type codeCandidate struct {
	kind    byte // an index of candidateTypes, and perhaps hiddenName
	port    uint16
	address string // 4 or 16 bytes
}

func badCode(format string, args ...any) error {
	return netfault.New(signaling.ErrBadInvite, nil, format, args...)
}

func squeeze(text string) string {
	return notAlphanumeric.ReplaceAllString(strings.ToUpper(text[:min(len(text), maxPastedBytes)]), "")
}

// IsOffer reports whether pasted text holds an offer code, for JoinByCode,
// rather than an invite.
func IsOffer(text string) bool {
	_, rest, found := strings.Cut(squeeze(text), offerMarker)
	return found && len(rest) > 20
}

func (c code) format(marker string) string {
	b := append(binary.BigEndian.AppendUint32(make([]byte, 2), c.tag), c.fingerprint[:]...)
	for _, text := range []string{c.ufrag, c.password} {
		b = append(append(b, byte(len(text))), text...)
	}
	for _, n := range c.candidates {
		b = append(append(binary.BigEndian.AppendUint16(append(b, n.kind), n.port), byte(len(n.address))), n.address...)
	}
	binary.BigEndian.PutUint16(b, uint16(len(b)+4))
	return marker + "-" + codeEncoding.EncodeToString(binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b)))
}

// parseCode finds a code among other words.
func parseCode(text, marker string) (code, error) {
	names := map[string]string{offerMarker: "an offer code", replyMarker: "a reply code"}
	squeezed := squeeze(text)
	pieces := strings.Split(squeezed, marker)[1:]
	for _, piece := range pieces {
		if c, ok := decodeCode(piece); ok {
			return c, nil
		}
	}
	if len(pieces) > 0 {
		return code{}, badCode("the code is cut short or has changed, so copy all of it again")
	}
	for other, name := range names {
		if strings.Contains(squeezed, other) {
			return code{}, badCode("that is %s, and what is needed here is %s", name, names[marker])
		}
	}
	return code{}, badCode("that is not %s, which starts with %s", names[marker], marker)
}

func decodeCode(text string) (c code, ok bool) {
	const shortest = 2 + 4 + 32 + 4
	b, err := codeEncoding.DecodeString(text[:min(len(text), 8)])
	if err != nil || len(b) < 2 {
		return c, false
	}
	size := int(binary.BigEndian.Uint16(b))
	b, err = codeEncoding.DecodeString(text[:min(len(text), codeEncoding.EncodedLen(size))])
	if err != nil || len(b) != size || size < shortest || crc32.ChecksumIEEE(b[:size-4]) != binary.BigEndian.Uint32(b[size-4:]) {
		return c, false
	}
	c.tag, c.fingerprint, b = binary.BigEndian.Uint32(b[2:]), [32]byte(b[6:]), b[38:size-4]
	field := func() (text string) {
		if len(b) > 0 && int(b[0]) < len(b) {
			text, b = string(b[1:1+int(b[0])]), b[1+int(b[0]):]
		}
		return text
	}
	c.ufrag, c.password = field(), field()
	for len(b) > 3 && len(c.candidates) < maxCodeCandidates {
		n := codeCandidate{kind: b[0], port: binary.BigEndian.Uint16(b[1:])}
		b = b[3:]
		n.address = field()
		if int(n.kind&^hiddenName) >= len(candidateTypes) || len(n.address) != 16 && (len(n.address) != 4 || n.kind&hiddenName != 0) {
			return c, false
		}
		c.candidates = append(c.candidates, n)
	}
	return c, len(b) == 0 && iceText.MatchString(c.ufrag) && iceText.MatchString(c.password)
}

// newCode keeps what matters of our own description and candidates.
func newCode(tag uint32, sdp string, candidates []string) (code, error) {
	attribute := func(prefix string) string {
		_, rest, _ := strings.Cut(sdp, "a="+prefix)
		value, _, _ := strings.Cut(rest, "\r\n")
		return value
	}
	c := code{tag: tag, ufrag: attribute("ice-ufrag:"), password: attribute("ice-pwd:")}
	fingerprint, err := hex.DecodeString(strings.ReplaceAll(attribute("fingerprint:sha-256 "), ":", ""))
	if err != nil || copy(c.fingerprint[:], fingerprint) != len(c.fingerprint) {
		return c, errors.New("this WebRTC has no SHA-256 fingerprint")
	}
	for _, text := range candidates {
		if n, ok := parseCandidate(text); ok && !slices.Contains(c.candidates, n) {
			c.candidates = append(c.candidates, n)
		}
	}
	if len(c.candidates) == 0 {
		return c, netfault.New(ErrNoRoute, nil, "this machine has no address that could go in a code")
	}
	// If some must go, keep those that work from outside, and then IPv4.
	slices.SortStableFunc(c.candidates, func(a, b codeCandidate) int {
		return 100*(int(b.kind&^hiddenName)-int(a.kind&^hiddenName)) + len(a.address) - len(b.address)
	})
	c.candidates = c.candidates[:min(len(c.candidates), maxCodeCandidates)]
	return c, nil
}

func parseCandidate(text string) (n codeCandidate, ok bool) {
	found := candidateText.FindStringSubmatch(text)
	if found == nil {
		return n, false
	}
	port, err := strconv.ParseUint(found[2], 10, 16)
	kind := slices.Index(candidateTypes, found[3])
	n = codeCandidate{kind: byte(kind), port: uint16(port)}
	if ip, err := netip.ParseAddr(found[1]); err == nil {
		n.address = string(ip.AsSlice())
	} else if id, err := uuid.Parse(strings.TrimSuffix(found[1], ".local")); err == nil {
		n.kind, n.address = n.kind|hiddenName, string(id[:])
	}
	return n, err == nil && kind >= 0 && n.address != ""
}

// text returns the candidate as ICE writes it. A browser ignores one that it has
// seen, unless its foundation is new.
func (n codeCandidate) text(foundation int) string {
	ip, _ := netip.AddrFromSlice([]byte(n.address))
	kind, address := int(n.kind&^hiddenName), ip.String()
	if n.kind&hiddenName != 0 {
		address = uuid.UUID(ip.As16()).String() + ".local"
	}
	text := fmt.Sprintf("candidate:%d 1 udp %d %s %d typ %s", foundation, []int{126, 100, 2}[kind]<<24|0xffff, address, n.port, candidateTypes[kind])
	if kind > 0 {
		text += " raddr 0.0.0.0 rport 0"
	}
	return text
}

// sdp rebuilds the description. The host starts DTLS, since a guest that did
// would back off further and further while its reply sat in the chat.
func (c code) sdp(marker string) string {
	setup := map[string]string{offerMarker: "active", replyMarker: "passive"}[marker]
	return strings.Join([]string{
		"v=0", "o=- 1 1 IN IP4 0.0.0.0", "s=-", "t=0 0", "a=group:BUNDLE 0",
		"m=application 9 UDP/DTLS/SCTP webrtc-datachannel", "c=IN IP4 0.0.0.0", "a=mid:0", "a=setup:" + setup,
		"a=ice-ufrag:" + c.ufrag, "a=ice-pwd:" + c.password, "a=ice-options:trickle",
		"a=fingerprint:sha-256 " + strings.ReplaceAll(fmt.Sprintf("% X", c.fingerprint), " ", ":"),
		"a=sctp-port:5000", "a=max-message-size:65536", "",
	}, "\r\n")
}
