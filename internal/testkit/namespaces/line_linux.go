package namespaces

import (
	"bytes"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const tunDevice = "/dev/net/tun"

func (l *Lab) tun(ns namespace, name string) (device *os.File) {
	l.t.Helper()
	l.must(ns.enter(func() error {
		request, err := unix.NewIfreq(name)
		if err != nil {
			return err
		}
		fd, err := unix.Open(tunDevice, unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
		err = unix.IoctlIfreq(fd, unix.TUNSETIFF, request)
		device = os.NewFile(uintptr(fd), name)
		return err
	}))
	return device
}

// forwarder is one direction of a line. It stands in for netem, which many
// kernels lack.
type forwarder struct{ datagrams, bytes atomic.Int64 }

// forward copies packets until the test's cleanup, which closes from.
func (l *Lab) forward(from, to *os.File, line Line) *forwarder {
	type packet struct {
		data []byte
		due  time.Time
	}
	f, flying := &forwarder{}, make(chan packet, 4096)
	random := rand.New(rand.NewPCG(1, uint64(l.hosts)))
	var running sync.WaitGroup
	running.Go(func() {
		defer close(flying)
		var freeAt time.Time
		for buffer := make([]byte, 2048); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			if n > 9 && buffer[0]>>4 == 4 && buffer[9] == unix.IPPROTO_UDP {
				f.datagrams.Add(1)
			}
			f.bytes.Add(int64(n))
			queue := time.Duration(0)
			if line.Rate > 0 {
				queue = max(time.Until(freeAt), 0) + time.Duration(8*n)*time.Second/time.Duration(line.Rate)
				freeAt = time.Now().Add(queue)
			}
			if random.Float64() >= line.Loss {
				flying <- packet{bytes.Clone(buffer[:n]), time.Now().Add(queue + line.Delay)}
			}
		}
	})
	running.Go(func() {
		for p := range flying {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data)
		}
	})
	l.t.Cleanup(func() {
		_ = from.Close()
		running.Wait()
	})
	return f
}
