//go:build browser || interop

package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// newTab starts a Chromium on this machine, which it cannot leave.
func newTab(t testing.TB) *tab {
	t.Helper()
	return startChromium(t,
		chromedp.Flag("host-resolver-rules", "MAP "+lanName+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("allow-loopback-in-peer-connection", true),
		// Or it would announce its addresses to the network.
		chromedp.Flag("disable-features", "WebRtcHideLocalIpsWithMdns,MediaRouter"))
}

// startChromium leaves out chromedp's usual flags, which would stop Chromium from
// slowing a hidden tab as it does for a player.
func startChromium(t testing.TB, options ...chromedp.ExecAllocatorOption) *tab {
	t.Helper()
	options = append(options,
		chromedp.ExecPath(processes.Need(t, "chromium", "chromium")), chromedp.WindowSize(500, 420), chromedp.StartTimeout(patience),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	for name := range strings.FieldsSeq(`headless mute-audio no-first-run no-proxy-server enable-unsafe-swiftshader
		ignore-certificate-errors disable-dev-shm-usage disable-quic
		disable-background-networking disable-component-update disable-sync disable-extensions disable-breakpad`) {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	return tabOf(ctx, t)
}

func (c chromium) another(t testing.TB) *tab { return tabOf(c.ctx, t) }

func (c chromium) toFront() error {
	_, err := chromedp.Call(c.ctx, page.BringToFront, cdp.Empty{})
	return err
}

func tabOf(browser context.Context, t testing.TB) *tab {
	b := blankTab(t)
	ctx, closeTab := chromedp.NewContext(browser)
	b.ctx, b.driver = ctx, chromium{ctx}
	t.Cleanup(closeTab)
	b.check(chromedp.Do(ctx))
	messages := chromedp.Console(ctx)
	go func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() {
				fmt.Fprint(b.console, "Uncaught ")
			}
			fmt.Fprintln(b.console, m.Text)
		}
	}()
	b.do(chromedp.EmulateViewport(480, 270))
	return b
}

type chromium struct{ ctx context.Context }

func (c chromium) navigate(address string) error {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	return chromedp.Do(ctx, chromedp.Navigate(address))
}

func (c chromium) evaluate(script string) (json.RawMessage, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[json.RawMessage](script, chromedp.EvalAwaitPromise))
}

func (c chromium) key(down bool, code string, modifiers int64) error {
	p := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Code: code, Key: code, Modifiers: modifiers}
	if down {
		p.Type = input.DispatchKeyEventTypeRawKeyDown
	}
	if letter, ok := strings.CutPrefix(code, "Key"); ok {
		p.Key, p.WindowsVirtualKeyCode = strings.ToLower(letter), int64(letter[0])
	}
	_, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, p)
	return err
}
