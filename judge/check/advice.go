package check

import (
	"fmt"

	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// advice says what to mend. It is read at a terminal and on the arena's pages.
func (r *Report) advice(p Problem) string {
	switch {
	case p.Fault == replay.Memory:
		return "Use less memory. The limit covers all of the bot's processes."
	case r.refereeStarts:
		return "Run the referee's command yourself with this bot. Only the referee saw what went wrong."
	case r.dialect == referee.Text:
		return r.textAdvice(p)
	case r.dialect == bot.Course:
		return r.courseAdvice(p)
	case r.dialect == bot.ICFP:
		return r.offlineAdvice(p)
	case p.Cause == cause.Speaks2017:
		return "It speaks the protocol of ICFP 2017, so name it as icfp:PATH. On an arena's page, choose that protocol beside the file."
	case r.surplus && (p.Fault == replay.Malformed || p.Fault == replay.Illegal):
		return `Print one line that starts with { for each request. A second such line can be mistaken for your next answer, so write logs to stderr.`
	case p.Fault == replay.Flood:
		return "End each answer with a newline, and write logs to stderr."
	case p.Turn == nil && p.Fault == replay.Crash:
		return fmt.Sprintf(`Check that it starts when you run it yourself, and that it is written for %s. It must read the setup line, answer {"ready":true}, and keep reading stdin.`, r.Game)
	case p.Turn == nil:
		return `Read the setup line, answer {"ready":true} on one line, and flush stdout.`
	case p.Fault == replay.Crash:
		return mendCrash(p, keepReading)
	case p.Fault == replay.Illegal:
		return `Play only what the setup's "map" and "rules" allow. Apply every entry of "moves", including your own, before you choose.`
	case p.Cause == cause.Slow && r.limits.Banked():
		return `Answer within "time_ms" and "bank_ms" together, keep some of the bank for later turns, and flush stdout.`
	case p.Cause == cause.Slow:
		return `Answer within "time_ms" of each turn, and flush stdout. Do slow preparation at setup.`
	}
	return `Answer each turn with one line on stdout: a JSON object with one move key at its top level, such as {"pass":true}. Write logs to stderr.`
}

func (r *Report) textAdvice(p Problem) string {
	switch {
	case p.Fault == replay.Crash:
		return mendCrash(p, keepReading)
	case p.Fault == replay.Flood || r.surplus:
		return "Read a turn's input, then print its answer and nothing more. Every line on stdout counts as an answer, so write logs to stderr."
	case p.Fault == replay.Illegal:
		return "Answer in the form that the game's rules give, and write logs to stderr."
	case p.Cause == cause.Slow:
		return "Answer sooner, and flush stdout after each answer. Do slow preparation before the first answer, which has the setup's time."
	}
	return "Print as many lines as the rules ask for, end each with a newline, and flush stdout before reading again."
}

func (r *Report) courseAdvice(p Problem) string {
	switch {
	case p.Cause == cause.Unbuilt:
		return "Mend what the compiler reports. Keep helper classes beside the player, or in its zip."
	case p.Fault == replay.Timeout && p.Turn == nil:
		return fmt.Sprintf("Return from the constructor within %d ms.", r.limits.SetupMS)
	case p.Fault == replay.Timeout:
		return fmt.Sprintf("Return from chooseVertex within %d ms, with a margin for a slower machine.", r.limits.TurnMS)
	case p.Fault == replay.Illegal:
		return "Return a vertex of the graph that holds no token."
	}
	return mendCrash(p, "")
}

func (r *Report) offlineAdvice(p Problem) string {
	switch p.Fault {
	case replay.Crash:
		return mendCrash(p, "")
	case replay.Illegal:
		return `Play only what the setup's "map" and "settings" allow, and keep every move that you are told in "state".`
	case replay.Timeout:
		return fmt.Sprintf("Answer a setup within %d ms and a move within %d ms, including the program's start-up, and flush stdout.", r.limits.SetupMS, r.limits.TurnMS)
	}
	return `Write each message as its length in bytes, a colon and the JSON, with "state" in every answer. Write logs to stderr.`
}

// keepReading is for a bot that must live for the whole game. Most crashes are
// errors, and their authors should not go looking for a fault in their loop.
const keepReading = "If there was no error, it ended too soon: it must keep reading stdin until that closes."

func mendCrash(p Problem, duty string) string {
	advice := "Its log is empty, so make it print the cause to stderr."
	if p.Log != "" {
		advice = "Look in its log for the cause."
	}
	if duty != "" {
		advice += " " + duty
	}
	// In the first turn it has heard no move yet.
	if p.Turn != nil && *p.Turn > 0 {
		advice += " An opponent may make any legal move, including a pass."
	}
	return advice
}
