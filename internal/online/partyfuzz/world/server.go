package world

import (
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
	"github.com/backstep-game/backstep/netp2p"
)

// ServerConfig sets up a server. Every field may be zero.
type ServerConfig struct {
	// Referee is given each refereed room, of which MaxRefereed may play at once.
	// Their links have the Timeout.
	Referee     func(*Room)
	MaxRefereed int
	Timeout     time.Duration
	// Observe is shown each event, with the program at the other end of its connection.
	Observe func(*Server, registry.Event, *Process)
	// Tamper may change a message on its way in or out, or drop it.
	Tamper func(*rooms.Message) (keep bool)
}

// Server runs a real registry, as package signaling does.
type Server struct {
	config   ServerConfig
	process  *Process
	registry *registry.Registry
	sockets  map[registry.ConnID]*socket
	alarmAt  time.Time
}

// Serve starts a server on the machine's port.
func (p *Process) Serve(config ServerConfig) *Server { return p.serve(config, false) }

func (p *Process) serve(config ServerConfig, embedded bool) *Server {
	s := &Server{config: config, process: p, sockets: map[registry.ConnID]*socket{}}
	s.registry = registry.New(registry.Config{
		Rooms: 10_000, RoomsPerAddress: 16, ConnectionsPerAddress: 64, GuessesPerMinute: 10, Embedded: embedded, Random: p.world,
	})
	if config.Referee != nil {
		s.registry.AllowReferees(config.MaxRefereed)
	}
	p.server = s
	return s
}

// Process returns the program that runs the server.
func (s *Server) Process() *Process { return s.process }

// Stats returns what it holds.
func (s *Server) Stats() registry.Stats { return s.registry.Stats() }

// Stop takes no more connections, and sends away all but the refereed rooms.
func (s *Server) Stop() {
	s.step(s.registry.Stop)
	if s.process.server == s {
		s.process.server = nil
	}
}

// Close is Stop for the refereed rooms too.
func (s *Server) Close() {
	s.Stop()
	s.step(s.registry.Close)
}

func (s *Server) accept(end *socket) {
	s.step(func(now time.Time) {
		client := end.peer.process
		id, err := s.registry.Connect(now, registry.Client{Address: client.address, UDPAddress: s.process.port(), InProcess: client == s.process})
		if err != nil {
			end.close()
			return
		}
		s.attach(id, end)
	})
}

func (s *Server) attach(id registry.ConnID, end *socket) {
	s.sockets[id] = end
	end.onClose = func() { s.disconnect(id) }
	end.onMessage = func(m rooms.Message) {
		if s.config.Tamper == nil || s.config.Tamper(&m) {
			s.step(func(now time.Time) { s.registry.Receive(now, id, m) })
		}
	}
}

func (s *Server) disconnect(id registry.ConnID) {
	delete(s.sockets, id)
	s.step(func(now time.Time) { s.registry.Disconnect(now, id) })
}

// step makes a change to the registry, and carries out what comes of it.
func (s *Server) step(change func(now time.Time)) {
	change(s.process.world.Now())
	out := s.registry.Take()
	for _, e := range out.Events {
		if e.Kind == registry.RefereeWanted {
			s.startReferee(e.Conn)
		}
		if s.config.Observe != nil {
			s.config.Observe(s, e, s.clientOf(e.Conn))
		}
	}
	for _, send := range out.Sends {
		s.send(send)
	}
	s.setAlarm()
}

func (s *Server) clientOf(id registry.ConnID) *Process {
	if end := s.sockets[id]; end != nil {
		return end.peer.process
	}
	return nil
}

func (s *Server) send(send registry.Send) {
	end := s.sockets[send.To]
	if end == nil {
		return
	}
	if s.config.Tamper == nil || s.config.Tamper(&send.Message) {
		end.send(send.Message)
	}
	// A referee's connection counts until the referee has ended.
	if send.HangUp && (end.peer.process != s.process || s.config.Referee == nil) {
		end.close()
		s.process.After(0, end.onClose)
	}
}

func (s *Server) setAlarm() {
	at, ok := s.registry.Deadline()
	if !ok || !s.alarmAt.IsZero() && !at.Before(s.alarmAt) {
		return
	}
	s.alarmAt = at
	s.process.After(at.Sub(s.process.world.Now()), func() {
		if s.alarmAt.Equal(at) {
			s.alarmAt = time.Time{}
			s.step(s.registry.Advance)
		}
	})
}

func (s *Server) startReferee(id registry.ConnID) {
	near, far := connect(s.process, s.process)
	s.attach(id, far)
	// The room, and not its client, gives up the connection.
	far.onClose = func() {}
	near.onMessage = func(welcome rooms.Message) {
		r := s.process.newRoom(netp2p.Config{Timeout: s.config.Timeout})
		r.onClosed = func() { s.disconnect(id) }
		r.seat(s.process.URL(), near, rooms.Message{}, welcome)
		r.opened = true
		s.config.Referee(r)
	}
}
