// Command backstep-vet reports what could make a rollback game's Step differ
// between two machines: floats, the order of a map, clocks, goroutines and package
// variables. Give it packages, or give it to go vet:
//
//	backstep-vet ./...
//	go vet -vettool=$(command -v backstep-vet) ./...
//
// docs/determinism.md says what it finds, and what it cannot.
package main

import (
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/backstep-game/backstep/internal/determinism"
)

func main() { singlechecker.Main(determinism.Analyzer) }
