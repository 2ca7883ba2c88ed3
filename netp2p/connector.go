package netp2p

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/netp2p/internal/webrtc"
)

const (
	checkEvery     = 50 * time.Millisecond
	heartbeatAfter = 200 * time.Millisecond
	// A hidden browser tab runs its timers once a second, and is not silent.
	redialAfter = 2 * time.Second
	attemptWait = 7 * time.Second
	// attemptTrips is how many round trips an attempt may take, if that is longer.
	attemptTrips = 16
	maxRoundTrip = 3 * time.Second
	// sayEvery keeps a slow attempt from being taken for a peer who has gone.
	sayEvery = 8 * time.Second
	// A link on the WebSocket tries WebRTC again after a pause that doubles up to this.
	longestPause = 16 * time.Second
	connectWait  = rooms.OpenWait
	// The server's word that a peer left can overtake the peer's last messages.
	departureWait = time.Second
	// A replaced connection still delivers what was on its way.
	retireWait = time.Second
	// lingerWait lets the acknowledgement of a goodbye get out.
	lingerWait    = 100 * time.Millisecond
	maxCandidates = 64
)

// signal is what two connectors say to each other through the server.
type signal struct {
	Attempt   int    `json:"attempt,omitempty"`
	Offer     string `json:"offer,omitempty"`
	Answer    string `json:"answer,omitempty"`
	Candidate string `json:"candidate,omitempty"`
	// Gathered says that no more candidates will come.
	Gathered bool `json:"gathered,omitempty"`
	// Redial asks the side that offers for a new attempt.
	Redial bool `json:"redial,omitempty"`
	// Paused says that the sender's program has been standing still, and not trying.
	Paused bool `json:"paused,omitempty"`
	// Dialled asks a peer who runs the server for candidates at this NAME:PORT, which
	// a browser cannot look up.
	Dialled string `json:"dialled,omitempty"`
	// RoundTrip is what the side that offers has measured, by way of the server.
	RoundTrip time.Duration `json:"round_trip,omitempty"`
}

// A connector keeps one link connected, from one goroutine. It builds the next
// connection while the current one still stands, so an outage that heals costs nothing.
type connector struct {
	room     *Room
	link     *Link
	log      *slog.Logger
	progress chan progress
	closers  sync.WaitGroup

	current, next    *connection
	attempts         int
	peerAsked        bool // next is being built because the peer cannot hear us
	departed         bool
	began, retriedAt time.Time
	saidAt, probedAt time.Time
	roundTrip        time.Duration // the least from an offer to its answer; zero until known
	pause            time.Duration // between attempts
	opening          *rooms.Opening
	// Pasted codes have no server to say what became of the peer, so in place of
	// opening they have only a time, and what to say then.
	giveUpAt time.Time

	socketBetterAt time.Time // since when the WebSocket has worked and WebRTC has not
	route          routes.Route
	logged         bool
	evidence       evidence
	shown          routes.Report
}

// run returns why the link ended.
func (c *connector) run() error {
	c.opening = rooms.NewOpening(time.Now(), c.link.peer, c.room.config.timeout())
	c.began, c.giveUpAt = time.Now(), time.Now().Add(codeLife)
	c.chooseRoute()
	checkedAt := time.Now()
	for tick := time.Tick(checkEvery); ; {
		select {
		case <-c.link.done:
			return c.link.reason()
		case e := <-c.link.events:
			c.hear(e)
		case p := <-c.progress:
			if p.conn == c.next {
				c.advance(p)
			}
		case <-tick:
			if stood := time.Since(checkedAt); stood > redialAfter {
				c.opening.Excuse(time.Now(), stood)
				c.say(signal{Paused: true})
			}
			checkedAt = time.Now()
			if err := c.whyNotOpening(); err != nil {
				c.room.failOpening(c.link, err)
				return c.link.reason()
			}
			c.check()
			c.testConnection()
			c.chooseRoute()
			c.logRoute()
			c.showReport()
		}
	}
}

// whyNotOpening returns nil if the link has opened, or still may.
func (c *connector) whyNotOpening() error {
	switch {
	case c.link.hasOpened(), c.room.byOffer && time.Now().Before(c.giveUpAt):
		return nil
	case c.room.byOffer && c.link.peer.AwaitsOffer && c.evidence.answered:
		return c.noRoute()
	case c.room.byOffer:
		return errCodeExpired
	case c.opening.TriedLong(time.Now()):
		c.link.noRoute.Store(new(c.noRoute()))
	default:
		c.link.noRoute.Store(nil)
	}
	switch c.opening.Outcome(time.Now()) {
	case rooms.PeerGone:
		return c.room.whyGone(c.link.Seat())
	case rooms.ServerGone:
		return whyNoServer(c.room.lostServer())
	case rooms.NoRoute:
		return c.noRoute()
	}
	return nil
}

