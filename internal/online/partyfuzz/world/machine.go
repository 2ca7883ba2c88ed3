package world

import (
	"net/netip"
	"slices"
	"time"
)

// Machine is one computer, with its line to the internet.
type Machine struct {
	Name string
	// Latency is one way, to the middle of the internet. Loss is in percent.
	Latency time.Duration
	Loss    int
	// Offline counts the outages that it is in.
	Offline int
	// NoUDP counts, for another machine, the reasons why no datagram passes between the two.
	NoUDP map[*Machine]int
	// Disk and Terminal outlast its programs.
	Disk, Terminal Device

	world   *World
	address netip.Addr
	server  *Server // what listens on its port
	off     bool    // it lost power, and nothing has started since
}

// NewMachine adds a machine with an address of its own.
func (w *World) NewMachine(name string) *Machine {
	m := &Machine{Name: name, NoUDP: map[*Machine]int{}, world: w, address: netip.AddrFrom4([4]byte{198, 51, 100, byte(1 + len(w.machines))})}
	w.machines = append(w.machines, m)
	return m
}

// URL returns that of a server on the machine.
func (m *Machine) URL() string { return "http://" + m.port() }

func (m *Machine) port() string { return m.address.String() + ":7777" }

func (m *Machine) reaches(to *Machine) bool {
	return m == to || m.Offline == 0 && to.Offline == 0 && !m.off && !to.off
}

func (m *Machine) reachesByUDP(to *Machine) bool {
	return m.reaches(to) && m.NoUDP[to] == 0 && to.NoUDP[m] == 0
}

// trip returns how long one packet takes, which varies by a quarter.
func (m *Machine) trip(to *Machine) time.Duration {
	if m == to {
		return 0
	}
	latency := m.Latency + to.Latency
	return latency + m.world.upTo(latency/4)
}

func (m *Machine) loses(to *Machine) bool {
	return m != to && m.Loss+to.Loss > 0 && m.world.random.IntN(100) < m.Loss+to.Loss
}

// Process is one run of a program.
type Process struct {
	*Machine
	dead    bool
	frozen  int
	backlog []func() // what came due while it was frozen
	sockets []*socket
	workers []*worker
	rooms   []*Room
}

// Start starts a program.
func (m *Machine) Start() *Process {
	p := &Process{Machine: m}
	m.off = false
	m.world.processes = append(m.world.processes, p)
	return p
}

// After is World.After for the program's own code. The call waits while the
// program is frozen, and is never made once it is dead.
func (p *Process) After(wait time.Duration, call func()) { p.world.schedule(wait, p, call) }

func (p *Process) run(call func()) {
	switch {
	case p.dead:
	case p.frozen > 0:
		p.backlog = append(p.backlog, call)
	default:
		call()
	}
}

// Freeze stops the whole program for a time, as a debugger or a lack of memory does.
func (p *Process) Freeze(span time.Duration) {
	p.frozen++
	p.world.After(span, func() {
		p.frozen--
		backlog := p.backlog
		p.backlog = nil
		for _, call := range backlog {
			p.run(call)
		}
	})
}

// Frozen reports whether the program is stopped for now.
func (p *Process) Frozen() bool { return p.frozen > 0 }

// Dead reports whether it has ended.
func (p *Process) Dead() bool { return p.dead }

// Kill ends the program at once. The system closes its connections.
func (p *Process) Kill() {
	p.dead, p.backlog = true, nil
	for _, s := range slices.Clone(p.sockets) {
		s.close()
	}
	if p.server != nil && p.server.process == p {
		p.server = nil
	}
	p.stopWorkers()
}

// LosePower is Kill with no word to anyone. The machine answers nothing until a
// program starts on it.
func (p *Process) LosePower() {
	p.off = true
	for _, s := range p.sockets {
		s.closed = true
	}
	p.Kill()
}

// LeftBehind names something that the program still has open, or returns "".
func (p *Process) LeftBehind() string {
	switch {
	case slices.ContainsFunc(p.rooms, func(r *Room) bool { return !r.Closed() }):
		return "a room, with its links"
	case len(p.workers) > 0:
		return "a background job"
	}
	return ""
}
