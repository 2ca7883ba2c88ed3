//go:build interop

package browsertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/hosting"
	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// webKit speaks the older WebDriver, which has no console, so the page keeps its lines.
type webKit struct {
	client  *http.Client
	session string
	turn    sync.Mutex // the driver can lose a command that overlaps another
}

func webKitOn(t *testing.T, host *namespaces.Host) *tab {
	t.Helper()
	program, b := processes.Need(t, "WebKitWebDriver", "webkit2gtk-driver"), blankTab(t)
	xdotool, display := processes.Need(t, "xdotool", "xdotool"), "DISPLAY="+processes.Display(t)
	cmd := processes.Command(t, host, program, "--port=4444")
	cmd.Env = append(cmd.Env, display)
	// The browser would outlive its driver.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	processes.Start(t, cmd)
	hosting.AwaitPort(t, host, 4444)

	w := &webKit{client: &http.Client{Transport: &http.Transport{DialContext: host.Dial}, Timeout: patience}}
	answer, err := w.post("", object{"capabilities": object{"alwaysMatch": object{"pageLoadStrategy": "none", "timeouts": object{"script": patience.Milliseconds()}}}})
	b.check(err)
	var session struct{ SessionID string }
	b.check(json.Unmarshal(answer, &session))
	w.session, b.driver = "/"+session.SessionID, w

	// A small window is quicker to draw.
	resize := processes.Command(t, processes.Local, xdotool, "search", "--sync", "--onlyvisible", "--class", "MiniBrowser", "windowsize", "%@", "480", "320")
	resize.Env = append(resize.Env, display)
	b.check(resize.Run())
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(500 * time.Millisecond) {
			var lines string
			if raw, err := w.evaluate(`window.said?.splice(0).join("") ?? ""`); err == nil && json.Unmarshal(raw, &lines) == nil {
				fmt.Fprint(b.console, lines)
			}
		}
	}()
	return b
}

func (w *webKit) post(command string, params object) (json.RawMessage, error) {
	w.turn.Lock()
	defer w.turn.Unlock()
	body, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	response, err := w.client.Post("http://127.0.0.1:4444/session"+w.session+command, "application/json", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var answer struct{ Value json.RawMessage }
	err = json.NewDecoder(response.Body).Decode(&answer)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s failed: %s", command, answer.Value)
	}
	return answer.Value, err
}

// navigate waits for the new page itself, since the driver's own wait may last minutes.
func (w *webKit) navigate(address string) error {
	if _, err := w.evaluate(`(window.stale = true)`); err != nil {
		return err
	}
	if _, err := w.post("/url", object{"url": address}); err != nil {
		return err
	}
	const listen = `!window.stale && document.readyState !== "loading" && (window.said = [], console.log = line => said.push(line + "\n"), true)`
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if loaded, err := w.evaluate(listen); err == nil && string(loaded) == "true" {
			return nil
		}
	}
	return fmt.Errorf("%s did not load", address)
}

func (w *webKit) evaluate(script string) (json.RawMessage, error) {
	return w.post("/execute/sync", object{"script": "return " + script, "args": []string{}})
}

func (w *webKit) key(down bool, code string, _ int64) error {
	_, err := w.post("/actions", object{"actions": keyActions(down, code)})
	return err
}
