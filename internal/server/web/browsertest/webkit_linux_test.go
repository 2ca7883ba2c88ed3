//go:build interop

package browsertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"syscall"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/hosting"
	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// webKit speaks the older WebDriver, which has no console. The browser prints that.
type webKit struct {
	client  *http.Client
	session string
}

func webKitOn(t *testing.T, host *namespaces.Host) *tab {
	t.Helper()
	program, b := processes.Need(t, "WebKitWebDriver", "webkit2gtk-driver"), blankTab(t)
	cmd := processes.Command(t, host, "stdbuf", "-oL", program, "--port=4444")
	cmd.Env = append(cmd.Env, "DISPLAY="+processes.Display(t))
	// The browser would outlive its driver.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	b.console = processes.Start(t, cmd).Transcript
	hosting.AwaitPort(t, host, 4444)

	w := &webKit{client: &http.Client{Transport: &http.Transport{DialContext: host.Dial}, Timeout: patience}}
	options := object{"args": []string{"--automation", "--geometry=480x320", "--enable-write-console-messages-to-stdout=true"}}
	answer, err := w.post("", object{"capabilities": object{"alwaysMatch": object{
		"webkitgtk:browserOptions": options, "timeouts": object{"script": patience.Milliseconds()},
	}}})
	b.check(err)
	var session struct{ SessionID string }
	b.check(json.Unmarshal(answer, &session))
	w.session, b.driver = "/"+session.SessionID, w
	return b
}

func (w *webKit) post(command string, params object) (json.RawMessage, error) {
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

func (w *webKit) navigate(address string) error {
	_, err := w.post("/url", object{"url": address})
	return err
}

func (w *webKit) evaluate(script string) (json.RawMessage, error) {
	return w.post("/execute/sync", object{"script": "return " + script, "args": []string{}})
}

func (w *webKit) key(down bool, code string, _ int64) error {
	_, err := w.post("/actions", object{"actions": keyActions(down, code)})
	return err
}
