//go:build browser

package browsertest

import (
	"fmt"
	"strings"
	"testing"
)

// idle opens the page with its download failing, so that the game does not start.
func idle(t *testing.T) (b *tab, root string) {
	t.Helper()
	b, root = newTab(t), onLAN(serve(t))
	b.prepare(offline)
	b.open(root + "/?offline")
	until(t, "a notice", func() bool { return b.notice() != "" })
	return b, root
}

// openStores does what the page does before the game starts, and returns its warnings.
// It holds on to the stores, as the game does, or their connection could be collected.
func (b *tab) openStores() string {
	return eval[string](b, `(async () => {
		const { openStores } = await import(new URL("store.js", document.querySelector("script").src));
		const warnings = [];
		window.stores = await openStores((text) => warnings.push(text));
		return warnings.join();
	})()`)
}

// openDatabase does what a release with that version would, and says how it went.
func (b *tab) openDatabase(version int) string {
	return eval[string](b, fmt.Sprintf(`new Promise((resolve) => {
		const opening = indexedDB.open("backstep", %d);
		let from = "";
		opening.onupgradeneeded = (event) => (from = " from " + event.oldVersion);
		opening.onblocked = () => resolve("blocked");
		opening.onerror = () => resolve(opening.error.name);
		opening.onsuccess = () => {
			opening.result.close();
			resolve("opened" + from);
		};
	})`, version))
}

func TestAPageThatFailsLeavesTheDatabaseAlone(t *testing.T) {
	b, _ := idle(t)
	if got := b.openDatabase(1); got != "opened from 0" {
		t.Errorf("the database was %s, want it made only now", got)
	}
}

func TestThePageMakesWayForANewerDatabaseAndNamesIt(t *testing.T) {
	b, _ := idle(t)
	if warnings := b.openStores(); warnings != "" {
		t.Fatal(warnings)
	}
	if got := b.openDatabase(2); got != "opened from 1" {
		t.Fatalf("with this page open, a newer release's database was %s", got)
	}
	if warnings := b.openStores(); !strings.Contains(warnings, "newer release") {
		t.Errorf("the page warns %q", warnings)
	}
	if got := b.openDatabase(2); got != "opened" {
		t.Errorf("afterwards the database was %s, want it as it was", got)
	}
}

// The page that is left is kept, frozen, for the Back button, and no other page
// can have the database that it had begun to make.
func TestTheGameStartsWhileAFrozenPageHoldsTheDatabase(t *testing.T) {
	b, root := idle(t)
	eval[bool](b, `addEventListener("pagehide", () => indexedDB.open("backstep", 1)); true`)
	b.open(root)
	b.reach("title")
	b.console.Await(t, `will not keep settings or replays \(its storage does not answer\)`)
	b.look("no-storage")
}
