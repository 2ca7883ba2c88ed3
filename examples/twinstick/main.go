// Twinstick is Undertow, a co-op shooter for up to eight players on four machines,
// with all its network code in network.go. Run it with no argument to host, and
// with the invite that it prints to join, even in the middle of a dive.
//
//	go run ./examples/twinstick [-players 2] [-watch] [INVITE]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"time"
)

type options struct {
	invite, listen, name string
	players              int
	watch, headless      bool
	seatDir, web         string
	recordDir            string
	lag                  time.Duration
	loss                 float64
}

func readOptions() (o options) {
	flag.StringVar(&o.listen, "listen", ":7777", "the host's `address`; guests need its port over TCP and UDP")
	flag.StringVar(&o.name, "name", "", "what the others see you as")
	flag.IntVar(&o.players, "players", 1, "how many play at this machine, up to 4")
	flag.BoolVar(&o.watch, "watch", false, "join as a spectator")
	flag.BoolVar(&o.headless, "headless", false, "let bots play, with no window; Enter ends a dive, and they start another")
	flag.StringVar(&o.seatDir, "seats", "", "a `folder` in which to note your seats, so as to take them back after a crash")
	flag.StringVar(&o.recordDir, "record", "", "a `folder` in which to record each dive, and any desync")
	flag.StringVar(&o.web, "web", "", "a `folder` with twinstick.wasm and wasm_exec.js, so that the invite opens in a browser")
	flag.DurationVar(&o.lag, "lag", 0, "add this much to each round trip, for playtesting")
	flag.Float64Var(&o.loss, "loss", 0, "lose this share of the packets, from 0 to 1")
	flag.Parse()
	if flag.NArg() > 1 {
		log.Fatalf("%q comes after the invite: put the flags first", flag.Arg(1))
	}
	o.invite = flag.Arg(0)
	return o
}

func printEnd(dive, frame int, checksum uint64, err error, report string) {
	if report != "" {
		fmt.Println(report)
	}
	if err != nil {
		fmt.Printf("Dive %d broke off: %v\n", dive, err)
	} else {
		fmt.Printf("Dive %d ended on frame %d with checksum %016x\n", dive, frame, checksum)
	}
}

func main() {
	log.SetFlags(0)
	o := readOptions()
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	n := connect(context.Background(), o, printEnd)
	var err error
	if o.headless {
		err = runBots(interrupted, n)
	} else {
		err = runWindow(interrupted, n, o.players)
	}
	n.Close()
	stop()
	if err != nil {
		log.Fatal(err)
	}
}
