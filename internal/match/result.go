package match

// Result is how a match ended. Its JSON form is what --json prints.
type Result struct {
	Frames int `json:"frames"`
}
