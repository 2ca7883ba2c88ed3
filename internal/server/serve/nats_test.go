//go:build !js

package serve

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

// TestMain doubles as a server process, which a test can kill or weigh.
func TestMain(m *testing.M) {
	nats, child := os.LookupEnv("SERVE_TEST_CHILD")
	if !child {
		os.Exit(m.Run())
	}
	s, err := Start(context.Background(), Config{Listen: "127.0.0.1:0", NATS: nats, Options: signaling.Config{
		Web:    http.HandlerFunc(weigh),
		Limits: signaling.Limits{RoomsPerAddress: 1 << 20, ConnectionsPerAddress: 1 << 20, GuessesPerMinute: 1 << 20},
	}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(s.URL())
	// Its input ends if the test dies.
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func launch(t testing.TB, cmd *exec.Cmd) (kill func()) {
	must(t, cmd.Start())
	kill = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	t.Cleanup(kill)
	return kill
}

func serverProcess(t testing.TB, nats string) (url string, kill func()) {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "SERVE_TEST_CHILD="+nats)
	out, err := cmd.StdoutPipe()
	must(t, err)
	_, err = cmd.StdinPipe()
	must(t, err)
	kill = launch(t, cmd)
	line, _ := bufio.NewReader(out).ReadString('\n')
	if !strings.HasPrefix(line, "http://") {
		t.Fatalf("the server said %q", line)
	}
	return strings.TrimSpace(line), kill
}

func freeAddress(t testing.TB) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, l.Close())
	return l.Addr().String()
}

// natsProgram is built from the module that go.mod names as a tool.
var natsProgram = sync.OnceValues(func() ([]byte, error) { return exec.Command("go", "tool", "-n", "nats-server").Output() })

func natsProcess(t *testing.T, address string, args ...string) (kill func()) {
	t.Helper()
	program, err := natsProgram()
	must(t, err)
	host, port, _ := net.SplitHostPort(address)
	cmd := exec.Command(strings.TrimSpace(string(program)), append([]string{"--addr", host, "--port", port}, args...)...)
	log, err := cmd.StderrPipe()
	must(t, err)
	kill = launch(t, cmd)
	for lines := bufio.NewScanner(log); !strings.Contains(lines.Text(), "Server is ready"); {
		if !lines.Scan() {
			t.Fatal("nats-server did not start")
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return kill
}

// StartNATS is for the tests of the command line.
func StartNATS(t *testing.T) (address string) {
	address = freeAddress(t)
	natsProcess(t, address)
	return address
}

// balancer sends each new connection to the server that it was last told of.
func balancer(t *testing.T, first string) (url string, target *atomic.Value) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = l.Close() })
	target = &atomic.Value{}
	target.Store(first)
	pour := func(to, from net.Conn) { _, _ = io.Copy(to, from); _ = to.Close() }
	go func() {
		for front, err := l.Accept(); err == nil; front, err = l.Accept() {
			if back, err := net.Dial("tcp", strings.TrimPrefix(target.Load().(string), "http://")); err == nil {
				go pour(front, back)
				go pour(back, front)
			} else {
				_ = front.Close()
			}
		}
	}()
	return "http://" + l.Addr().String(), target
}

func hostOn(t *testing.T, url string) (room *netp2p.Room, code string) {
	t.Helper()
	room, err := netp2p.Host(t.Context(), netp2p.Config{Server: url, Public: true, Timeout: time.Minute})
	must(t, err)
	t.Cleanup(func() { _ = room.Close() })
	return room, strings.TrimPrefix(room.Invite(), url)
}

// meet has a guest join as soon as the room can be found, and greet its host.
func meet(t *testing.T, host *netp2p.Room, invite string) {
	t.Helper()
	var guest *netp2p.Room
	eventually(t, "joined "+invite, func() bool {
		var err error
		if guest, err = netp2p.Join(t.Context(), invite, netp2p.Config{}); err != nil && !errors.Is(err, netp2p.ErrNoRoom) && !errors.Is(err, netp2p.ErrUnreachable) {
			t.Fatal(err)
		}
		return err == nil
	})
	greet(t, host, guest)
}

