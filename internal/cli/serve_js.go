package cli

import "errors"

type serveCommand struct{}

func (serveCommand) Run() error { return errors.New("a browser cannot run the server") }
