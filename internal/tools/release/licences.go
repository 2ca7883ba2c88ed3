package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([.-](md|txt|mit|apache.*))?$`)

// thirdPartyLicences gathers the licence files of Go and of every module that is
// compiled into the game, natively or for the browser. A module with none is an error.
func thirdPartyLicences(system, processor string) ([]byte, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}	{{.Dir}}	{{$.Dir}}{{end}}{{end}}`
	native, err := goTool(system, processor, "list", "-deps", "-f", format, "./cmd/backstep")
	if err != nil {
		return nil, err
	}
	browser, err := goTool("js", "wasm", "list", "-deps", "-f", format, "./cmd/backstep-wasm")
	if err != nil {
		return nil, err
	}
	root, err := goTool(system, processor, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	// A licence may sit in a module's root, or beside a package that was taken from elsewhere.
	folders := map[string][]string{"Go": {strings.TrimSpace(root)}}
	for line := range strings.Lines(native + browser) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		folders[fields[0]] = append(folders[fields[0]], fields[1:]...)
	}

	var all bytes.Buffer
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		texts, err := licencesIn(slices.Compact(slices.Sorted(slices.Values(folders[module]))))
		if err != nil {
			return nil, err
		}
		if len(texts) == 0 {
			return nil, fmt.Errorf("%s has no licence file", module)
		}
		fmt.Fprintf(&all, "%s\n%s\n\n%s\n\n", module, strings.Repeat("=", len(module)), texts)
	}
	return all.Bytes(), nil
}

func licencesIn(folders []string) (texts []byte, err error) {
	for _, folder := range folders {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceName.MatchString(entry.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			texts = append(texts, text...)
		}
	}
	return texts, nil
}