func greet(t *testing.T, a, b *netp2p.Room) {
	t.Helper()
	defer func() { _, _ = a.Close(), b.Close() }()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	near, err := a.Accept(ctx)
	must(t, err)
	far, err := b.Accept(ctx)
	must(t, err)
	must(t, far.SendReliable([]byte("hello")))
	if got, err := near.WaitReliable(ctx); string(got) != "hello" {
		t.Fatalf("heard %q, %v", got, err)
	}
}

func TestPlayersOnTwoServersMeet(t *testing.T) {
	t.Parallel()
	nats := StartNATS(t)
	a, b := start(t, Config{NATS: nats}).URL(), start(t, Config{NATS: "nats://" + nats}).URL()
	host, _ := hostOn(t, a)
	var listed []netp2p.Listing
	eventually(t, "listed on the other server", func() bool { listed, _ = netp2p.List(t.Context(), netp2p.Config{Server: b}); return len(listed) == 1 })
	meet(t, host, listed[0].Invite)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var pair [2]*netp2p.Room
	var errs [2]error
	var queued sync.WaitGroup
	for i, url := range []string{a, b} {
		queued.Go(func() { pair[i], errs[i] = netp2p.QuickMatch(ctx, netp2p.Config{Server: url}) })
	}
	queued.Wait()
	must(t, errors.Join(errs[:]...))
	greet(t, pair[0], pair[1])
}

func TestWaitingHostsGetTheirRoomsBackWhenAServerDies(t *testing.T) {
	t.Parallel()
	nats := StartNATS(t)
	doomed, kill := serverProcess(t, nats)
	heir, other := start(t, Config{NATS: nats}), start(t, Config{NATS: nats})
	front, target := balancer(t, doomed)
	hosts := map[string]*netp2p.Room{}
	for range 3 {
		room, code := hostOn(t, front)
		hosts[code] = room
	}
	target.Store(heir.URL())
	kill()
	eventually(t, "the rooms are back", func() bool { return heir.Stats().PublicRooms == 3 })

	// A graceful stop moves them again.
	target.Store(other.URL())
	must(t, heir.Stop(t.Context()))
	eventually(t, "the rooms have moved", func() bool { return other.Stats().PublicRooms == 3 })
	for code, room := range hosts {
		meet(t, room, front+code)
	}
}

func TestRoomsAreFoundAgainWhenANATSNodeDies(t *testing.T) {
	t.Parallel()
	nodes, routes := []string{freeAddress(t), freeAddress(t)}, []string{"nats://" + freeAddress(t), "nats://" + freeAddress(t)}
	var kill [2]func()
	for i := range nodes {
		kill[i] = natsProcess(t, nodes[i], "--cluster_name", "test", "--cluster", routes[i], "--routes", routes[1-i])
	}
	a, b := start(t, Config{NATS: nodes[0]}), start(t, Config{NATS: nodes[1]})
	eventually(t, "the nodes know each other", func() bool { return len(a.bus.conn.Servers()) == 2 })
	first, firstCode := hostOn(t, a.URL())
	second, secondCode := hostOn(t, a.URL())
	kill[0]()
	meet(t, first, b.URL()+firstCode)

	// With no NATS at all, each server goes on alone.
	kill[1]()
	eventually(t, "health tells", func() bool { return strings.Contains(get(t, http.DefaultClient, b.URL()+"/healthz"), "cut off") })
	if _, err := netp2p.Join(t.Context(), b.URL()+secondCode, netp2p.Config{}); !errors.Is(err, netp2p.ErrUnreachable) {
		t.Errorf("joining across the cut gave %v", err)
	}
	third, thirdCode := hostOn(t, a.URL())
	natsProcess(t, nodes[1])
	meet(t, second, b.URL()+secondCode)
	meet(t, third, b.URL()+thirdCode)
}
