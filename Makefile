export CGO_ENABLED := 0

LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: run build test lint platforms bench balance

run: build
	bin/backstep

# The game is built for the browser first, and then embedded. Browsers ask for
# brotli only over HTTPS, so it is gzipped, again only when it has changed.
PAGE := internal/web/built
build:
	GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags='-s -w' -o $(PAGE)/new.wasm ./cmd/backstep-wasm
	cd $(PAGE) && { cmp -s new.wasm game.wasm || { gzip -9n <new.wasm >game.wasm.gz && cp new.wasm game.wasm; }; }
	cat "$$(go env GOROOT)/lib/wasm/wasm_exec.js" >$(PAGE)/wasm_exec.js
	go build -trimpath -tags page -o bin/backstep ./cmd/backstep

# Plays bin/backstep in Chromium. SHOTS=DIR saves what the page looked like.
.PHONY: browser
browser: build
	go test -tags browser -count=1 -timeout 30m -v ./internal/web/browsertest -args -shots '$(abspath $(SHOTS))'

test:
	go test ./...

# Packs the game for each system into dist/.
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
.PHONY: dist
dist: build
	go run ./internal/release $(PLATFORMS)

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go mod tidy -diff
	go vet -tags browser ./...
	GOOS=js GOARCH=wasm go vet ./...
	go run $(LINT) run

# Compiles for the systems that the tests do not run on.
platforms:
	GOOS=windows GOARCH=amd64 go build ./...
	GOOS=darwin GOARCH=arm64 go build ./...
	GOOS=js GOARCH=wasm go build ./...

bench:
	go test -run '^$$' -bench . ./...

# Matchups and the worst combos. CONTENT=DIR adds a folder of fighter files.
balance:
	go test ./internal/balance -v -args -content '$(abspath $(CONTENT))'

# Plays the golden matches on five processors. Needs qemu-user and nodejs.
.PHONY: cross
cross: CROSS = CGO_ENABLED=0 go test -count=1 -v ./internal/cross
cross:
	GOARCH=amd64 $(CROSS)
	GOARCH=386 $(CROSS)
	GOARCH=arm64 $(CROSS) -exec qemu-aarch64
	GOARCH=s390x $(CROSS) -exec qemu-s390x
	GOOS=js GOARCH=wasm $(CROSS) -exec "$$(go env GOROOT)/lib/wasm/go_js_wasm_exec"

# Renders the README's pictures. Needs a display: without one, xvfb-run make screenshots.
.PHONY: screenshots
screenshots:
	go run ./internal/screenshots -out docs/img
	go run ./internal/figure/sheet moves docs/img/moves.png
	go run ./internal/figure/sheet cast docs/img/cast.png --scale 0.9

# Redraws the chart in docs/performance.md.
.PHONY: chart
chart:
	go run ./internal/netbench/chart > docs/img/netcode.svg

# Runs every native fuzz target in PACKAGES for FUZZTIME each.
# go test sometimes reports the end of that time as a failure, in one bare line.
FUZZTIME := 10s
PACKAGES := ./...
.PHONY: fuzz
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

# Fills a server with 500 and then 5,000 waiting rooms, on loopback.
.PHONY: load
load:
	go test -count=1 -v -run TestLoad ./internal/serve -args -rooms 5000
