// Package pastecode writes and reads the offer and the reply that two players
// paste to each other when they have no server. It makes no connection.
package pastecode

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

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

// Marker starts a code, and holds the format's version. Then comes, in base 32:
//
//	length (2) tag (4) fingerprint (32) ufrag password candidate... CRC-32 (4)
//
// Texts and addresses have a byte of length first. A candidate is its type (1),
// its port (2) and its address. Only letters and digits count, so whatever a
// chat adds between them does no harm.
type Marker string

// The markers.
const (
	Offer Marker = "OFFER1"
	Reply Marker = "REPLY1"
)

const (
	maxCandidates  = 6
	maxPastedBytes = 8 << 10
	// A browser hides its LAN address behind a UUID under .local.
	hiddenName = 0x80
)

var (
	codeEncoding   = base32.StdEncoding.WithPadding(base32.NoPadding)
	candidateTypes = []string{"host", "srflx", "relay"}

	notAlphanumeric = regexp.MustCompile(`[^A-Z0-9]+`)
	anyVersion      = regexp.MustCompile(`(OFFER|REPLY)[1-9][A-Z2-7]{21}`)
	iceText         = regexp.MustCompile(`^[A-Za-z0-9+/]{4,255}$`)
	candidateText   = regexp.MustCompile(`(?i)^\S+ 1 udp \d+ (\S+) (\d+) typ (\w+)`)
)

// Code is the little of a session description that differs between sessions.
type Code struct {
	// Tag is a hash of the game in an offer, and of the offer in a reply.
	Tag             uint32
	fingerprint     [32]byte
	ufrag, password string
	candidates      []candidate
}

type candidate struct {
	kind    byte // an index of candidateTypes, and perhaps hiddenName
	port    uint16
	address string // 4 or 16 bytes
}

func badCode(format string, args ...any) error {
	return neterror.New(neterror.ErrBadInvite, nil, format, args...)
}

func squeeze(text string) string {
	return notAlphanumeric.ReplaceAllString(strings.ToUpper(text[:min(len(text), maxPastedBytes)]), "")
}

// IsOffer reports whether pasted text holds an offer code, of any version,
// rather than an invite.
func IsOffer(text string) bool {
	return slices.ContainsFunc(anyVersion.FindAllString(squeeze(text), -1), func(found string) bool { return strings.HasPrefix(found, "OFFER") })
}

// GameTag returns the Tag of a game's offers.
func GameTag(game string) uint32 { return crc32.ChecksumIEEE([]byte(game)) }

// ReplyTag returns the Tag of a reply to c.
func (c Code) ReplyTag() uint32 { return crc32.ChecksumIEEE(c.fingerprint[:]) }

// LocalOnly reports whether c has no address that the internet can reach.
func (c Code) LocalOnly() bool {
	return !slices.ContainsFunc(c.candidates, func(n candidate) bool {
		ip, _ := netip.AddrFromSlice([]byte(n.address))
		return n.kind&hiddenName == 0 && sockets.Public(ip)
	})
}

// Candidates returns c's addresses as ICE writes them. A browser ignores one that
// it has seen, so each round gives them new foundations.
func (c Code) Candidates(round int) (texts []string) {
	for i, n := range c.candidates {
		texts = append(texts, n.text(1+round*maxCandidates+i))
	}
	return texts
}

// Format returns the text to paste.
func (c Code) Format(marker Marker) string {
	b := append(binary.BigEndian.AppendUint32(make([]byte, 2), c.Tag), c.fingerprint[:]...)
	for _, text := range []string{c.ufrag, c.password} {
		b = append(append(b, byte(len(text))), text...)
	}
	for _, n := range c.candidates {
		b = append(append(binary.BigEndian.AppendUint16(append(b, n.kind), n.port), byte(len(n.address))), n.address...)
	}
	binary.BigEndian.PutUint16(b, uint16(len(b)+4))
	return string(marker) + "-" + codeEncoding.EncodeToString(binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b)))
}

