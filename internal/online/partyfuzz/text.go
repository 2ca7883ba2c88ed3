package partyfuzz

import (
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/text/report"
)

// Explain gives the account of a case's failure, in colour.
func Explain(c *Case, f *Failure) string {
	text := fmt.Sprintf("%s at %v:\n%s.\n", report.Bad.Paint("The "+string(f.Check)+" check fails"), f.At, report.Safe(f.Summary))
	for line := range strings.Lines(f.Detail) {
		text += report.Safe(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")) + "\n"
	}
	cast := [][]string{{string(theServer), fmt.Sprintf("time-out %v, referees %d at once", c.Server.Timeout, c.Server.MaxRefereed)}}
	for i, p := range c.People {
		cast = append(cast, []string{string(names[i]), p.describe()})
	}
	timeline := [][]string{{report.Bold.Paint("seconds"), report.Bold.Paint("who"), report.Bold.Paint("what")}}
	for _, line := range f.Timeline {
		timeline = append(timeline, []string{fmt.Sprintf("%7.3f", line.At.duration().Seconds()), string(line.Who), report.Safe(line.Text)})
	}
	return text + "\n" + report.Table("  ", cast) + "\n" + report.Table("  ", timeline)
}

func (p Person) describe() string {
	text := fmt.Sprintf("time-out %v, %v from the server", p.Timeout, p.Latency)
	if p.Loss > 0 {
		text += fmt.Sprintf(", %d%% loss", p.Loss)
	}
	if p.Matches > 0 {
		text += fmt.Sprintf("; gets ready after %v, for %d matches", p.Think, p.Matches)
	}
	if p.Frames > 0 {
		text += fmt.Sprintf("; stops each at frame %d", p.Frames)
	}
	if p.OtherContent {
		text += "; has other content"
	}
	if p.TakesMods {
		text += "; takes mods"
	}
	return text
}

// describe words a step for the timeline, where a mark sets it apart from its effects.
func (s Step) describe() string {
	rule, _ := s.Do.rule()
	text := "> " + strings.Replace(rule.text, "@", string(s.Whom), 1)
	if s.Couch > 0 {
		text += fmt.Sprintf(", with %d more on the couch", s.Couch)
	}
	switch {
	case s.Room.group():
		return fmt.Sprintf("%s: %s, %s for %d, first to %d", text, s.Room.kind(), s.Room.Rotation, s.Room.Seats, s.Room.FirstTo)
	case s.Do == doHost:
		return text + ": " + s.Room.kind()
	case rule.lasts:
		return text + " for " + s.For.String()
	}
	return text
}

func (r *room) String() string {
	if r.host == nil {
		return "the room of a quick match, " + r.code()
	}
	return fmt.Sprintf("the room of %s, %s", r.host.name, r.code())
}

func (r *room) code() string { return r.invite[max(len(r.invite)-4, 0):] }

func describeResult(r match.Result) string {
	switch {
	case r.Desync != nil:
		return fmt.Sprintf("a desync at frame %d", r.Desync.Frame)
	case r.Decided:
		return fmt.Sprintf("won by %v at frame %d", r.Winners, r.Frames)
	}
	return fmt.Sprintf("undecided at frame %d", r.Frames)
}
