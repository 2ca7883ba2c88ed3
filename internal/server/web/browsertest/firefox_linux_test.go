//go:build interop

package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// These let Firefox draw with no GPU, and put back
// the WebRTC settings that a player has.
const firefoxPreferences = `
user_pref("webgl.force-enabled", true);
user_pref("media.peerconnection.ice.obfuscate_host_addresses", true);
user_pref("media.volume_scale", "0.0");
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.proxy.type", 0);
`

type object = map[string]any

// firefox speaks WebDriver BiDi, one command at a time.
type firefox struct {
	ctx     context.Context
	conn    *websocket.Conn
	answers chan bidiMessage
	sent    int
	page    string
}

type bidiMessage struct {
	Type, Message string
	Result        json.RawMessage
	Params        struct{ Type, Text string } // of a line in the console
}

func firefoxOn(t *testing.T, host *namespaces.Host) *tab {
	t.Helper()
	program, profile, b := processes.Need(t, "firefox-esr", "firefox-esr"), t.TempDir(), blankTab(t)
	b.check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600))
	// With no display it has no WebGL.
	cmd := processes.Command(t, host, program, "--profile", profile, "--remote-debugging-port", "9222", "--width", "500", "--height", "420")
	cmd.Env = append(cmd.Env, "DISPLAY="+processes.Display(t))
	processes.Start(t, cmd).Await(t, "WebDriver BiDi listening")

	client := &http.Client{Transport: &http.Transport{DialContext: host.Dial}}
	conn, _, err := websocket.Dial(t.Context(), "ws://127.0.0.1:9222/session", &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // Dial does
	b.check(err)
	conn.SetReadLimit(-1)
	f := &firefox{ctx: t.Context(), conn: conn, answers: make(chan bidiMessage, 1)}
	go f.read(b.console)
	b.check(f.call("session.new", object{"capabilities": object{"alwaysMatch": object{"acceptInsecureCerts": true}}}, nil))
	b.check(f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil))
	var tree struct{ Contexts []struct{ Context string } }
	b.check(f.call("browsingContext.getTree", object{}, &tree))
	f.page = tree.Contexts[0].Context
	b.check(f.call("browsingContext.setViewport", object{"context": f.page, "viewport": object{"width": 480, "height": 270}}, nil))
	b.driver = f
	return b
}

func (f *firefox) read(console *processes.Transcript) {
	defer close(f.answers)
	for {
		var m bidiMessage
		if wsjson.Read(f.ctx, f.conn, &m) != nil {
			return
		}
		switch {
		case m.Type != "event":
			f.answers <- m
		// Firefox logs a route that does not pass as an error of the page's.
		case m.Params.Type == "javascript" && !strings.HasPrefix(m.Params.Text, "WebRTC: ICE failed"):
			fmt.Fprintln(console, "Uncaught", m.Params.Text)
		default:
			fmt.Fprintln(console, m.Params.Text)
		}
	}
}

func (f *firefox) call(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(f.ctx, patience)
	defer cancel()
	f.sent++
	if err := wsjson.Write(ctx, f.conn, object{"id": f.sent, "method": method, "params": params}); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", method, ctx.Err())
	case m := <-f.answers:
		if m.Type != "success" {
			return fmt.Errorf("%s failed: %s", method, m.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	}
}

// another shares the first tab's connection and console.
func (f *firefox) another(t testing.TB) *tab {
	b, other := blankTab(t), *f
	var made struct{ Context string }
	b.check(f.call("browsingContext.create", object{"type": "tab"}, &made))
	other.page, b.driver = made.Context, &other
	return b
}

func (f *firefox) toFront() error {
	return f.call("browsingContext.activate", object{"context": f.page}, nil)
}

func (f *firefox) navigate(address string) error {
	return f.call("browsingContext.navigate", object{"context": f.page, "url": address, "wait": "complete"}, nil)
}

func (f *firefox) evaluate(script string) (json.RawMessage, error) {
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	expression := "Promise.resolve(" + script + ").then(JSON.stringify)"
	err := f.call("script.evaluate", object{"expression": expression, "target": object{"context": f.page}, "awaitPromise": true}, &answer)
	if answer.ExceptionDetails != nil {
		err = fmt.Errorf("%s: %s", script, answer.ExceptionDetails.Text)
	}
	return json.RawMessage(answer.Result.Value), err
}

func (f *firefox) key(down bool, code string, _ int64) error {
	return f.call("input.performActions", object{"context": f.page, "actions": keyActions(down, code)}, nil)
}

// keyActions is a key going down or up, as WebDriver says it.
func keyActions(down bool, code string) []object {
	// WebDriver's numbers for keys that have no letter.
	value := map[string]string{"Enter": "\uE006", "ArrowUp": "\uE013", "ArrowDown": "\uE015", "Escape": "\uE00C"}[code]
	if letter, ok := strings.CutPrefix(code, "Key"); ok {
		value = strings.ToLower(letter)
	}
	action := object{"type": "keyUp", "value": value}
	if down {
		action["type"] = "keyDown"
	}
	return []object{{"type": "key", "id": "keyboard", "actions": []object{action}}}
}
