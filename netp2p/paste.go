package netp2p

import (
	"cmp"
	"context"
	"encoding/json"
	"hash/crc32"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/netfault"
	"github.com/backstep-game/backstep/internal/netstack"
	"github.com/backstep-game/backstep/signaling"
)

const (
	// codeLife is how long either side waits for the chat.
	codeLife   = 10 * time.Minute
	gatherWait = 3 * time.Second
	// A browser gives a candidate up after some seconds, so it gets them afresh.
	retryCandidatesEvery = 5 * time.Second
)

var errCodeExpired = netfault.New(ErrNoRoute, nil, "no connection was made while the codes lasted, so start again with new ones")

// HostByCode opens a room for two with no server at all. Its Invite is an offer
// code, which the guest passes to JoinByCode; the guest's Invite is a reply code,
// which the host passes to TakeReply. Each is good for ten minutes.
//
// The codes hold this machine's addresses. They work across the internet only if
// c.ICEServers names a STUN server. With nobody to signal through, such a link
// rides out an outage but not a change of address or a crash.
func HostByCode(ctx context.Context, c Config) (*Room, error) {
	return openByCode(ctx, c, &pasted{seat: signaling.HostSeat, marker: offerMarker, tag: gameTag(c.Game)}, nil)
}

// JoinByCode answers an offer code, however a chat has wrapped or spaced it.
func JoinByCode(ctx context.Context, offer string, c Config) (*Room, error) {
	theirs, err := parseCode(offer, offerMarker)
	if err != nil {
		return nil, err
	}
	if theirs.tag != gameTag(c.Game) {
		return nil, signaling.ErrMismatch
	}
	return openByCode(ctx, c, &pasted{seat: 1, marker: replyMarker, tag: replyTag(theirs)}, &theirs)
}

// TakeReply gives a room from HostByCode its guest's reply code, after which
// Accept has the link or ErrNoRoute. It does not wait, and after an error it can
// be called again.
func (r *Room) TakeReply(reply string) error {
	p, ok := r.client.(*pasted)
	if !ok || p.seat != signaling.HostSeat {
		return badOption("only a room that made an offer code takes a reply")
	}
	theirs, err := parseCode(reply, replyMarker)
	if err != nil {
		return err
	}
	if theirs.tag != replyTag(p.ours) {
		return badCode("that reply is to another offer, so send your code again")
	}
	select {
	case p.theirs <- theirs:
	default:
	}
	return nil
}

func gameTag(game string) uint32 { return crc32.ChecksumIEEE([]byte(game)) }

func replyTag(offer code) uint32 { return crc32.ChecksumIEEE(offer.fingerprint[:]) }

func openByCode(ctx context.Context, c Config, p *pasted, theirs *code) (*Room, error) {
	if c.Spectate || c.Referee || c.Players > 2 || c.Token != "" {
		return nil, badOption("codes join two players and no more, so use an invite for this")
	}
	r, err := newRoom(ctx, c)
	if err != nil {
		return nil, err
	}
	if c.RelayOnly && !slices.ContainsFunc(r.servers, isRelay) {
		return nil, badOption("hiding your address needs a TURN server")
	}
	p.events, p.theirs = make(chan signaling.Event), make(chan code, 1)
	p.gathered, p.closed = make(chan struct{}, 1), make(chan struct{})
	if theirs != nil {
		p.theirs <- *theirs
	}
	r.client, r.byCode = p, true
	r.running.Go(p.run)
	r.running.Go(r.run)
	select {
	case <-ctx.Done():
	case <-p.gathered:
	case <-time.After(gatherWait):
	}
	p.mu.Lock()
	p.ours, err = newCode(p.tag, p.sdp, p.candidates)
	p.mu.Unlock()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		_ = r.Close()
		return nil, err
	}
	r.code = p.ours.format(p.marker)
	return r, nil
}

// pasted stands in for the server: it turns a keeper's signals into our code,
// and the other side's code into signals.
type pasted struct {
	seat     int
	marker   string
	tag      uint32
	ours     code
	theirs   chan code
	events   chan signaling.Event
	gathered chan struct{}
	closed   chan struct{}
	closing  sync.Once

	mu         sync.Mutex
	sdp        string
	candidates []string
}

func (p *pasted) run() {
	defer close(p.events)
	peer := signaling.Peer{Seat: 1 - p.seat, Instance: "code", Offer: p.seat == signaling.HostSeat}
	tell := func(kind signaling.EventKind, s signal) {
		s.Attempt = 1
		data, _ := json.Marshal(s)
		p.events <- signaling.Event{Kind: kind, Peer: peer, Data: data}
	}
	tell(signaling.PeerPresent, signal{})
	var theirs code
	select {
	case <-p.closed:
		return
	case theirs = <-p.theirs:
	}
	if peer.Offer {
		tell(signaling.PeerSignal, signal{Answer: theirs.sdp(replyMarker)})
	} else {
		tell(signaling.PeerSignal, signal{Offer: theirs.sdp(offerMarker)})
	}
	for round := range int(codeLife / retryCandidatesEvery) {
		for i, n := range theirs.candidates {
			tell(signaling.PeerSignal, signal{Candidate: n.text(1 + round*maxCodeCandidates + i)})
		}
		select {
		case <-p.closed:
			return
		case <-time.After(retryCandidatesEvery):
		}
	}
	<-p.closed
}

func (p *pasted) Signal(_ signaling.Peer, data json.RawMessage) error {
	var s signal
	err := json.Unmarshal(data, &s)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sdp = cmp.Or(p.sdp, s.Offer, s.Answer)
	p.candidates = append(p.candidates, s.Candidate)
	if s.Gathered && len(p.gathered) == 0 {
		p.gathered <- struct{}{}
	}
	return err
}

func (p *pasted) Close() error {
	p.closing.Do(func() { close(p.closed) })
	return nil
}

func (p *pasted) Seat() int                       { return p.seat }
func (p *pasted) Events() <-chan signaling.Event  { return p.events }
func (*pasted) Players() int                      { return 2 }
func (*pasted) Err() error                        { return ErrClosed }
func (*pasted) Invite() signaling.Invite          { return signaling.Invite{} }
func (*pasted) Token() string                     { return "" }
func (*pasted) Refereed() bool                    { return false }
func (*pasted) Listing() (_, _ string, _ bool)    { return "", "", false }
func (*pasted) ICEServers() []signaling.ICEServer { return nil }
func (*pasted) Lock(bool)                         {}
func (*pasted) Release(signaling.Peer)            {}
func (*pasted) Probe()                            {}

// localOnly reports whether our code has no address that the internet can reach.
func (p *pasted) localOnly() bool {
	return !slices.ContainsFunc(p.ours.candidates, func(n codeCandidate) bool {
		ip, _ := netip.AddrFromSlice([]byte(n.address))
		return n.kind&hiddenName == 0 && netstack.Public(ip)
	})
}
