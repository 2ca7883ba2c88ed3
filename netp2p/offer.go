package netp2p

import (
	"cmp"
	"context"
	"encoding/json"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p/internal/pastecode"
)

const (
	// codeLife is how long either side waits for the chat.
	codeLife   = 10 * time.Minute
	gatherWait = 3 * time.Second
	// A browser gives a candidate up after some seconds, so it gets them afresh.
	retryCandidatesEvery = 5 * time.Second
)

var errCodeExpired = neterror.New(ErrNoRoute, nil, "no connection was made while the codes lasted, so start again with new ones")

// HostByOffer opens a room for two with no server at all. Its Invite is an offer
// code, which the guest passes to JoinByOffer; the guest's Invite is a reply code,
// which the host passes to TakeReply. Each is good for ten minutes.
//
// The codes hold this machine's addresses. They work across the internet only if
// c.ICEServers names a STUN server. With nobody to signal through, such a link
// rides out an outage but not a change of address or a crash, and Config's
// Token, Spectate, Refereed, Group and more than two Players are refused.
func HostByOffer(ctx context.Context, c Config) (*Room, error) {
	return openByOffer(ctx, c, &pasted{seat: rooms.HostSeat, marker: pastecode.Offer, tag: pastecode.GameTag(c.Game)}, nil)
}

// IsOffer reports whether pasted text holds an offer code, for JoinByOffer, and not
// an invite. A game can so take either in one box.
func IsOffer(text string) bool { return pastecode.IsOffer(text) }

// JoinByOffer answers the offer of HostByOffer, however a chat has wrapped or spaced
// it. The room's Invite is the reply to send back. In both, the room lasts until
// Close, and ctx bounds only the making of the code, which takes up to 3 s.
func JoinByOffer(ctx context.Context, offer string, c Config) (*Room, error) {
	theirs, err := pastecode.Parse(offer, pastecode.Offer)
	if err != nil {
		return nil, err
	}
	if theirs.Tag != pastecode.GameTag(c.Game) {
		return nil, ErrMismatch
	}
	return openByOffer(ctx, c, &pasted{seat: 1, marker: pastecode.Reply, tag: theirs.ReplyTag()}, &theirs)
}

// TakeReply gives a room from HostByOffer its guest's reply code, after which
// Accept has the link or ErrNoRoute. It does not wait, and after an error it can
// be called again.
func (r *Room) TakeReply(reply string) error {
	p, ok := r.client.(*pasted)
	if !ok || p.seat != rooms.HostSeat {
		return badConfig("only a room that made an offer code takes a reply")
	}
	theirs, err := pastecode.Parse(reply, pastecode.Reply)
	if err != nil {
		return err
	}
	if theirs.Tag != p.ours.ReplyTag() {
		return neterror.New(ErrBadInvite, nil, "that reply is to another offer, so send your code again")
	}
	select {
	case p.theirs <- theirs:
	default:
	}
	return nil
}

func openByOffer(ctx context.Context, c Config, p *pasted, theirs *pastecode.Code) (*Room, error) {
	if c.Spectate || c.Refereed || c.Group || c.Players > 2 || c.Token != "" {
		return nil, badConfig("codes join two players and no more, so use an invite for this")
	}
	r, err := newRoom(ctx, c)
	if err != nil {
		return nil, err
	}
	if c.RelayOnly && !slices.ContainsFunc(r.servers, isRelay) {
		return nil, badConfig("hiding your address needs a TURN server")
	}
	p.events, p.theirs = make(chan rooms.Event), make(chan pastecode.Code, 1)
	p.gathered, p.closed = make(chan struct{}, 1), make(chan struct{})
	if theirs != nil {
		p.theirs <- *theirs
	}
	r.client, r.byOffer = p, true
	r.running.Go(p.run)
	r.running.Go(r.run)
	select {
	case <-ctx.Done():
	case <-p.gathered:
	case <-time.After(gatherWait):
	}
	p.mu.Lock()
	p.ours, err = pastecode.New(p.tag, p.sdp, p.candidates)
	p.mu.Unlock()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		_ = r.Close()
		return nil, err
	}
	r.code = p.ours.Format(p.marker)
	return r, nil
}

// pasted stands in for the server: it turns a connector's signals into our code,
// and the other side's code into signals.
type pasted struct {
	seat     int
	marker   pastecode.Marker
	tag      uint32
	ours     pastecode.Code
	theirs   chan pastecode.Code
	events   chan rooms.Event
	gathered chan struct{}
	closed   chan struct{}
	closing  sync.Once

	mu         sync.Mutex
	sdp        string
	candidates []string
}

func (p *pasted) run() {
	defer close(p.events)
	peer := rooms.Peer{Seat: 1 - p.seat, Instance: "code", AwaitsOffer: p.seat == rooms.HostSeat}
	tell := func(kind rooms.EventKind, s signal) {
		s.Attempt = 1
		data, _ := json.Marshal(s)
		p.events <- rooms.Event{Kind: kind, Peer: peer, Data: data}
	}
	tell(rooms.PeerPresent, signal{})
	var theirs pastecode.Code
	select {
	case <-p.closed:
		return
	case theirs = <-p.theirs:
	}
	if peer.AwaitsOffer {
		tell(rooms.PeerSignal, signal{Answer: theirs.SDP(pastecode.Reply)})
	} else {
		tell(rooms.PeerSignal, signal{Offer: theirs.SDP(pastecode.Offer)})
	}
	for round := range int(codeLife / retryCandidatesEvery) {
		for _, candidate := range theirs.Candidates(round) {
			tell(rooms.PeerSignal, signal{Candidate: candidate})
		}
		select {
		case <-p.closed:
			return
		case <-time.After(retryCandidatesEvery):
		}
	}
	<-p.closed
}

func (p *pasted) Signal(_ rooms.Peer, data json.RawMessage) error {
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

func (p *pasted) Seat() int                     { return p.seat }
func (p *pasted) Events() <-chan rooms.Event    { return p.events }
func (*pasted) Players() int                    { return 2 }
func (*pasted) Err() error                      { return ErrClosed }
func (*pasted) Invite() rooms.Invite            { return rooms.Invite{} }
func (*pasted) Token() string                   { return "" }
func (*pasted) Refereed() bool                  { return false }
func (*pasted) Public() bool                    { return false }
func (*pasted) Title() string                   { return "" }
func (*pasted) ICEServers() []rooms.ICEServer   { return nil }
func (*pasted) Relays() bool                    { return false }
func (*pasted) Relay(rooms.Peer, rooms.Relayed) {}
func (*pasted) Lock(bool)                       {}
func (*pasted) Release(rooms.Peer, bool)        {}
func (*pasted) SeenAt(netip.AddrPort)           {}
func (*pasted) Hub() int                        { return rooms.HostSeat }
func (*pasted) Passes() bool                    { return false }
func (*pasted) Meet([]int)                      {}
func (*pasted) Challenge()                      {}
func (*pasted) Probe()                          {}
