package store

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
)

// applicationID marks the database as an arena's. It spells "gavl".
const applicationID = 0x6761766c

// migrations[n] takes the database from version n to n+1. Never change one
// that has been released: add another. Times are milliseconds since 1970.
var migrations = []string{`
CREATE TABLE settings (
	key   TEXT PRIMARY KEY,
	value TEXT NOT NULL
) STRICT;

CREATE TABLE sections (
	id       INTEGER PRIMARY KEY,
	name     TEXT NOT NULL,
	key      TEXT NOT NULL UNIQUE, -- the name, without differences of case and spacing
	deadline TEXT,                 -- NULL follows the arena's
	closed   INTEGER,              -- when entries froze
	finale   INTEGER REFERENCES finales
) STRICT;

CREATE TABLE finales (
	id       INTEGER PRIMARY KEY AUTOINCREMENT,
	section  INTEGER NOT NULL REFERENCES sections,
	seed     INTEGER NOT NULL,
	folder   TEXT NOT NULL DEFAULT '', -- empty until the contest has been made
	finished INTEGER
) STRICT;

INSERT INTO sections (name, key) VALUES ('main', 'main');

CREATE TABLE entrants (
	id      INTEGER PRIMARY KEY,
	name    TEXT NOT NULL,
	key     TEXT NOT NULL UNIQUE,
	section INTEGER NOT NULL REFERENCES sections,
	email   TEXT NOT NULL,
	number  TEXT NOT NULL,
	token   TEXT UNIQUE -- its SHA-256; NULL once revoked
) STRICT;

CREATE TABLE sessions (
	cookie  TEXT PRIMARY KEY, -- its SHA-256
	token   TEXT NOT NULL,    -- the SHA-256 of the token that signed in
	expires INTEGER NOT NULL
) STRICT;

CREATE TABLE submissions (
	id       INTEGER PRIMARY KEY AUTOINCREMENT,
	entrant  INTEGER NOT NULL REFERENCES entrants,
	received INTEGER NOT NULL,
	filename TEXT NOT NULL,
	dialect  TEXT NOT NULL,
	size     INTEGER NOT NULL,
	sha256   TEXT NOT NULL,
	kept     INTEGER NOT NULL DEFAULT 1, -- whether the file still is
	status   TEXT NOT NULL CHECK (status IN ('waiting', 'passed', 'refused')),
	reason   TEXT NOT NULL DEFAULT '',
	failures INTEGER NOT NULL DEFAULT 0, -- of the judge, in checking it
	retry    INTEGER NOT NULL DEFAULT 0,
	log      TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX submissions_by_entrant ON submissions (entrant, status, id);
CREATE INDEX submissions_by_status ON submissions (status);

CREATE VIEW playing AS
	SELECT max(s.id) AS id FROM submissions s JOIN entrants e ON e.id = s.entrant
	WHERE s.status = 'passed' AND s.kept AND e.token IS NOT NULL GROUP BY s.entrant;

CREATE TABLE ladder_games (
	id      INTEGER PRIMARY KEY AUTOINCREMENT,
	section INTEGER NOT NULL REFERENCES sections,
	size    INTEGER NOT NULL -- of the replay; 0 once it has been removed
) STRICT;

CREATE TABLE ladder_seats (
	game       INTEGER NOT NULL REFERENCES ladder_games ON DELETE CASCADE,
	seat       INTEGER NOT NULL,
	name       TEXT NOT NULL,
	submission INTEGER REFERENCES submissions, -- NULL for a bundled bot
	score      INTEGER NOT NULL,
	faults     INTEGER NOT NULL,
	PRIMARY KEY (game, seat)
) STRICT;
`, `
CREATE TABLE refusals (
	sha256  TEXT PRIMARY KEY, -- of an upload that the organiser refused
	entrant INTEGER NOT NULL REFERENCES entrants,
	reason  TEXT NOT NULL
) STRICT;
INSERT OR REPLACE INTO refusals SELECT sha256, entrant, reason FROM submissions
	WHERE status = 'refused' AND reason LIKE 'the organiser refused it: %' ORDER BY id;

ALTER TABLE ladder_seats ADD COLUMN place INTEGER NOT NULL DEFAULT 0; -- its rank, from 1
UPDATE ladder_seats SET place = 1 +
	(SELECT count(*) FROM ladder_seats other WHERE other.game = ladder_seats.game AND other.score > ladder_seats.score)
`, `
CREATE TABLE exclusions (
	id      INTEGER PRIMARY KEY,
	entrant INTEGER NOT NULL REFERENCES entrants,
	reason  TEXT NOT NULL,
	made    INTEGER NOT NULL,
	lifted  INTEGER -- NULL while it holds
) STRICT;
CREATE VIEW excluded AS SELECT entrant, reason FROM exclusions WHERE lifted IS NULL;

DROP VIEW playing;
CREATE VIEW playing AS
	SELECT max(s.id) AS id FROM submissions s JOIN entrants e ON e.id = s.entrant
	WHERE s.status = 'passed' AND s.kept AND e.token IS NOT NULL AND e.id NOT IN (SELECT entrant FROM excluded) GROUP BY s.entrant
`}

func (s *Store) migrate(steps []string) error {
	err := s.write(func(tx querier) error {
		version, errVersion := one(tx, scanInt, `PRAGMA user_version`)
		id, errID := one(tx, scanInt, `PRAGMA application_id`)
		tables, errTables := one(tx, scanInt, `SELECT count(*) FROM sqlite_schema`)
		switch err := errors.Join(errVersion, errID, errTables); {
		case err != nil:
			return err
		case id != applicationID && tables > 0 || version < 0:
			return badinput.Errorf("it is another program's database: give --data another folder")
		case version > int64(len(steps)):
			return badinput.Errorf("it has version %d, and this gavel reads up to version %d: install a newer gavel", version, len(steps))
		case version == int64(len(steps)):
			return nil
		}
		return exec(tx, strings.Join(steps[version:], ";\n")+
			fmt.Sprintf(";\nPRAGMA user_version = %d; PRAGMA application_id = %d", len(steps), applicationID))
	})
	if err != nil {
		return err
	}
	// SQLite does not wait for the lock that this needs, which another first opener may hold.
	for range 100 {
		if err = exec(s.db, `PRAGMA journal_mode = WAL`); err == nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return err
}
