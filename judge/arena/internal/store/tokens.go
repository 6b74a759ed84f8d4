package store

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"time"
)

const (
	// SessionLife is how long a browser stays signed in.
	SessionLife = 30 * 24 * time.Hour
	// maxSessions is how many browsers one token may have signed in.
	maxSessions = 20
)

// A User is whoever holds a token. The zero User is a member of the public.
type User struct {
	Organiser bool
	// Entrant is nil for the organiser and the public.
	Entrant *Entrant
}

// Known reports whether the user is the organiser or an entrant.
func (u User) Known() bool { return u.Organiser || u.Entrant != nil }

// MaySee reports whether the user may see the logs, notes and files of the
// entrant of that name.
func (u User) MaySee(name string) bool {
	return u.Organiser || u.Entrant != nil && u.Entrant.Name == name
}

// newToken has 130 random bits, too many to guess, so storing a fast hash of it is
// safe. Its prefix keeps a spreadsheet from reading it as a number.
func newToken() string { return "gavel_" + strings.ToLower(rand.Text()) }

func hash(secret string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(secret)))
	return hex.EncodeToString(sum[:])
}

// HasOrganiser reports whether the organiser has been given a token.
func (s *Store) HasOrganiser() (bool, error) {
	sum, err := setting(s.reads, keyOrganiser)
	return sum != "", err
}

// NewOrganiserToken replaces the organiser's token. It stores nothing if show
// fails, since a token that nobody saw would lock the organiser out.
func (s *Store) NewOrganiserToken(show func(token string) error) error {
	token := newToken()
	if err := show(token); err != nil {
		return err
	}
	return setSetting(s.db, keyOrganiser, hash(token))
}

// User returns the holder of a token, or the zero User.
func (s *Store) User(token string) (User, error) { return s.holder(hash(token)) }

func (s *Store) holder(sum string) (User, error) {
	if organiser, err := setting(s.reads, keyOrganiser); err != nil || organiser == sum {
		return User{Organiser: err == nil}, err
	}
	entrants, err := all(s.reads, scanEntrant, selectEntrants+`WHERE e.token = ?`, sum)
	if len(entrants) == 0 {
		return User{}, err
	}
	return User{Entrant: &entrants[0]}, nil
}

// SignIn returns a cookie that stands for a valid token, for as long as the token does.
func (s *Store) SignIn(token string, now time.Time) (cookie string, err error) {
	cookie = rand.Text()
	return cookie, s.write(func(tx querier) error {
		return errors.Join(
			exec(tx, `INSERT INTO sessions VALUES (?, ?, ?)`, hash(cookie), hash(token), now.Add(SessionLife).UnixMilli()),
			exec(tx, `DELETE FROM sessions WHERE expires < ? OR rowid IN
				(SELECT rowid FROM sessions WHERE token = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)`, now.UnixMilli(), hash(token), maxSessions))
	})
}

// Session returns who signed in with a cookie, or the zero User.
func (s *Store) Session(cookie string, now time.Time) (User, error) {
	sums, err := all(s.reads, scanText, `SELECT token FROM sessions WHERE cookie = ? AND expires > ?`, hash(cookie), now.UnixMilli())
	if len(sums) == 0 {
		return User{}, err
	}
	return s.holder(sums[0])
}

// SignOut forgets a cookie.
func (s *Store) SignOut(cookie string) error {
	return exec(s.db, `DELETE FROM sessions WHERE cookie = ?`, hash(cookie))
}
