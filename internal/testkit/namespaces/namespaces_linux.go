// Package namespaces gives a test hosts in network namespaces, with the kernel's own
// NATs, joined by lines that have delay and loss. They reach each other and
// nothing else. It needs root, iproute2 and nftables, and skips the test without
// them; package virtualnet needs none of that.
package namespaces

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// Line is what happens to the IP packets that a host sends. Two hosts with a
// Delay of 45 ms and a Loss of 0.02 have a 90 ms round trip and lose 2% each way.
type Line struct {
	Delay time.Duration
	Loss  float64
	// Rate, if set, is how many bits a second leave a queue of 4,096 packets.
	Rate int
}

// Lab is a small internet.
type Lab struct {
	t     testing.TB
	core  namespace
	hosts int
	names string // the lines of /etc/hosts
}

var made atomic.Int32

// New returns a lab that lasts until the test's cleanup.
func New(t testing.TB) *Lab {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("network namespaces need root")
	}
	for _, need := range []string{"ip", "nft"} {
		if _, err := exec.LookPath(need); err != nil {
			t.Skipf("the lab needs the Debian packages iproute2 and nftables: %v", err)
		}
	}
	if _, err := os.Stat(tunDevice); err != nil {
		t.Skipf("the lab needs root with access to a tun device: %v", err)
	}
	l := &Lab{t: t}
	l.core = l.newNamespace()
	return l
}

func (l *Lab) newNamespace() namespace {
	l.t.Helper()
	ns := namespace(fmt.Sprintf("backstep-%d-%d", os.Getpid(), made.Add(1)))
	if out, err := exec.Command("ip", "netns", "add", string(ns)).CombinedOutput(); err != nil {
		if l.core == "" {
			l.t.Skipf("the lab needs root with CAP_SYS_ADMIN and CAP_NET_ADMIN, to make network namespaces: %s", out)
		}
		l.t.Fatalf("making a namespace: %s", out)
	}
	l.t.Cleanup(func() {
		l.must(exec.Command("ip", "netns", "delete", string(ns)).Run())
		l.must(os.RemoveAll(ns.etc()))
	})
	l.ip(ns, "link set lo up")
	for setting, value := range map[string]string{
		"ipv4/ip_forward": "1", "ipv6/conf/all/forwarding": "1",
		"ipv6/conf/default/accept_dad": "0", // or a new address is of no use for a second
	} {
		l.must(ns.enter(func() error { return os.WriteFile("/proc/sys/net/"+setting, []byte(value), 0) }))
	}
	return ns
}

func (l *Lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatalf("namespaces: %v", err)
	}
}

func (l *Lab) run(script string, command ...string) {
	l.t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin = strings.NewReader(script + "\n")
	if out, err := cmd.CombinedOutput(); err != nil {
		l.t.Fatalf("namespaces: %v on %q: %v: %s", command, script, err, out)
	}
}

func (l *Lab) ip(ns namespace, format string, args ...any) {
	l.t.Helper()
	l.run(fmt.Sprintf(format, args...), "ip", "-n", string(ns), "-batch", "-")
}

func (l *Lab) nft(ns namespace, format string, args ...any) {
	l.t.Helper()
	l.run(fmt.Sprintf(format, args...), "ip", "netns", "exec", string(ns), "nft", "-f", "-")
}

// Name has every program that starts from now on find a name at these addresses.
// There is no DNS, so any other name fails at once.
func (l *Lab) Name(name string, addresses ...string) {
	for _, address := range addresses {
		// Chromium looks up a STUN or TURN server with a final dot. To DNS that is
		// the same name, but not to a hosts file.
		l.names += fmt.Sprintf("%s %s %[2]s.\n", address, name)
	}
}

// writeNames writes the files that "ip netns exec" puts in place of those in /etc.
func (l *Lab) writeNames(ns namespace) {
	l.t.Helper()
	l.must(os.MkdirAll(ns.etc(), 0o755))
	l.must(os.WriteFile(ns.etc()+"/hosts", []byte("127.0.0.1 localhost\n"+l.names), 0o644))
	l.must(os.WriteFile(ns.etc()+"/resolv.conf", []byte("nameserver 127.0.0.1\n"), 0o644))
}
