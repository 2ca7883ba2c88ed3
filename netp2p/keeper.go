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
	connectWait = 15 * time.Second
	// The server's word that a peer left can overtake the peer's last messages.
	departureWait = time.Second
	// A replaced wire still delivers what was on its way.
	retireWait = time.Second
	// lingerWait lets the acknowledgement of a goodbye get out.
	lingerWait    = 100 * time.Millisecond
	maxCandidates = 64
)

// signal is what two keepers say to each other through the server.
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

// A keeper keeps one link connected, from one goroutine. It builds the next
// wire while the current one still stands, so an outage that heals costs nothing.
type keeper struct {
	room       *Room
	link       *Link
	log        *slog.Logger
	happenings chan happening
	closers    sync.WaitGroup

	current, next *wire
	attempts      int
	peerAsked     bool // next is being built because the peer cannot hear us
	departed      bool
	naggedAt      time.Time
	giveUpAt      time.Time // on a link that has not opened
	failure       error
}

// run returns why the link ended.
func (k *keeper) run() error {
	k.giveUpAt, k.failure = time.Now().Add(connectWait), ErrNoRoute
	if k.room.byOffer {
		k.giveUpAt, k.failure = time.Now().Add(codeLife), errCodeExpired
	}
	for tick := time.Tick(checkEvery); ; {
		select {
		case <-k.link.done:
			return k.link.reason()
		case e := <-k.link.news:
			k.hear(e)
		case h := <-k.happenings:
			if h.wire == k.next {
				k.advance(h)
			}
		case <-tick:
			if k.current == nil && time.Now().After(k.giveUpAt) {
				// A spectator who cannot get through is no reason for the players to stop.
				if !k.link.Spectator() {
					k.room.arrive(arrival{err: k.failure})
				}
				k.link.end(k.failure)
				return k.failure
			}
			k.check()
		}
	}
}

func (k *keeper) check() {
	k.link.heartbeat()
	silence := k.link.silence()
	silent := k.current == nil || silence > redialAfter
	if k.next != nil && !k.room.byOffer {
		healed := !silent && k.link.peer.AwaitsOffer && !k.peerAsked && !k.next.foundPath()
		if healed || time.Since(k.next.began) > attemptWait {
			k.abandon()
		}
	}
	switch {
	case k.departed && (k.current == nil || silence > departureWait):
		k.link.end(ErrLeft)
	case k.current != nil && silence > k.room.config.timeout():
		k.link.end(ErrLost)
	case k.room.byOffer: // There is nobody to signal through.
	case silence > redialAfter && time.Since(k.naggedAt) >= time.Second:
		k.naggedAt = time.Now()
		// If this machine's address changed, the server connection is dead too.
		k.room.client.Probe()
		if k.next == nil && k.link.peer.AwaitsOffer {
			k.offer(false)
		} else if k.next == nil {
			k.say(signal{Redial: true})
		}
	}
}

func (k *keeper) hear(e rooms.Event) {
	var s signal
	switch {
	case e.Kind == rooms.PeerLeft:
		k.departed = true
	case e.Kind == rooms.PeerPresent:
		// One of us has just reached the server, so earlier signals may be lost.
		down := k.current == nil || k.link.silence() > redialAfter
		if k.link.peer.AwaitsOffer && down && (k.next == nil || !k.next.foundPath()) {
			k.offer(false)
		}
	case json.Unmarshal(e.Data, &s) != nil:
		k.log.Debug("unreadable signal")
	case s.Redial && k.link.peer.AwaitsOffer && k.next == nil && (k.current == nil || time.Since(k.current.began) > redialAfter):
		k.offer(true)
	case s.Offer != "" && !k.link.peer.AwaitsOffer && s.Attempt > k.attempts:
		k.try(k.answer(s))
	case k.next == nil || s.Attempt != k.next.attempt:
	case s.Answer != "" && k.link.peer.AwaitsOffer && !k.next.answered:
		if k.next.answered = true; k.room.byOffer {
			k.giveUpAt, k.failure = time.Now().Add(connectWait), ErrNoRoute
		}
		k.try(k.accept(webrtc.SDPTypeAnswer, s.Answer))
	case s.Candidate != "":
		k.addCandidate(s.Candidate)
	}
}

func (k *keeper) say(s signal) {
	data, err := json.Marshal(s)
	if err == nil {
		err = k.room.client.Signal(k.link.peer, data)
	}
	k.log.Debug("signal sent", "attempt", s.Attempt, "candidate", s.Candidate, "error", err)
}

