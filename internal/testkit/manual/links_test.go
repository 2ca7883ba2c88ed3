package manual

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	fenced      = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	code        = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.*\S)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose returns a page without its blocks of code, or nothing if it cannot be read.
func prose(files fs.FS, page string) string {
	text, _ := fs.ReadFile(files, page)
	return fenced.ReplaceAllString(string(text), "")
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (names []string) {
	for _, found := range heading.FindAllStringSubmatch(text, -1) {
		base := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-")
		name := base
		for n := 1; slices.Contains(names, name); n++ {
			name = fmt.Sprint(base, "-", n)
		}
		names = append(names, name)
	}
	return names
}

// follow sorts a page's relative links into the files that they reach, and those
// that lead to no file or no heading.
func follow(files fs.FS, page string) (reached, broken []string) {
	for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(prose(files, page), ""), -1) {
		if strings.Contains(found[1], ":") {
			continue
		}
		name, anchor, anchored := strings.Cut(found[1], "#")
		target := page
		if name != "" {
			target = path.Join(path.Dir(page), name)
		}
		if _, err := fs.Stat(files, target); err != nil || anchored && !slices.Contains(anchors(prose(files, target)), anchor) {
			broken = append(broken, found[1])
		} else {
			reached = append(reached, target)
		}
	}
	return reached, broken
}

func TestEveryLinkHoldsAndEveryPageCanBeReached(t *testing.T) {
	repository := os.DirFS("../../..")
	pages := []string{"README.md"}
	for i := 0; i < len(pages); i++ {
		reached, broken := follow(repository, pages[i])
		for _, target := range broken {
			t.Errorf("%s links to %s, which is not there", pages[i], target)
		}
		for _, target := range reached {
			if path.Ext(target) == ".md" && !slices.Contains(pages, target) {
				pages = append(pages, target)
			}
		}
	}
	docs, err := fs.Glob(repository, "docs/*.md")
	if err != nil || len(docs) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	for _, page := range docs {
		if !slices.Contains(pages, page) {
			t.Errorf("no links lead from README.md to %s", page)
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	files := fstest.MapFS{
		"b.md": {Data: []byte("# 1. The `b` page\n## Limits\n## Limits\n```sh\n# comment\n```\n")},
		"docs/a.md": {Data: []byte("# Top\n[a](#top) [`b`](../b.md#1-the-b-page) [c](../b.md#limits-1) [d](https://example.org) `f[i](x)`\n" +
			"[e](b.md) ![f](gone.png) [g](#limits) [h](../b.md#comment)\n")},
	}
	want := []string{"b.md", "gone.png", "#limits", "../b.md#comment"}
	if reached, broken := follow(files, "docs/a.md"); len(reached) != 3 || !slices.Equal(broken, want) {
		t.Errorf("reached %q, and found %q broken", reached, broken)
	}
}