func (c *connector) check() {
	c.link.heartbeat()
	c.evidence.foundPath = c.evidence.foundPath || c.next != nil && c.next.foundPath()
	if c.next != nil && !c.room.byOffer {
		healed := !c.webRTCDown() && c.link.peer.AwaitsOffer && !c.peerAsked && !c.next.foundPath()
		if healed || time.Since(c.next.began) > max(attemptWait, attemptTrips*c.roundTrip) {
			c.abandon()
		} else if time.Since(c.saidAt) > sayEvery {
			c.say(signal{Attempt: c.next.attempt})
		}
	}
	silence, opened := c.link.silence(), c.link.hasOpened()
	switch {
	case opened && c.departed && silence > departureWait:
		c.link.end(neterror.ErrUnseated)
	case opened && silence > c.room.config.timeout():
		c.link.end(ErrLost)
	case c.room.byOffer: // There is nobody to signal through.
	case silence > redialAfter && time.Since(c.probedAt) >= time.Second:
		// If this machine's address changed, the server connection is dead too.
		c.room.client.Probe()
		c.probedAt, c.pause = time.Now(), 0
		c.retry()
	case silence <= redialAfter && c.webRTCDown() && time.Since(c.began) > redialAfter && time.Since(c.retriedAt) >= c.pause:
		c.pause = min(max(2*c.pause, time.Second), longestPause)
		c.retry()
	}
}

func (c *connector) webRTCDown() bool { return c.current == nil || c.current.silence() > redialAfter }

// noteRoundTrip gives a long path the time for two attempts.
func (c *connector) noteRoundTrip(trip time.Duration) {
	c.roundTrip = min(trip, cmp.Or(c.roundTrip, maxRoundTrip))
	c.opening.Allow(2 * attemptTrips * c.roundTrip)
}

func (c *connector) retry() {
	c.retriedAt = time.Now()
	switch {
	case c.next != nil:
	case c.link.peer.AwaitsOffer:
		c.offer(false)
	default:
		c.say(signal{Redial: true})
	}
}

func (c *connector) hear(e rooms.Event) {
	c.opening.Hear(time.Now(), e)
	var s signal
	switch {
	case e.Kind == rooms.PeerLeft:
		c.departed = true
	case e.Kind == rooms.PeerPresent:
		// One of us has just reached the server, so earlier signals may be lost.
		if c.link.peer.AwaitsOffer && c.webRTCDown() && (c.next == nil || !c.next.foundPath()) {
			c.offer(false)
		}
	case e.Kind != rooms.PeerSignal:
	case json.Unmarshal(e.Data, &s) != nil:
		c.log.Debug("unreadable signal")
	case s.Paused:
		c.opening.PeerPaused(time.Now())
	case s.Redial && c.link.peer.AwaitsOffer && c.next == nil && (c.current == nil || time.Since(c.current.began) > redialAfter):
		c.offer(true)
	case s.Offer != "" && !c.link.peer.AwaitsOffer && s.Attempt > c.attempts:
		c.evidence.answered = true
		c.try(c.answer(s))
	case c.next == nil || s.Attempt != c.next.attempt:
	case s.Answer != "" && c.link.peer.AwaitsOffer && !c.next.answered:
		c.next.answered, c.evidence.answered = true, true
		if c.room.byOffer {
			c.giveUpAt = time.Now().Add(max(connectWait, c.room.config.timeout()))
		} else {
			c.noteRoundTrip(time.Since(c.next.began))
			c.say(signal{Attempt: s.Attempt, RoundTrip: c.roundTrip})
		}
		c.try(c.accept(webrtc.SDPTypeAnswer, s.Answer))
	case s.RoundTrip > 0:
		c.noteRoundTrip(s.RoundTrip)
	case s.Dialled != "" && c.room.embedded != nil && !c.next.lookedUp:
		conn := c.next
		conn.lookedUp = true
		c.closers.Go(func() { c.tell(progress{conn: conn, ours: c.room.resolve(s.Dialled)}) })
	case s.Candidate != "":
		c.evidence.theirs.note(s.Candidate)
		c.addCandidate(s.Candidate)
	}
}

func (c *connector) say(s signal) {
	c.saidAt = time.Now()
	data, err := json.Marshal(s)
	if err == nil {
		err = c.room.client.Signal(c.link.peer, data)
	}
	c.log.Debug("signal sent", "attempt", s.Attempt, "candidate", s.Candidate, "error", err)
}

// try gives up the attempt if a step of it failed. The checks start another.
func (c *connector) try(err error) {
	if err != nil {
		c.log.Warn("attempt failed", "attempt", c.attempts, "why", err)
		c.abandon()
	}
}

func (c *connector) begin(attempt int) (err error) {
	c.abandon()
	c.attempts = attempt
	c.log.Info("connecting", "attempt", attempt)
	c.next, err = c.newConnection(attempt)
	c.evidence.cannotStart = err
	return err
}

