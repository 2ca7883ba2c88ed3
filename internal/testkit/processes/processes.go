// Package processes runs real programs for a test, bin/backstep above all, and reads
// what they print. It builds nothing: the make targets that use it do that first.
package processes

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// Patience bounds each wait. Software drawing on a busy machine is very slow.
const Patience = 4 * time.Minute

// Root returns the top folder of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "../../..")
}

// Binary returns bin/backstep, or the other build that $BACKSTEP_BINARY names.
func Binary() string {
	return cmp.Or(os.Getenv("BACKSTEP_BINARY"), filepath.Join(Root(), "bin/backstep"))
}

// Earlier returns a path in the built source of the release that make upgrade tries.
func Earlier(path string) string { return filepath.Join(os.Getenv("BACKSTEP_EARLIER"), path) }

// Need returns where a program is, or skips the test and names its Debian package.
func Need(t testing.TB, program, debianPackage string) string {
	t.Helper()
	for _, name := range []string{program, "/usr/sbin/" + program} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("needs %s (on Debian: apt install %s)", program, debianPackage)
	return ""
}

// Machine is where a program runs: Local, or a host of package namespaces.
type Machine interface {
	Command(ctx context.Context, name string, args ...string) *exec.Cmd
}

// Local is the machine that the test itself is on.
var Local Machine = local{}

type local struct{}

func (local) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, name, args...)
}

// Command returns a program's command, with an empty home folder of its own and none
// of this machine's proxies.
func Command(t testing.TB, on Machine, program string, args ...string) *exec.Cmd {
	cmd, home := on.Command(t.Context(), program, args...), t.TempDir()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if !strings.HasSuffix(strings.ToLower(name), "_proxy") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	cmd.Env = append(cmd.Env, "HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home, "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home)
	return cmd
}

// Process is a running program, and all that it has printed.
type Process struct {
	*Transcript
	cmd *exec.Cmd
	err error
}

// Start runs a command from Command until it ends or the test does. If the test
// fails, what the program printed is logged.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Transcript: &Transcript{ended: make(chan struct{})}, cmd: cmd}
	cmd.Stdout, cmd.Stderr = p.Transcript, p.Transcript
	cmd.WaitDelay = 5 * time.Second // for children who hold its output open
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v: make builds what its tests run", err)
	}
	go func() {
		p.err = cmd.Wait()
		close(p.ended)
	}()
	t.Cleanup(func() {
		<-p.ended
		if t.Failed() {
			t.Logf("%s:\n%s", strings.Join(cmd.Args, " "), p)
		}
	})
	return p
}

// Backstep starts the game.
func Backstep(t testing.TB, on Machine, args ...string) *Process {
	t.Helper()
	return Start(t, Command(t, on, Binary(), args...))
}

// StartEarlier starts the earlier release's program on this machine.
func StartEarlier(t testing.TB, args ...string) *Process {
	t.Helper()
	return Start(t, Command(t, Local, Earlier("bin/backstep"), args...))
}

// Run runs the game to its end, which must be a success, and returns its standard output.
func Run(t testing.TB, args ...string) string {
	t.Helper()
	cmd, complaints := Command(t, Local, Binary(), args...), new(strings.Builder)
	cmd.Stderr = complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("backstep %v: %v\n%s%s", args, err, out, complaints)
	}
	return string(out)
}

// Wait returns how the program ended, once it has.
func (p *Process) Wait(t testing.TB) error {
	t.Helper()
	Until(t, "the program to end", p.Ended)
	return p.err
}

// Interrupt is Ctrl-C.
func (p *Process) Interrupt() error { return p.cmd.Process.Signal(os.Interrupt) }

// Kill ends the program as a crash would.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.ended
}

// Until waits for something to be so.
func Until(t testing.TB, what string, so func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !so(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
