package partyfuzz

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/text/jsonfile"
)

// A saved case must read in every later release. So no key, action, moment, check,
// plant or limit changes its meaning or goes, and one that is added comes with a new
// version. docs/fuzz-cases.md describes them.
var format = jsonfile.Format{Name: "party case", VersionKey: "party_case", Version: 1, MaxBytes: MaxCaseBytes, MaxCommas: 10_000}

// MaxCaseBytes is the size of the largest case.
const MaxCaseBytes = 1 << 20

const (
	maxSteps   = 200
	maxMillis  = 120_000
	minTimeout = 2000
	maxFrames  = 3600
)

// Case is one scene, spelled out: nothing in it is dealt again when it is played.
type Case struct {
	Version int    `json:"party_case"`
	Found   Found  `json:"found"`
	Plant   string `json:"plant,omitzero"`
	// Seed decides the small things: each packet's fate, codes, and what is pressed.
	Seed uint32 `json:"seed"`
	// Calm is how many frames of each match pass before anyone tries to win it.
	Calm   int      `json:"calm_frames,omitzero"`
	Server Server   `json:"server"`
	People []Person `json:"people"`
	Steps  []Step   `json:"steps"`
}

// Found says which search dealt a case, and how it failed then.
type Found struct {
	Seed  uint64 `json:"seed"`
	Run   int    `json:"run"`
	Check Check  `json:"check"`
	At    Millis `json:"at_ms"`
}

// Millis is a time in milliseconds.
type Millis int

func (m Millis) duration() time.Duration { return time.Duration(m) * time.Millisecond }
func (m Millis) String() string          { return m.duration().String() }

// Server is how the separate server was started.
type Server struct {
	Timeout     Millis `json:"timeout_ms"`
	MaxRefereed int    `json:"max_refereed"`
}

// Person is someone's line, options and habits.
type Person struct {
	Latency Millis `json:"latency_ms,omitzero"`
	Loss    int    `json:"loss,omitzero"`
	Timeout Millis `json:"timeout_ms"`
	// Frames is their --frames. With none, a match is played to its own end.
	Frames int `json:"frames,omitzero"`
	// They get ready after Think, for their first few Matches.
	Think   Millis `json:"think_ms,omitzero"`
	Matches int    `json:"matches,omitzero"`
	// OtherContent gives them a fighter that differs from everyone else's.
	OtherContent bool `json:"other_content,omitzero"`
	// TakesMods has them play with a hub's content in place of their own.
	TakesMods bool `json:"takes_mods,omitzero"`
}

// Actor is a person, by name, or the server.
type Actor string

const theServer Actor = "server"

// names are those of a case's people, in order.
var names = []Actor{"Ann", "Bob", "Cat", "Dan", "Eve", "Fay"}

// Step is one thing that someone does, or that happens to them. It comes after the
// step before: when Who reaches the moment Until, if that is set, and then Wait later.
type Step struct {
	Until Moment `json:"until,omitzero"`
	Wait  Millis `json:"wait_ms,omitzero"`
	Who   Actor  `json:"who"`
	Do    Action `json:"do"`
	Whom  Actor  `json:"whom,omitzero"`
	For   Millis `json:"for_ms,omitzero"`
	Room  Room   `json:"room,omitzero"`
	// Couch is how many more play at the machine of one who hosts or joins.
	Couch int `json:"couch,omitzero"`
}

// Room is what a host opens.
type Room struct {
	On    Venue `json:"on"`
	Seats int   `json:"seats"`
	Arena bool  `json:"arena,omitzero"`
	Bots  int   `json:"bots,omitzero"`
	// A Rotation makes it a group, in which Seats is the most in a match.
	Rotation evening.Rotation `json:"rotation,omitzero"`
	FirstTo  int              `json:"first_to,omitzero"`
	Sets     int              `json:"sets,omitzero"`
}

func (r Room) group() bool { return r.Rotation != "" }

func (r Room) house() evening.Rules {
	if !r.group() {
		return evening.Rules{FirstTo: r.FirstTo}
	}
	return evening.Rules{Rotation: r.Rotation, FirstTo: r.FirstTo, Seats: r.Seats, Sets: r.Sets}
}

// Venue is where a room is.
type Venue string

const (
	onOwnServer Venue = "own-server"
	onServer    Venue = "server"
	onReferee   Venue = "referee"
)

var venues = []Venue{onOwnServer, onServer, onReferee}

// Moment is a phase of a party that a step can wait for.
type Moment string