func (c *connector) offer(peerAsked bool) {
	c.peerAsked = peerAsked
	c.try(func() error {
		if err := c.begin(c.attempts + 1); err != nil {
			return err
		}
		offer, err := c.next.pc.CreateOffer(nil)
		if err != nil {
			return err
		}
		c.say(signal{Attempt: c.attempts, Offer: offer.SDP})
		return c.next.pc.SetLocalDescription(offer)
	}())
}

func (c *connector) answer(s signal) error {
	if err := c.begin(s.Attempt); err != nil {
		return err
	}
	if err := c.accept(webrtc.SDPTypeOffer, s.Offer); err != nil {
		return err
	}
	answer, err := c.next.pc.CreateAnswer(nil)
	if err != nil {
		return err
	}
	c.say(signal{Attempt: s.Attempt, Answer: answer.SDP})
	if public := c.room.embedded.publicAddress(); public != "" {
		c.say(signal{Attempt: s.Attempt, Candidate: hostCandidate(public)})
	}
	return c.next.pc.SetLocalDescription(answer)
}

// accept takes the peer's description. A peer that runs the server is also
// tried at the address that we dialled, which is all that a router forwards.
func (c *connector) accept(kind webrtc.SDPType, sdp string) error {
	if err := c.next.pc.SetRemoteDescription(webrtc.SessionDescription{Type: kind, SDP: sdp}); err != nil {
		return err
	}
	conn, address := c.next, c.link.peer.Address
	if _, err := netip.ParseAddrPort(address); err == nil {
		c.addCandidate(hostCandidate(address))
	} else if address != "" {
		c.say(signal{Attempt: conn.attempt, Dialled: address})
		c.closers.Go(func() { c.tell(progress{conn: conn, theirs: c.room.resolve(address)}) })
	}
	return nil
}

// hostCandidate ranks HOST:PORT just below the peer's own interfaces.
func hostCandidate(address string) string {
	host, port, _ := net.SplitHostPort(address)
	return fmt.Sprintf("candidate:1 1 udp 2113929471 %s %s typ host", host, port)
}

func (c *connector) addCandidate(candidate string) {
	c.next.candidates++
	if c.next.candidates > maxCandidates && !c.room.byOffer {
		return
	}
	err := c.next.pc.AddICECandidate(webrtc.ICECandidateInit{Candidate: candidate, SDPMLineIndex: new(uint16(0))})
	c.log.Debug("candidate received", "candidate", candidate, "error", err)
}

func (c *connector) advance(p progress) {
	conn := c.next
	for _, address := range p.theirs {
		c.addCandidate(hostCandidate(address))
	}
	for _, address := range p.ours {
		// The name is the peer's choice, and what it means on our own network is not its business.
		if at, err := netip.ParseAddrPort(address); err == nil && sockets.Public(at.Addr()) {
			c.say(signal{Attempt: conn.attempt, Candidate: hostCandidate(address)})
		}
	}
	conn.gathered = conn.gathered || p.gathered
	if p.candidate != "" {
		conn.hasAddress = true
		c.evidence.ours.note(p.candidate)
		c.say(signal{Attempt: conn.attempt, Candidate: p.candidate})
	}
	if p.gathered && c.room.byOffer {
		c.say(signal{Gathered: true})
	}
	if p.opened {
		conn.opened, conn.relayed = true, c.room.config.RelayOnly || webrtc.UsesRelay(conn.pc)
		conn.sendFrame(routeFrame(conn.relayed))
	}
	// The peer's end may open a second after ours. Until it is heard, an old
	// connection that has healed is the better one.
	conn.heard = conn.heard || p.heard
	if conn.opened && (conn.heard || c.current == nil) {
		c.promote()
	}
}

func (c *connector) promote() {
	old := c.current
	c.current, c.next = c.next, nil
	c.current.openedAt, c.pause = time.Now(), 0
	c.current.noteHeard(nil)
	c.log.Info("connected", "attempt", c.current.attempt, "relayed", c.current.relayed, "took", time.Since(c.current.began))
	// A link leaves the WebSocket only when both ends have tested the connection.
	if !c.link.OverWebSocket() {
		c.use(c.current)
	}
	c.testConnection()
	if old == nil {
		return
	}
	c.closers.Go(func() {
		select {
		case <-time.After(retireWait):
		case <-c.link.done:
		}
		_ = old.pc.Close()
	})
}

func (c *connector) abandon() {
	c.discard(c.next)
	c.next = nil
}

func (c *connector) discard(conn *connection) {
	if conn != nil {
		c.closers.Go(func() { _ = conn.pc.Close() })
	}
}

func (c *connector) tearDown() {
	if errors.Is(c.link.reason(), ErrLeft) {
		time.Sleep(lingerWait)
	}
	c.abandon()
	c.discard(c.current)
	c.closers.Wait()
}