// Parse finds a code among other words.
func Parse(text string, marker Marker) (Code, error) {
	names := map[Marker]string{Offer: "an offer code", Reply: "a reply code"}
	squeezed := squeeze(text)
	pieces := strings.Split(squeezed, string(marker))[1:]
	for _, piece := range pieces {
		if c, ok := decodeCode(piece); ok {
			return c, nil
		}
	}
	if len(pieces) > 0 {
		return Code{}, badCode("the code is cut short or has changed, so copy all of it again")
	}
	for other, name := range names {
		if strings.Contains(squeezed, string(other)) {
			return Code{}, badCode("that is %s, and what is needed here is %s", name, names[marker])
		}
	}
	if anyVersion.MatchString(squeezed) {
		return Code{}, neterror.New(neterror.ErrMismatch, nil, "that code was made by a newer release, so update your game")
	}
	return Code{}, badCode("that is not %s, which starts with %s", names[marker], marker)
}

func decodeCode(text string) (c Code, ok bool) {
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
	c.Tag, c.fingerprint, b = binary.BigEndian.Uint32(b[2:]), [32]byte(b[6:]), b[38:size-4]
	field := func() (text string) {
		if len(b) > 0 && int(b[0]) < len(b) {
			text, b = string(b[1:1+int(b[0])]), b[1+int(b[0]):]
		}
		return text
	}
	c.ufrag, c.password = field(), field()
	for len(b) > 3 && len(c.candidates) < maxCandidates {
		n := candidate{kind: b[0], port: binary.BigEndian.Uint16(b[1:])}
		b = b[3:]
		n.address = field()
		if int(n.kind&^hiddenName) >= len(candidateTypes) || len(n.address) != 16 && (len(n.address) != 4 || n.kind&hiddenName != 0) {
			return c, false
		}
		c.candidates = append(c.candidates, n)
	}
	return c, len(b) == 0 && iceText.MatchString(c.ufrag) && iceText.MatchString(c.password)
}

// New keeps what matters of our own description and candidates.
func New(tag uint32, sdp string, candidates []string) (Code, error) {
	attribute := func(prefix string) string {
		_, rest, _ := strings.Cut(sdp, "a="+prefix)
		value, _, _ := strings.Cut(rest, "\r\n")
		return value
	}
	c := Code{Tag: tag, ufrag: attribute("ice-ufrag:"), password: attribute("ice-pwd:")}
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
		return c, neterror.New(neterror.ErrNoRoute, nil, "this machine has no address that could go in a code")
	}
	// If some must go, keep those that work from outside, and then IPv4.
	slices.SortStableFunc(c.candidates, func(a, b candidate) int {
		return 100*(int(b.kind&^hiddenName)-int(a.kind&^hiddenName)) + len(a.address) - len(b.address)
	})
	c.candidates = c.candidates[:min(len(c.candidates), maxCandidates)]
	return c, nil
}

func parseCandidate(text string) (n candidate, ok bool) {
	found := candidateText.FindStringSubmatch(text)
	if found == nil {
		return n, false
	}
	port, err := strconv.ParseUint(found[2], 10, 16)
	kind := slices.Index(candidateTypes, found[3])
	n = candidate{kind: byte(kind), port: uint16(port)}
	if ip, err := netip.ParseAddr(found[1]); err == nil {
		n.address = string(ip.AsSlice())
	} else if id, err := uuid.Parse(strings.TrimSuffix(found[1], ".local")); err == nil {
		n.kind, n.address = n.kind|hiddenName, string(id[:])
	}
	return n, err == nil && kind >= 0 && n.address != ""
}

func (n candidate) text(foundation int) string {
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

// SDP rebuilds the description. The host starts DTLS, since a guest that did
// would back off further and further while its reply sat in the chat.
func (c Code) SDP(marker Marker) string {
	setup := map[Marker]string{Offer: "active", Reply: "passive"}[marker]
	return strings.Join([]string{
		"v=0", "o=- 1 1 IN IP4 0.0.0.0", "s=-", "t=0 0", "a=group:BUNDLE 0",
		"m=application 9 UDP/DTLS/SCTP webrtc-datachannel", "c=IN IP4 0.0.0.0", "a=mid:0", "a=setup:" + setup,
		"a=ice-ufrag:" + c.ufrag, "a=ice-pwd:" + c.password, "a=ice-options:trickle",
		"a=fingerprint:sha-256 " + strings.ReplaceAll(fmt.Sprintf("% X", c.fingerprint), " ", ":"),
		"a=sctp-port:5000", "a=max-message-size:65536", "",
	}, "\r\n")
}