const (
	whenWaiting   Moment = "waiting"
	whenGreeting  Moment = "greeting"
	whenSelecting Moment = "selecting"
	whenPlaying   Moment = "playing"
	whenFinished  Moment = "finished"
)

var moments = []Moment{whenWaiting, whenGreeting, whenSelecting, whenPlaying, whenFinished}

// Action is what a step does.
type Action string

const (
	doHost      Action = "host"
	doJoin      Action = "join"
	doWatch     Action = "watch"
	doQuick     Action = "quick-match"
	doLeave     Action = "leave"
	doPick      Action = "pick"
	doReady     Action = "ready"
	doUnready   Action = "unready"
	doBack      Action = "back-to-select"
	doSitOut    Action = "sit-out"
	doQueue     Action = "queue"
	doSay       Action = "say"
	doRemove    Action = "remove"
	doLock      Action = "lock"
	doRotate    Action = "next-rotation"
	doNewer     Action = "newer-message"
	doCorrupt   Action = "corrupt"
	doReload    Action = "reload"
	doCrash     Action = "crash"
	doPowerCut  Action = "power-cut"
	doStop      Action = "stop"
	doFreeze    Action = "freeze"
	doHang      Action = "hang"
	doOutage    Action = "outage"
	doBlockUDP  Action = "block-udp"
	doStallDisk Action = "stall-disk"
	doFillDisk  Action = "fill-disk"
	doStallLog  Action = "stall-log"
)

// actionRule says who can do an action, and what else its step has.
type actionRule struct {
	action         Action
	person, server bool
	hasWhom        bool
	lasts          bool   // it needs a For
	text           string // for the timeline, where @ stands for Whom
}

var actionRules = []actionRule{
	{action: doHost, person: true, text: "hosts"},
	{action: doJoin, person: true, hasWhom: true, text: "joins @"},
	{action: doWatch, person: true, hasWhom: true, text: "watches @"},
	{action: doQuick, person: true, text: "asks for a quick match"},
	{action: doLeave, person: true, text: "leaves"},
	{action: doPick, person: true, text: "picks the next fighter"},
	{action: doReady, person: true, text: "is ready"},
	{action: doUnready, person: true, text: "is no longer ready"},
	{action: doBack, person: true, text: "goes back to fighter select"},
	{action: doSitOut, person: true, text: "sits out"},
	{action: doQueue, person: true, text: "joins the queue"},
	{action: doSay, person: true, text: "says something"},
	{action: doRemove, person: true, hasWhom: true, text: "removes @"},
	{action: doLock, person: true, text: "locks the room, or unlocks it"},
	{action: doRotate, person: true, text: "changes to the next rotation"},
	{action: doNewer, person: true, text: "sends a message of a later release"},
	{action: doCorrupt, person: true, text: "gets a wrong state"},
	{action: doReload, person: true, text: "reloads"},
	{action: doCrash, person: true, server: true, text: "crashes"},
	{action: doPowerCut, person: true, server: true, text: "loses power"},
	{action: doStop, server: true, text: "is told to stop"},
	{action: doFreeze, person: true, server: true, lasts: true, text: "freezes"},
	{action: doHang, person: true, lasts: true, text: "stops drawing frames"},
	{action: doOutage, person: true, server: true, lasts: true, text: "goes offline"},
	{action: doBlockUDP, person: true, hasWhom: true, lasts: true, text: "has no UDP to or from @"},
	{action: doStallDisk, person: true, server: true, lasts: true, text: "has a disk that stalls"},
	{action: doFillDisk, person: true, server: true, lasts: true, text: "has a full disk"},
	{action: doStallLog, person: true, server: true, lasts: true, text: "has a log that nobody reads"},
}

func (a Action) rule() (actionRule, bool) {
	i := slices.IndexFunc(actionRules, func(r actionRule) bool { return r.action == a })
	if i < 0 {
		return actionRule{}, false
	}
	return actionRules[i], true
}

// IsCase reports whether a file claims to be a party case.
func IsCase(data []byte) bool { return format.Has(data) }

// Decode reads what Encode wrote.
func Decode(in io.Reader) (*Case, error) {
	data, err := format.Read(in)
	if err != nil {
		return nil, err
	}
	c := new(Case)
	if err := jsonfile.Decode(data, c); err != nil {
		return nil, fmt.Errorf("a damaged party case: %w", err)
	}
	if err := c.validate(); err != nil {
		return nil, fmt.Errorf("a damaged party case: %w", err)
	}
	return c, nil
}