// try gives up the attempt if a step of it failed. The checks start another.
func (k *keeper) try(err error) {
	if err != nil {
		k.log.Warn("attempt failed", "attempt", k.attempts, "why", err)
		k.abandon()
	}
}

func (k *keeper) begin(attempt int) (err error) {
	k.abandon()
	k.attempts = attempt
	k.log.Info("connecting", "attempt", attempt)
	k.next, err = k.newWire(attempt)
	return err
}

func (k *keeper) offer(peerAsked bool) {
	k.peerAsked = peerAsked
	k.try(func() error {
		if err := k.begin(k.attempts + 1); err != nil {
			return err
		}
		offer, err := k.next.pc.CreateOffer(nil)
		if err != nil {
			return err
		}
		k.say(signal{Attempt: k.attempts, Offer: offer.SDP})
		return k.next.pc.SetLocalDescription(offer)
	}())
}

func (k *keeper) answer(s signal) error {
	if err := k.begin(s.Attempt); err != nil {
		return err
	}
	if err := k.accept(webrtc.SDPTypeOffer, s.Offer); err != nil {
		return err
	}
	answer, err := k.next.pc.CreateAnswer(nil)
	if err != nil {
		return err
	}
	k.say(signal{Attempt: s.Attempt, Answer: answer.SDP})
	if public := k.room.embedded.publicAddress(); public != "" {
		k.say(signal{Attempt: s.Attempt, Candidate: hostCandidate(public)})
	}
	return k.next.pc.SetLocalDescription(answer)
}

// accept takes the peer's description. A peer that runs the server is also
// tried at the address that we dialled, which is all that a router forwards.
func (k *keeper) accept(kind webrtc.SDPType, sdp string) error {
	if err := k.next.pc.SetRemoteDescription(webrtc.SessionDescription{Type: kind, SDP: sdp}); err != nil {
		return err
	}
	if k.link.peer.Address != "" {
		for _, address := range k.room.resolve(k.link.peer.Address) {
			k.addCandidate(hostCandidate(address))
		}
	}
	return nil
}

// hostCandidate ranks HOST:PORT just below the peer's own interfaces.
func hostCandidate(address string) string {
	host, port, _ := net.SplitHostPort(address)
	return fmt.Sprintf("candidate:1 1 udp 2113929471 %s %s typ host", host, port)
}

func (k *keeper) addCandidate(candidate string) {
	if k.next.candidates++; k.next.candidates > maxCandidates && !k.room.byOffer {
		return
	}
	err := k.next.pc.AddICECandidate(webrtc.ICECandidateInit{Candidate: candidate, SDPMLineIndex: new(uint16(0))})
	k.log.Debug("candidate received", "candidate", candidate, "error", err)
}

func (k *keeper) advance(h happening) {
	w := k.next
	if h.candidate != "" {
		k.say(signal{Attempt: w.attempt, Candidate: h.candidate})
	}
	if h.gathered && k.room.byOffer {
		k.say(signal{Gathered: true})
	}
	if h.opened {
		w.opened, w.relayed = true, k.room.config.RelayOnly || webrtc.UsesRelay(w.pc)
		w.sendFrame(routeFrame(w.relayed))
	}
	// The peer's end may open a second after ours. Until it is heard, an old wire
	// that has healed is the better one.
	if w.heard = w.heard || h.heard; w.opened && (w.heard || k.current == nil) {
		k.promote()
	}
}

func (k *keeper) promote() {
	old := k.current
	k.current, k.next = k.next, nil
	k.link.use(k.current)
	k.log.Info("connected", "attempt", k.current.attempt, "relayed", k.link.Relayed(), "took", time.Since(k.current.began))
	if old == nil {
		k.room.arrive(arrival{link: k.link})
		return
	}
	k.closers.Go(func() {
		select {
		case <-time.After(retireWait):
		case <-k.link.done:
		}
		_ = old.pc.Close()
	})
}

func (k *keeper) abandon() {
	k.discard(k.next)
	k.next = nil
}

func (k *keeper) discard(w *wire) {
	if w != nil {
		k.closers.Go(func() { _ = w.pc.Close() })
	}
}

func (k *keeper) tearDown() {
	if errors.Is(k.link.reason(), ErrLeft) {
		time.Sleep(lingerWait)
	}
	k.abandon()
	k.discard(k.current)
	k.closers.Wait()
}
