package app

import "errors"

func systemClipboard() clipboard {
	none := errors.New("this page has no clipboard")
	return clipboard{func() (string, error) { return "", none }, func(string) error { return none }}
}
