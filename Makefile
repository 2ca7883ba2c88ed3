# Plays the golden matches on five processors. Needs qemu-user and nodejs.
.PHONY: cross
cross: CROSS = CGO_ENABLED=0 go test -count=1 -v ./internal/cross
cross:
	GOARCH=amd64 $(CROSS)
	GOARCH=386 $(CROSS)
	GOARCH=arm64 $(CROSS) -exec qemu-aarch64
	GOARCH=s390x $(CROSS) -exec qemu-s390x
	GOOS=js GOARCH=wasm $(CROSS) -exec "$$(go env GOROOT)/lib/wasm/go_js_wasm_exec"
