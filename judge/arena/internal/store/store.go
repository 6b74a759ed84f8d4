// Package store is an arena's data folder: an SQLite database, and the files
// that its rows refer to. Several processes may have one open at once, but
// only one may serve it. When a method returns, its changes are on the disk.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // The driver.

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/filelock"
	"github.com/gavel-judge/gavel/internal/text"
)

// The names in a data folder.
const (
	databaseFile   = "arena.db"
	lockFile       = "serve.lock"
	submissionsDir = "submissions"
	gamesDir       = "games"
	ladderDir      = "ladder"
	finalesDir     = "finales"
	scratchDir     = "scratch"
)

// readers is how many queries may run at once.
const readers = 4

// ErrNotFound is wrapped by the error for something that is not there.
var ErrNotFound = errors.New("not found")

type notFoundError string

func (m notFoundError) Error() string { return string(m) }

func (notFoundError) Unwrap() error { return ErrNotFound }

// NotFound returns an error that wraps ErrNotFound, and is bad input.
func NotFound(format string, args ...any) error {
	return badinput.Mark(notFoundError(fmt.Sprintf(format, args...)))
}

// A Store is an open data folder. It is safe for concurrent use.
type Store struct {
	// Dir is absolute.
	Dir string

	// db takes every change. Reads have their own connections. Otherwise an upload that
	// came in time would have to wait until earlier ones had reached the disk.
	db, reads *sql.DB
	unlock    func()
}

// Create opens the arena in dir, and makes one if dir is new or empty.
func Create(dir string) (*Store, error) {
	if _, err := os.Stat(filepath.Join(dir, databaseFile)); err == nil {
		return Open(dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, badinput.Errorf("cannot make the folder %s: %w", dir, text.Cause(err))
	}
	others, _ := os.ReadDir(dir) // If it cannot be read, it cannot be opened below.
	for _, other := range others {
		if other.Name() == databaseFile {
			return Open(dir)
		}
	}
	if len(others) > 1 || len(others) == 1 && others[0].Name() != "lost+found" {
		return nil, badinput.Errorf("%s holds other files and no %s: give --data a new or empty folder", dir, databaseFile)
	}
	// SQLite gives its journals the database's mode.
	f, err := os.OpenFile(filepath.Join(dir, databaseFile), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", dir, text.Cause(err))
	}
	if err := errors.Join(f.Close(), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	return Open(dir)
}

// Open opens the arena in dir, and brings its database up to date.
func Open(dir string) (*Store, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(abs, databaseFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, badinput.Errorf("there is no arena in %s: check --data, or make one with gavel serve or gavel entrant add", dir)
	} else if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, text.Cause(err))
	}
	source := url.URL{Scheme: "file", Path: path, RawQuery: "_txlock=immediate&_pragma=busy_timeout(60000)&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)"}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	// One connection queues this process's writers, where SQLite's own lock would have them poll.
	db.SetMaxOpenConns(1)
	s := &Store{Dir: abs, db: db}
	if err := s.migrate(migrations); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	if s.reads, err = sql.Open("sqlite", source.String()+"&_pragma=query_only(ON)"); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.reads.SetMaxOpenConns(readers)
	s.reads.SetMaxIdleConns(readers)
	return s, nil
}

// Claim makes this process the folder's one server until Close, and clears
// away what a server that was killed had left half done.
func (s *Store) Claim() error {
	unlock, err := filelock.Take(filepath.Join(s.Dir, lockFile), 0)
	if errors.Is(err, filelock.ErrHeld) {
		return badinput.Errorf("another gavel serve is using %s: stop it first, or give --data another folder", s.Dir)
	} else if err != nil {
		return err
	}
	s.unlock = unlock
	if err := os.RemoveAll(s.Scratch()); err != nil {
		return err
	}
	for _, name := range []string{submissionsDir, ladderDir, finalesDir, scratchDir} {
		if err := os.MkdirAll(filepath.Join(s.Dir, name), 0o755); err != nil {
			return err
		}
	}
	return s.removeStrayReplays()
}

// Scratch is a folder for the server's working files. Claim empties it.
func (s *Store) Scratch() string { return filepath.Join(s.Dir, scratchDir) }

// Ping reports whether the database answers.
func (s *Store) Ping() error {
	_, err := one(s.reads, scanInt, `SELECT count(*) FROM sections`)
	return err
}

// Close closes the store.
func (s *Store) Close() error {
	err := errors.Join(s.reads.Close(), s.db.Close())
	if s.unlock != nil {
		s.unlock()
	}
	return err
}

// A querier is the database or a transaction.
type querier interface {
	Exec(query string, args ...any) (sql.Result, error)
	Query(query string, args ...any) (*sql.Rows, error)
}

// write runs change in a transaction, which it must use for every query.
func (s *Store) write(change func(tx querier) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back by itself.
		return err
	}
	return tx.Commit()
}

func exec(q querier, query string, args ...any) error {
	_, err := q.Exec(query, args...)
	return err
}

func all[T any](q querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := q.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var list []T
	for rows.Next() {
		var v T
		if err := scan(rows, &v); err != nil {
			return nil, err
		}
		list = append(list, v)
	}
	return list, rows.Err()
}

// one returns a query's first row, or ErrNotFound.
func one[T any](q querier, scan func(*sql.Rows, *T) error, query string, args ...any) (first T, err error) {
	list, err := all(q, scan, query, args...)
	if err != nil {
		return first, err
	}
	if len(list) == 0 {
		return first, ErrNotFound
	}
	return list[0], nil
}

func scanInt(rows *sql.Rows, n *int64) error { return rows.Scan(n) }

func scanText(rows *sql.Rows, s *string) error { return rows.Scan(s) }

// A millisTime scans milliseconds since 1970 into a time, and NULL into the zero time.
type millisTime struct{ into *time.Time }

func (m millisTime) Scan(value any) error {
	if ms, ok := value.(int64); ok {
		*m.into = time.UnixMilli(ms).UTC()
	}
	return nil
}
