//go:build browser || interop

package browsertest

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// This file is what the page keeps and what it says, as scenes that any browser can play.

// tabbed is a driver whose browser can have a second tab.
type tabbed interface {
	another(testing.TB) *tab
	toFront() error
}

// inDatabase is a script's start, after which it has files, and resolve for its answer.
const inDatabase = `new Promise((resolve) => {
	const opening = indexedDB.open("backstep"), path = "/kept/config/backstep/settings.toml";
	opening.onsuccess = () => {
		const files = opening.result.transaction("files", "readwrite").objectStore("files");
		opening.result.close();`

func (b *tab) keptSettings() string {
	return eval[string](b, inDatabase+`files.get(path).onsuccess = ({ target }) => resolve(new TextDecoder().decode(target.result?.data)) }})`)
}

func (b *tab) awaitKept(lines ...string) {
	b.Helper()
	for _, line := range lines {
		until(b.TB, line+" to be kept", func() bool { return strings.Contains(b.keptSettings(), line) })
	}
}

// drop lets go of a file over the page.
func (b *tab) drop(name string, data []byte) {
	eval[bool](b, fmt.Sprintf(`(() => {
		const files = [new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], %q)];
		return dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { files } }));
	})()`, base64.StdEncoding.EncodeToString(data), name))
}

// saves does something that gives the player a file, and returns what is in it.
func (b *tab) saves(do func()) []byte {
	eval[bool](b, `(window.saved = null, backstep.saveFile = (_, bytes) => (saved = btoa(Array.from(bytes, (b) => String.fromCharCode(b)).join(""))), true)`)
	do()
	until(b.TB, "a file", func() bool { return eval[bool](b, "saved !== null") })
	return eval[[]byte](b, "saved")
}

func (b *tab) visit(root string) {
	b.open(root)
	b.reach("title")
}

// losesNothing plays every scene, with servers on the browser's own machine.
func (b *tab) losesNothing(machine processes.Machine) {
	first, second := processes.Backstep(b.TB, machine, "serve", "--listen", "127.0.0.1:0"), processes.Backstep(b.TB, machine, "serve", "--listen", "127.0.0.1:0")
	root, other, folder := first.Server(b.TB), second.Server(b.TB), b.TempDir()
	run(b.TB, "local", "--headless", "--player", "bot:1", "--player", "bot:2", "--record", filepath.Join(folder, "a.bsr"))
	replay, err := os.ReadFile(filepath.Join(folder, "a.bsr"))
	b.check(err)

	b.scene("two tabs keep each other's changes as they are made", func(b *tab) { b.twoTabs(root) })
	b.scene("a backup goes from a desktop to one server, another and back", func(b *tab) { b.backups(root, other) })
	b.scene("a damaged replay is put in a player's words", func(b *tab) {
		b.visit(root)
		replay[len(replay)*3/4]++
		b.drop("決勝🦊.bsr", replay)
		b.hears("This replay is damaged")
		b.console.Await(b.TB, "決勝🦊.bsr: .*CRC")
		b.use("Open the first")
		b.reach("watch")
	})
	b.scene("unreadable settings can be reset", func(b *tab) {
		b.visit(root)
		eval[bool](b, inDatabase+`files.put({ path, data: new TextEncoder().encode("delay = ["), modified: 1 }).onsuccess = () => resolve(true) }})`)
		b.open(root)
		b.hears("cannot be read")
		b.use("Reset them")
		b.hears("The old ones are kept")
		b.awaitKept("reduce_shake = false")
	})
	b.scene("it starts with no network", func(b *tab) {
		b.visit(other)
		eval[bool](b, `navigator.serviceWorker.ready.then(() => true)`)
		second.Kill()
		b.visit(other)
		b.use("Two players")
		b.hears("Player 1: Rook")
	})
}

func (b *tab) twoTabs(root string) {
	b.visit(root)
	b.use("Settings")
	second := b.driver.(tabbed).another(b.TB)
	second.visit(root)
	second.use("Settings", "Reduce shake")
	second.awaitKept("reduce_shake = true")
	second.open("about:blank")

	b.check(b.driver.(tabbed).toFront())
	b.use("Hide invites")
	b.awaitKept("hide_invite = true", "reduce_shake = true")
}

func (b *tab) backups(root, other string) {
	file, home := filepath.Join(b.TempDir(), "all.zip"), b.TempDir()
	atHome := func(args ...string) string {
		cmd := processes.Command(b.TB, processes.Local, processes.Binary(), args...)
		cmd.Env = append(cmd.Env, "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home)
		said, err := cmd.CombinedOutput()
		b.check(err)
		return string(said)
	}
	atHome("local", "--headless", "--player", "bot:1", "--player", "bot:2", "--frames", "200")
	atHome("backup", "save", file)
	backup, err := os.ReadFile(file)
	b.check(err)

	b.visit(root)
	b.drop("all.zip", backup)
	b.hears("Restored 1 replay")
	backup = b.saves(func() { b.use("Settings", "Reduce flashing", "Save a backup") })

	b.visit(other)
	b.drop("all.zip", backup)
	b.hears("Restored settings and 1 replay")
	b.visit(other)
	b.awaitKept("reduce_flashing = true")
	b.use("Replays", "Watch")
	b.reach("watch")

	home = b.TempDir()
	b.check(os.WriteFile(file, backup, 0o666))
	if said := atHome("backup", "restore", file); said != "Restored settings and 1 replay\n" {
		b.Errorf("the desktop says %q", said)
	}
}
