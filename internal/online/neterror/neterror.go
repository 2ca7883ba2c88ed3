// Package neterror builds the errors that rooms and netp2p show to
// players: one sentence, with the kind and the technical cause kept for
// errors.Is and errors.As.
package neterror

import (
	"errors"
	"fmt"
)

type fault struct {
	text  string
	chain []error
}

func (f *fault) Error() string   { return f.text }
func (f *fault) Unwrap() []error { return f.chain }

// New returns an error that reads as the formatted sentence and matches kind
// and cause. The cause may be nil.
func New(kind, cause error, format string, args ...any) error {
	f := &fault{text: fmt.Sprintf(format, args...), chain: []error{kind}}
	if cause != nil {
		f.chain = append(f.chain, cause)
	}
	return f
}

// Root returns the last of a chain of errors, such as the system's own words.
func Root(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// ErrLocked is the ErrRoomFull of a group whose host lets nobody else in.
var ErrLocked = errors.New("the host has locked that room")
