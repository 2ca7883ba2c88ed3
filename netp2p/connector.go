package netp2p

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p/internal/webrtc"
)

const (
	checkEvery     = 50 * time.Millisecond
	heartbeatAfter = 200 * time.Millisecond
	// A hidden browser tab runs its timers once a second, and is not silent.
	redialAfter = 2 * time.Second
	attemptWait = 7 * time.Second
	connectWait = rooms.OpenWait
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
}

// A connector keeps one link connected, from one goroutine. It builds the next
// connection while the current one still stands, so an outage that heals costs nothing.
type connector struct {
	room     *Room
	link     *Link
	log      *slog.Logger
	progress chan progress
	closers  sync.WaitGroup

	current, next *connection
	attempts      int
	peerAsked     bool // next is being built because the peer cannot hear us
	departed      bool
	retriedAt     time.Time
	opening       *rooms.Opening
	// Pasted codes have no server to say what became of the peer, so in place of
	// opening they have only a time, and what to say then.
	giveUpAt time.Time
	failure  error
}

// run returns why the link ended.
func (c *connector) run() error {
	c.opening = rooms.NewOpening(time.Now(), c.link.peer, c.room.config.timeout())
	c.giveUpAt, c.failure = time.Now().Add(codeLife), errCodeExpired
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
			if err := c.whyNotOpening(); err != nil {
				c.room.failOpening(c.link, err)
				return c.link.reason()
			}
			c.check()
		}
	}
}

// whyNotOpening returns nil if the link has opened, or still may.
func (c *connector) whyNotOpening() error {
	switch {
	case c.current != nil, c.room.byOffer && time.Now().Before(c.giveUpAt):
		return nil
	case c.room.byOffer:
		return c.failure
	}
	switch c.opening.Outcome(time.Now()) {
	case rooms.PeerGone:
		return c.room.whyGone(c.link.Seat())
	case rooms.ServerGone:
		return whyNoServer(c.room.lostServer())
	case rooms.NoRoute:
		return ErrNoRoute
	}
	return nil
}

func (c *connector) check() {
	c.link.heartbeat()
	silence := c.link.silence()
	silent := c.current == nil || silence > redialAfter
	if c.next != nil && !c.room.byOffer {
		healed := !silent && c.link.peer.AwaitsOffer && !c.peerAsked && !c.next.foundPath()
		if healed || time.Since(c.next.began) > attemptWait {
			c.abandon()
		}
	}
	switch {
	case c.departed && silence > departureWait && c.current != nil:
		c.link.end(ErrLeft)
	case c.current != nil && silence > c.room.config.timeout():
		c.link.end(ErrLost)
	case c.room.byOffer: // There is nobody to signal through.
	case silence > redialAfter && time.Since(c.retriedAt) >= time.Second:
		c.retriedAt = time.Now()
		// If this machine's address changed, the server connection is dead too.
		c.room.client.Probe()
		if c.next == nil && c.link.peer.AwaitsOffer {
			c.offer(false)
		} else if c.next == nil {
			c.say(signal{Redial: true})
		}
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
		down := c.current == nil || c.link.silence() > redialAfter
		if c.link.peer.AwaitsOffer && down && (c.next == nil || !c.next.foundPath()) {
			c.offer(false)
		}
	case e.Kind != rooms.PeerSignal:
	case json.Unmarshal(e.Data, &s) != nil:
		c.log.Debug("unreadable signal")
	case s.Redial && c.link.peer.AwaitsOffer && c.next == nil && (c.current == nil || time.Since(c.current.began) > redialAfter):
		c.offer(true)
	case s.Offer != "" && !c.link.peer.AwaitsOffer && s.Attempt > c.attempts:
		c.try(c.answer(s))
	case c.next == nil || s.Attempt != c.next.attempt:
	case s.Answer != "" && c.link.peer.AwaitsOffer && !c.next.answered:
		c.next.answered = true
		if c.room.byOffer {
			c.giveUpAt, c.failure = time.Now().Add(connectWait), ErrNoRoute
		}
		c.try(c.accept(webrtc.SDPTypeAnswer, s.Answer))
	case s.Candidate != "":
		c.addCandidate(s.Candidate)
	}
}

func (c *connector) say(s signal) {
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
	if c.link.peer.Address != "" {
		for _, address := range c.room.resolve(c.link.peer.Address) {
			c.addCandidate(hostCandidate(address))
		}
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
	if p.candidate != "" {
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
	c.link.use(c.current)
	c.log.Info("connected", "attempt", c.current.attempt, "relayed", c.link.Relayed(), "took", time.Since(c.current.began))
	if old == nil {
		c.room.arrive(arrival{link: c.link})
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
