// Mutate measures the fuzzer and the tests by how many small faults they catch, in
// package rollback and in the code that copies and walks a state.
//
//	go run ./internal/tools/mutate [-count 300] [-seed 1] [-only 12,40]
//
// It builds every fault into one copy of the code, each behind a switch, and leaves the
// source as it is. It prints a line for each: who caught it, where it is and what it is.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// judge is a program that should fail on a fault.
type judge struct {
	build []string // arguments of go, which lack the output
	dir   string
	args  string
}

// The two panels. Each fault goes before one judge after another, until one fails.
var (
	fuzzers = []judge{
		{[]string{"test", "-c", "-vet=off", "./fuzz"}, "fuzz", "-test.v -test.run='TestTheProtocols|TestAGameOfOneToEight' -runs=500"},
		{[]string{"build", "./cmd/backstep"}, ".", "fuzz --seed=1 --runs=100 --workers=1"},
	}
	tests = []judge{
		{[]string{"test", "-c", "-vet=off", "./rollback"}, "rollback", "-test.failfast"},
		{[]string{"test", "-c", "-vet=off", "./internal/game/sim"}, "internal/game/sim", "-test.failfast"},
	}
)

// A judge that has had so many seconds of processor time, or has not ended after patience,
// hangs. That catches the fault too, however busy the machine is.
const processorSeconds, patience = "40", 10 * time.Minute

func main() {
	count, seed := flag.Int("count", 300, "how many faults"), flag.Uint64("seed", 1, "which")
	only := flag.String("only", "", "try just these of them, by `numbers` such as 12,40")
	workers := flag.Int("workers", runtime.GOMAXPROCS(0), "how many at once")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*count, *seed, *workers, strings.FieldsFunc(*only, func(r rune) bool { return r == ',' })); err != nil {
		log.Fatal(err)
	}
}

func run(count int, seed uint64, workers int, only []string) error {
	scratch, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // It is in the system's folder for such things.
	faults, err := pickFaults(count, seed)
	if err != nil {
		return err
	}
	if err := build(scratch, faults); err != nil {
		return err
	}
	if panelCatches(scratch, fuzzers, nil) || panelCatches(scratch, tests, nil) {
		return errors.New("a judge fails with no fault switched on")
	}

	var (
		group                        errgroup.Group
		tried, byFuzz, byTest, byAny atomic.Int32
	)
	group.SetLimit(workers)
	for _, f := range faults {
		if len(only) > 0 && !slices.Contains(only, strconv.Itoa(f.number)) {
			continue
		}
		group.Go(func() error {
			fuzzed, tested := panelCatches(scratch, fuzzers, f), panelCatches(scratch, tests, f)
			tried.Add(1)
			tally(&byAny, fuzzed || tested, "")
			fmt.Printf("%3d %-6s %-5s %s\n", f.number, tally(&byFuzz, fuzzed, "fuzzer"), tally(&byTest, tested, "tests"), f)
			return nil
		})
	}
	err = group.Wait()
	fmt.Printf("Of %d faults the fuzzer caught %d, the tests %d, and one or the other %d.\n", tried.Load(), byFuzz.Load(), byTest.Load(), byAny.Load())
	return err
}

func tally(count *atomic.Int32, caught bool, word string) string {
	if !caught {
		return "-"
	}
	count.Add(1)
	return word
}

func (j judge) program(scratch string) string {
	return filepath.Join(scratch, filepath.Base(j.build[len(j.build)-1])+".exe")
}

func build(scratch string, faults []*fault) error {
	overlay, err := writeOverlay(scratch, faults)
	if err != nil {
		return err
	}
	for _, j := range slices.Concat(fuzzers, tests) {
		last := len(j.build) - 1
		cmd := exec.Command("go", slices.Concat(j.build[:last], []string{"-overlay", overlay, "-o", j.program(scratch), j.build[last]})...)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, out)
		}
	}
	return nil
}

// panelCatches tries a fault, or with nil none. A package's tests are asked only about its own.
func panelCatches(scratch string, panel []judge, f *fault) bool {
	return slices.ContainsFunc(panel, func(j judge) bool {
		others := f != nil && strings.Contains(j.args, "failfast") && !strings.HasSuffix(filepath.ToSlash(filepath.Dir(f.at.Filename)), j.dir)
		return !others && j.fails(scratch, f)
	})
}

func (j judge) fails(scratch string, f *fault) bool {
	ctx, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	cmd := exec.CommandContext(ctx, "sh", "-c", "ulimit -t "+processorSeconds+`; exec "$0" `+j.args, j.program(scratch))
	cmd.Dir, cmd.Stdout, cmd.Stderr = j.dir, verdict(stop), verdict(stop)
	if f != nil {
		cmd.Env = append(os.Environ(), fmt.Sprint(switchVariable, "=", f.number))
	}
	return cmd.Run() != nil
}

// verdict stops a fuzzer that has found something, before it shrinks and saves that.
type verdict context.CancelFunc

func (stop verdict) Write(text []byte) (int, error) {
	if bytes.Contains(text, []byte("Shrinking")) {
		stop()
	}
	return len(text), nil
}
