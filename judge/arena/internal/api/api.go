// Package api holds the JSON objects of /api/v1. Clients rely on their field
// names, so add fields but never change one.
package api

import (
	"time"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/contest"
)

// Prefix starts every path.
const Prefix = "/api/v1"

// An Error is the body of every answer with a status from 400.
type Error struct {
	Error string `json:"error"`
}

// An Arena says what is played, and until when.
type Arena struct {
	Now      time.Time      `json:"now"`
	Settings judge.Settings `json:"settings"`
	Players  int            `json:"players"`
	Sections []Section      `json:"sections"`
	// Warnings is set in the answer to a request that moved a deadline earlier.
	Warnings []string `json:"warnings,omitempty"`
}

// A Section is a group of entrants with its own deadline and finale.
type Section struct {
	Name string `json:"name"`
	// Stage is open, frozen, finale or finished.
	Stage    string     `json:"stage"`
	Deadline *time.Time `json:"deadline"`
	// DeadlineText names the deadline's zone.
	DeadlineText string `json:"deadline_text"`
	Entrants     int    `json:"entrants"`
	Waiting      int    `json:"waiting"`
	// Seed is the finale's, once it has begun.
	Seed *int64 `json:"seed"`
}

// Standings are a ladder's or a finale's table.
type Standings struct {
	Section Section `json:"section"`
	// Table is ladder or finale.
	Table   string        `json:"table"`
	Games   int           `json:"games"`
	Planned int           `json:"planned,omitempty"`
	Rows    []contest.Row `json:"standings"`
	// Bracket is set if the table is a knockout's.
	Bracket *contest.Bracket `json:"bracket,omitempty"`
	// Excluded names the entrants whose games the table leaves out.
	Excluded []string `json:"excluded,omitempty"`
}

// Games is one page of games, the latest first.
type Games struct {
	Games []GameSummary `json:"games"`
	Page  int           `json:"page"`
	Pages int           `json:"pages"`
}

// A GameSummary is a finished game. Its lists are by seat.
type GameSummary struct {
	ID      string   `json:"id"`
	Players []string `json:"players"`
	Scores  []int64  `json:"scores"`
	Ranks   []int    `json:"ranks"`
	Faults  []int    `json:"faults"`
	// Submissions is set on the ladder. A bundled bot's is 0.
	Submissions []int64 `json:"submissions,omitempty"`
	// Counts is false once one of its entries has been replaced or taken out.
	Counts bool `json:"counts"`
}

// Me is the holder of a token.
type Me struct {
	Organiser bool     `json:"organiser"`
	Name      string   `json:"name,omitempty"`
	Section   *Section `json:"section,omitempty"`
}

// A Submission is one upload, and the result of its check.
type Submission struct {
	ID       int64     `json:"id"`
	Entrant  string    `json:"entrant"`
	Section  string    `json:"section"`
	Received time.Time `json:"received"`
	Filename string    `json:"filename"`
	Dialect  string    `json:"dialect"`
	Size     int64     `json:"size"`
	SHA256   string    `json:"sha256"`
	Kept     bool      `json:"kept"`
	// Status is waiting, passed or refused.
	Status  string `json:"status"`
	Reason  string `json:"reason"`
	Playing bool   `json:"playing"`
	// PlayingID is the id of the entrant's submission that plays, or 0 if none does.
	// It is nil if the arena is of an earlier release.
	PlayingID *int64 `json:"playing_id"`
	// Overruled marks a refusal as the organiser's, which can be undone.
	Overruled bool `json:"overruled,omitempty"`
	// Log is the check's report. Lists leave it out.
	Log string `json:"log,omitempty"`
}

// Submissions is a list of them, the latest first.
type Submissions struct {
	Submissions []Submission `json:"submissions"`
}

// An Entrant is one row of the organiser's export.
type Entrant struct {
	Name        string `json:"name"`
	Section     string `json:"section"`
	Email       string `json:"email"`
	Number      string `json:"id"`
	Revoked     bool   `json:"revoked"`
	Submissions int    `json:"submissions"`
	// Latest is the last upload, and Playing the last that passed.
	Latest  *Submission `json:"latest"`
	Playing *Submission `json:"playing"`
	// Table is ladder, finale-in-progress or finale: where Rank and Points are from.
	Table  string   `json:"table"`
	Rank   *int     `json:"rank"`
	Points *float64 `json:"points"`
	// Score is the total that decides between equal points.
	Score *int64 `json:"score"`
	// Excluded is the organiser's reason, while the entrant is out of the results.
	Excluded string `json:"excluded,omitempty"`
}

// Entrants is the organiser's export.
type Entrants struct {
	Entrants []Entrant `json:"entrants"`
}