// Encode returns the case as JSON, with a line for each person and each step.
func (c *Case) Encode() []byte {
	compact, _ := json.Marshal(c) // It has only numbers and strings.
	return []byte(strings.NewReplacer(
		`,"found":`, ",\n \"found\":", `,"server":{`, ",\n \"server\":{",
		`,"people":[{`, ",\n \"people\":[\n  {", `,"steps":[{`, ",\n \"steps\":[\n  {", `},{`, "},\n  {",
	).Replace(string(compact)) + "\n")
}

func (c *Case) clone() *Case {
	twin := *c
	twin.People, twin.Steps = slices.Clone(c.People), slices.Clone(c.Steps)
	return &twin
}

func (c *Case) validate() error {
	_, badPlant := findPlant(c.Plant)
	if err := cmp.Or(
		badPlant,
		jsonfile.Within("the number of people", len(c.People), 1, len(names)),
		jsonfile.Within("the number of steps", len(c.Steps), 0, maxSteps),
		jsonfile.Within("the server's timeout_ms", int(c.Server.Timeout), minTimeout, maxMillis),
		jsonfile.Within("max_refereed", c.Server.MaxRefereed, 1, 32),
		jsonfile.Within("calm_frames", c.Calm, 0, maxFrames),
	); err != nil {
		return err
	}
	for i, p := range c.People {
		if err := cmp.Or(
			jsonfile.Within("latency_ms", int(p.Latency), 0, 150),
			jsonfile.Within("loss", p.Loss, 0, 5),
			jsonfile.Within("timeout_ms", int(p.Timeout), minTimeout, maxMillis),
			jsonfile.Within("frames", p.Frames, 0, maxFrames),
			jsonfile.Within("think_ms", int(p.Think), 0, maxMillis),
			jsonfile.Within("matches", p.Matches, 0, 10),
		); err != nil {
			return fmt.Errorf("people[%d]: %w", i, err)
		}
	}
	for i, s := range c.Steps {
		if err := s.validate(names[:len(c.People)]); err != nil {
			return fmt.Errorf("steps[%d]: %w", i, err)
		}
	}
	return nil
}

func (s Step) validate(people []Actor) error {
	rule, known := s.Do.rule()
	exists := func(a Actor) bool { return a == theServer || slices.Contains(people, a) }
	switch {
	case !known:
		return fmt.Errorf("there is no action called %.40q", s.Do)
	case !exists(s.Who):
		return fmt.Errorf("there is nobody called %.40q: there are %v and %s", s.Who, people, theServer)
	case s.Who == theServer && !rule.server, s.Who != theServer && !rule.person:
		return fmt.Errorf("%s cannot %s", s.Who, s.Do)
	case rule.hasWhom && (!exists(s.Whom) || s.Whom == s.Who || s.Whom == theServer && s.Do != doBlockUDP):
		return fmt.Errorf("%s needs somebody else as its whom", s.Do)
	case !rule.hasWhom && s.Whom != "":
		return fmt.Errorf("%s has no whom", s.Do)
	case s.Until != "" && (s.Who == theServer || !slices.Contains(moments, s.Until)):
		return fmt.Errorf("until is for a person, and is one of %v", moments)
	case rule.lasts && s.For == 0:
		return fmt.Errorf("%s must end, so it needs a for_ms", s.Do)
	case s.Do != doHost && s.Room != Room{}:
		return errors.New("only host has a room")
	case s.Couch != 0 && s.Do != doHost && s.Do != doJoin:
		return errors.New("only host and join have a couch")
	case s.Do == doHost && s.Couch+1 >= s.Room.Seats:
		return errors.New("the host's couch leaves no seat for a guest")
	case s.Room.group() && s.Couch > 0:
		return errors.New("a group has no couches")
	case s.Do == doHost:
		if err := s.Room.validate(); err != nil {
			return err
		}
	}
	return cmp.Or(jsonfile.Within("couch", s.Couch, 0, 2), jsonfile.Within("wait_ms", int(s.Wait), 0, maxMillis), jsonfile.Within("for_ms", int(s.For), 0, maxMillis))
}

func (r Room) validate() error {
	if !slices.Contains(venues, r.On) {
		return fmt.Errorf("a room is on one of %v", venues)
	}
	fighters := 2
	if r.Arena {
		fighters = 4
	}
	if r.group() && r.Bots > 0 {
		return errors.New("a group has no bots")
	}
	return cmp.Or(r.house().Check(), jsonfile.Within("seats", r.Seats, 2, fighters), jsonfile.Within("bots", r.Bots, 0, fighters-r.Seats))
}
