package partyfuzz

import "github.com/backstep-game/backstep/internal/online/failure"

// Check names what a failure broke. The names are stored in cases.
type Check string

// The checks.
const (
	Seat      Check = "seat"
	Waiting   Check = "waiting"
	Agreement Check = "agreement"
	Cause     Check = "cause"
	Recording Check = "recording"
	Leftover  Check = "leftover"
	Blocking  Check = "blocking"
	Panic     Check = "panic"
)

// rule is one way in which a check can fail. A case is shrunk only to another that
// breaks the same rule, so that one bug does not slide into another.
type rule struct {
	check Check
	name  string
}

var (
	ruleTwoSeats    = &rule{Seat, "two seats"}
	ruleSeatNotKept = &rule{Seat, "not kept"}
	rulePickNotKept = &rule{Seat, "pick"}

	rulePastCountdown = &rule{Waiting, "past the countdown"}
	ruleLongCountdown = &rule{Waiting, "long countdown"}
	ruleStuck         = &rule{Waiting, "stuck"}
	ruleShutOut       = &rule{Waiting, "shut out"}
	ruleNoMatch       = &rule{Waiting, "no match"}

	ruleMembers    = &rule{Agreement, "members"}
	ruleSetup      = &rule{Agreement, "set-up"}
	ruleState      = &rule{Agreement, "state"}
	ruleScores     = &rule{Agreement, "scores"}
	ruleWrongScore = &rule{Agreement, "wrong score"}
	ruleLostScore  = &rule{Agreement, "lost score"}
	ruleResult     = &rule{Agreement, "result"}

	ruleFalseCause = &rule{Cause, "false"}
	ruleThrownOut  = &rule{Cause, "thrown out"}

	ruleBadRecording = &rule{Recording, "bad"}
	ruleUnreported   = &rule{Recording, "unreported"}

	ruleLeftOpen     = &rule{Leftover, "open"}
	ruleLeftOnServer = &rule{Leftover, "server"}

	ruleBlocking = &rule{Blocking, "blocking"}
	rulePanic    = &rule{Panic, "panic"}
)

// Failure is a check that did not hold.
type Failure struct {
	Check   Check
	At      Millis
	Summary string
	// Detail says more, in whole lines. It may differ between machines.
	Detail string
	// Timeline is who did and was told what, up to the failure.
	Timeline []Line

	rule *rule
	told failure.Cause // if it is about one
}

// Line is one entry of a timeline.
type Line struct {
	At   Millis
	Who  Actor
	Text string
}
