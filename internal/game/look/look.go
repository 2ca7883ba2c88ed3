// Package look is what a content file says about art: how a fighter is built
// and dressed, which scene a stage shows, and what a shot looks like. It holds
// the vocabulary, checks a table against it, and turns a table into the string
// that the rules carry. It draws nothing, and nothing in it affects a match.
//
// Every key may be left out. Replays carry these strings, so a word may be
// added to the vocabulary but never removed, and decoding never fails: what it
// cannot use gives way to a default.
package look

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Error is a fault in one key of a look.
type Error struct {
	Key     string // dotted, from the look's own table: "palettes.1.skin"; indexes count from 0
	Problem string
}

func (e *Error) Error() string { return e.Key + ": " + e.Problem }

// checker walks a look's keys. It puts each in its usual form, gives a default
// to any that is missing or wrong, and remembers the first fault. Checking,
// encoding and decoding share it, so they cannot disagree.
type checker struct{ fault error }

func (r *checker) fail(key, format string, args ...any) {
	if r.fault == nil {
		r.fault = &Error{Key: key, Problem: fmt.Sprintf(format, args...)}
	}
}

// choose holds a key to one of some words, of which the first is the default.
func choose[W ~string](r *checker, key string, word *W, words []W) {
	typed := *word
	*word = tidy(typed)
	if slices.Contains(words, *word) {
		return
	}
	if *word != "" {
		r.fail(key, notOneOf, typed, list(words))
	}
	*word = words[0]
}

const notOneOf = "%.40q is not one of %s"

func tidy[W ~string](word W) W { return W(strings.ToLower(strings.TrimSpace(string(word)))) }

func list[W ~string](words []W) string {
	text := make([]string, len(words))
	for i, word := range words {
		text[i] = string(word)
	}
	return strings.Join(text, ", ")
}

type table interface{ Fighter | Stage | Shot }

func encode[T table](look T) string {
	text, _ := json.Marshal(look) // strings and integers always encode
	return string(text)
}

func decode[T table](text string) T {
	var look T
	_ = json.Unmarshal([]byte(text), &look) // whatever it could not read stays zero, and takes a default
	return look
}
