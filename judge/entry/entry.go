// Package entry keeps a folder of submissions, and finds the entrants in a
// folder.
//
// Each name has a folder of its own, which holds entry.json and a folder for
// each version that was ever submitted.
package entry

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
)

// format is the version of the entry.json that this package writes.
const format = 1

// maxBytes is the size of the largest submission, unpacked.
const maxBytes = 128 << 20

const recordFile = "entry.json"

// A record is entry.json: the version that plays, and those that it replaced.
type record struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	version
	// Previous holds those that do not play, oldest first.
	Previous []version `json:"previous,omitempty"`
}

// A version is one submission.
type version struct {
	SHA256 string `json:"sha256"`
	// File is the bot, relative to the folder of entry.json.
	File    string `json:"file"`
	Dialect string `json:"dialect,omitempty"`
	// Game is the one that it was checked in.
	Game      string    `json:"game"`
	Submitted time.Time `json:"submitted"`
	// Began is when it was handed in, which orders two that are checked at once.
	Began time.Time `json:"began,omitzero"`
}

// checkName reports why an entry cannot have that name.
func checkName(name string) error {
	if strings.ContainsAny(name, `/\`) || strings.TrimSpace(name) != name && strings.TrimSpace(name) != "" {
		return errors.New("the name cannot hold a slash, or start or end with a space")
	}
	return bot.CheckName(name)
}

// folderFor returns the name of an entry's folder. No two names share one.
func folderFor(name string) string {
	slug := text.Slug(name)
	if slug == name {
		return slug
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s.%x", slug, sum[:4])
}

// readRecord reads the entry.json in a folder. If there is none, the error is
// fs.ErrNotExist.
func readRecord(folder string) (*record, error) {
	data, err := text.ReadFile(filepath.Join(folder, recordFile), 16<<20)
	if err == nil {
		_, err = strictjson.Parse(data)
	}
	var r record
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	switch {
	case err != nil:
	case r.Format > format:
		err = fmt.Errorf("it has format %d, and this gavel reads up to format %d: install a newer gavel", r.Format, format)
	case r.Format < 1 || !filepath.IsLocal(r.File):
		err = errors.New(`it has no valid "format" and "file"`)
	default:
		err = bot.CheckName(r.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("its %s: %w", recordFile, err)
	}
	return &r, nil
}

// load returns the bot of a record, after checking that it is as submitted.
func (r *record) load(folder, game string) (bot.Bot, error) {
	if r.Game != game {
		return bot.Bot{}, fmt.Errorf("it was submitted for --game %s, and this game is %s", text.Shell(r.Game), game)
	}
	path, err := filepath.Abs(filepath.Join(folder, r.File))
	if err != nil {
		return bot.Bot{}, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return bot.Bot{}, fmt.Errorf("its file %s is missing: submit it again", text.Shell(r.File))
	}
	if r.Dialect != "" {
		path = r.Dialect + ":" + path
	}
	b, err := bot.ParseSpec(path, "", game)
	if err == nil && b.SHA256 != r.SHA256 {
		// Hash recognises one that an earlier release stored.
		b.SHA256 = r.SHA256
		b.SHA256, err = b.Hash()
	}
	if err == nil && b.SHA256 != r.SHA256 {
		err = fmt.Errorf("%s has changed since it was submitted: submit it again", text.Shell(r.File))
	}
	b.Name, b.Stored = r.Name, true
	return b, err
}
