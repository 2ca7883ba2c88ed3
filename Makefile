export CGO_ENABLED := 0

ifeq ($(shell command -v go),)
$(error Backstep needs Go 1.26 or later, and there is no go on PATH: see https://go.dev/doc/install)
endif

# Unlike go test, this ends by listing each skipped test and its reason.
TEST := go tool gotestsum --format pkgname --format-hide-empty-pkg --
LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
TAGS := browser,cross,interop,lab,soak,upgrade

.PHONY: run build dist test cross browser interop upgrade lint platforms race lab soak load fuzz bench balance screenshots chart

run: build
	bin/backstep

# The game is built for the browser first, and then embedded. Browsers ask for
# brotli only over HTTPS, so it is gzipped, again only when it has changed.
# -trimpath keeps this machine's paths from visitors. Other targets use it for
# wasm too, and for nothing else, so that they share the build cache.
PAGE := internal/server/web/built
# Only the packages that a frame or a picture spends its time in are inlined, and a
# browser needs no HTTP/2 of ours. That shortens the download.
HOT := runtime internal/runtime/... internal/bytealg internal/abi math math/bits cmp encoding/binary \
	github.com/zeebo/... golang.org/x/image/vector ./fixed ./internal/game/sim ./internal/game/geom ./internal/game/spatial \
	./internal/draw/paint ./internal/draw/ui ./render/internal/canvas
build:
	GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -tags nethttpomithttp2 -ldflags='-s -w' -gcflags=all=-l $(HOT:%=-gcflags=%=) \
		-o $(PAGE)/new.wasm ./cmd/backstep-wasm
	cd $(PAGE) && { cmp -s new.wasm game.wasm || { gzip -9n <new.wasm >game.wasm.gz && cp new.wasm game.wasm; }; }
	cat "$$(go env GOROOT)/lib/wasm/wasm_exec.js" >$(PAGE)/wasm_exec.js
	go build -tags page -o bin/backstep ./cmd/backstep

# Packs the game for each system into dist/.
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
dist: build
	go run ./internal/tools/release $(PLATFORMS)

test:
	$(TEST) ./...

# Opens the golden files, and tests package fixed, on five processors.
cross:
	$(TEST) -tags cross -count=1 -timeout 30m -run EveryProcessor ./cmd/backstep

# Plays bin/backstep in Chromium. SHOTS=DIR saves what the page looked like.
browser: build
	$(TEST) -tags browser -count=1 -timeout 30m ./internal/server/web/browsertest -args -shots '$(abspath $(SHOTS))'

# Plays bin/backstep across every shape of network, and with other people's programs:
# the tests in each file that has the tag interop, one package at a time. Needs root.
# RUN=PATTERN picks some of them, and UNTIMED=1 is for a busy machine.
INTEROP = $(shell grep -rlE '^//go:build (.* )?interop( |$$)' --include='*_test.go' .)
interop: RUN = ^($(shell sed -n 's/^func \(Test[A-Za-z0-9_]*\).*/\1/p' $(INTEROP) </dev/null | paste -sd'|'))$$
interop: build
	$(TEST) -tags interop -count=1 -p 1 -parallel 4 -timeout 60m -run '$(RUN)' $(sort $(dir $(INTEROP)))

# Builds an earlier release from this clone's history, and gives this one all that it
# makes: its programs, games, files and browser database.
RELEASE := 35a39a5
upgrade: build
	old=$$(mktemp -d) && trap 'rm -rf "$$old"' EXIT && git archive $(RELEASE) | tar -xC "$$old" && $(MAKE) -C "$$old" build && \
		BACKSTEP_EARLIER="$$old" $(TEST) -tags browser,upgrade -count=1 -run Earlier ./cmd/backstep ./internal/server/web/browsertest

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go mod tidy -diff
	go vet -tags $(TAGS) ./...
	go build -o bin/backstep-vet ./cmd/backstep-vet && go vet -vettool=bin/backstep-vet ./...
	GOOS=js GOARCH=wasm go vet -trimpath ./...
	go run $(LINT) run --build-tags $(TAGS)

# Compiles for the systems that the tests do not run on.
platforms:
	GOOS=windows GOARCH=amd64 go build ./...
	GOOS=darwin GOARCH=arm64 go build ./...
	GOOS=js GOARCH=wasm go build -trimpath ./...

race:
	@command -v "$$(go env CC)" >/dev/null || { echo "The race detector needs a C compiler (Debian's gcc and libc6-dev)."; exit 1; }
	CGO_ENABLED=1 $(TEST) -race -timeout 60m ./...

# Plays bin/backstep between network namespaces, in real time. Needs root.
lab: build
	go test -tags lab -count=1 -v ./cmd/backstep

# A group's matches over real pion on a bad link, watching memory and goroutines.
# PEOPLE=2 is one pair's rematches.
SOAKTIME := 20m
PEOPLE := 6
soak:
	go test -tags soak -count=1 -v -timeout 0 -run TestSoak ./internal/online/netplay -args -time $(SOAKTIME) -people $(PEOPLE)

# Fills a server with 500 and then 5,000 waiting rooms, on loopback.
load:
	go test -count=1 -v -run TestLoad ./internal/server/serve -args -rooms 5000

# Runs every native fuzz target in PACKAGES for FUZZTIME each.
# go test sometimes reports the end of that time as a failure, in one bare line.
FUZZTIME := 10s
PACKAGES := ./...
fuzz:
	@set -e; for package in $$(go list $(PACKAGES)); do \
		listed=$$(go test -list '^Fuzz' $$package); \
		for target in $$(echo "$$listed" | grep '^Fuzz'); do \
			echo "== $$package $$target"; \
			said=$$(go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s $$package 2>&1) || \
				echo "$$said" | grep -qx '    context deadline exceeded' || { echo "$$said"; exit 1; }; \
			echo "$$said" | grep '^fuzz:' | tail -n 1; \
		done; \
	done

bench:
	go test -run '^$$' -bench . ./...

# Matchups and the worst combos. CONTENT=DIR adds a folder of fighter files.
balance:
	go test ./internal/tools/balance -v -timeout 30m -args -thorough -content '$(abspath $(CONTENT))'

# Renders the README's pictures. Needs a display: without one, xvfb-run make screenshots.
screenshots:
	go run ./internal/tools/screenshots -out docs/img
	cp docs/img/fight.png internal/server/web/preview.png
	go run ./render/internal/sheet moves docs/img/moves.png
	go run ./render/internal/sheet cast docs/img/cast.png --scale 0.9

# Redraws the chart in docs/performance.md.
chart:
	go run ./internal/tools/netbench/chart
