//go:build browser

package browsertest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/internal/testkit/processes"
	"github.com/backstep-game/backstep/record"
	"github.com/backstep-game/backstep/rollback"
)

// markup would run a script, or break the page, if it were ever taken for anything but text.
const markup = `</script><img src=x onerror="window.broken=1">{{data}}`

type diary struct {
	Total int32
	Note  string
}

type diarist struct{ slips bool }

func (g diarist) Step(d *diary, inputs []uint8, frame int, _ rollback.Pass) {
	if d.Total += int32(inputs[0] + inputs[1]); g.slips && frame == 150 {
		d.Note = markup
	}
}
func (diarist) Copy(dst, src *diary)     { *dst = *src }
func (diarist) Checksum(d *diary) uint64 { return fixed.Checksum(d) }

// desyncFolder plays until a desync, over a link with an outage, and saves the report.
func desyncFolder(b *tab) string {
	net := lossylink.New(2, 1)
	net.ConnectAll(lossylink.Link{Latency: 60 * time.Millisecond, Outages: []lossylink.Outage{{Start: 1500 * time.Millisecond, End: 2500 * time.Millisecond}}})
	var peers [2]*record.Session[diary, uint8]
	for slot := range peers {
		var err error
		peers[slot], err = record.NewSession(diarist{slot == 1}, new(diary), rollback.SessionConfig[diary, uint8]{Players: 2, Local: slot},
			record.Config{Game: markup, Names: []string{"Ada", markup}})
		b.check(err)
	}
	for now := time.Duration(0); peers[0].Report() == nil; now += rollback.DefaultFrameTime {
		for slot, peer := range peers {
			for from, data, ok := net.Receive(now, slot); ok; from, data, ok = net.Receive(now, slot) {
				b.check(peer.Receive(now, from, data))
			}
			send, _ := peer.Tick(now, uint8(peer.Frame()/9))
			for _, packet := range send {
				net.Send(now, slot, packet.To, packet.Data)
			}
		}
	}
	folder := b.TempDir()
	b.check(peers[0].Report().Save(folder))
	return folder
}

func (b *tab) openInspector(file string) {
	b.do(chromedp.EmulateViewport(1400, 900))
	b.check(b.driver.navigate("file://" + file))
	until(b.TB, "the page", func() bool { return eval[bool](b, `document.body.dataset.ready === "yes"`) })
}

// shown returns the chosen frame, and each row of fields with a bar between its cells.
func (b *tab) shown() string {
	return eval[string](b, `[document.getElementById("frame").value,
		...[...document.querySelectorAll("#fields tr")].map(row => [...row.children].map(cell => cell.textContent).join("|"))].join("\n")`)
}

func TestTheInspectorOpensOnADesyncAndKeepsTextAsText(t *testing.T) {
	b := newTab(t)
	b.openInspector(filepath.Join(desyncFolder(b), "inspector.html"))
	b.look("inspector")
	if got, want := b.shown(), "150\nNote|\"\"|"+strconv.Quote(markup); got != want {
		t.Errorf("it opens on\n%s\nwant\n%s", got, want)
	}
	if !eval[bool](b, `!window.broken && !document.querySelector("img") && performance.getEntriesByType("resource").length === 0`) ||
		!strings.Contains(eval[string](b, `document.title + document.querySelector(".labels").textContent`), "player 2 ("+markup+")") {
		t.Error("a name became markup, or the page fetched something")
	}
	marked := func(marks ...string) {
		t.Helper()
		for _, mark := range marks {
			if !eval[bool](b, `[...document.querySelectorAll(".timeline")].filter(line => line.querySelector("`+mark+`")).length === 2`) {
				t.Errorf("a timeline has no %s", mark)
			}
		}
	}
	marked(".late", ".rollback", ".cell.same", ".cell.differs")

	click := func(frame int) {
		eval[bool](b, fmt.Sprintf(`(document.querySelector('[data-frame="%d"]').id = "target", true)`, frame))
		at := b.centre("target")
		b.do(chromedp.MouseClickXY(at.X, at.Y))
	}
	click(140)
	if got := b.shown(); !regexp.MustCompile(`^140\nTotal\|(\d+)\|\d+\nNote\|""\|""$`).MatchString(got) {
		t.Errorf("a click shows\n%s", got)
	}
	for range 45 {
		b.check(b.driver.key(true, "ArrowLeft", 0))
	}
	if got := b.shown(); !strings.HasPrefix(got, "95\n") {
		t.Errorf("the keys lead to\n%s", got)
	}
	marked(".stall")
}

func TestTheInspectorShowsAFuzzCase(t *testing.T) {
	b, page := newTab(t), filepath.Join(t.TempDir(), "case.html")
	saved := filepath.Join(processes.Root(), "internal/testkit/golden/testdata/v2/cases/dropped-correction.json")
	b.check(processes.Command(t, processes.Local, processes.Binary(), "replay", "inspect", saved, "--out", page).Run())
	b.openInspector(page)
	b.look("inspector-case")
	if heads := eval[string](b, `document.getElementById("heads").textContent`); !strings.Contains(heads, "offline") || !strings.Contains(b.shown(), "control.") {
		t.Errorf("under %s it shows\n%s", heads, b.shown())
	}
}
