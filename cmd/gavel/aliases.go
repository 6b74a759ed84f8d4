package main

import (
	"bytes"
	"crypto/rand"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/viewer"
)

// aliasFile is the key to a contest's anonymous sites. It lies in the contest's folder.
const aliasFile = "aliases.csv"

// writeAnonymously serves standings' --anonymous.
func writeAnonymously(c *cli.Context, site *viewer.Site, folder *contest.Folder, out string) error {
	path := filepath.Join(folder.Dir, aliasFile)
	rows, err := readAliases(path)
	if err != nil {
		return badinput.Errorf("%s: %w; mend it, or delete it to draw new aliases", path, err)
	}
	aliases, kept := []string{}, len(rows)
	for _, e := range folder.Spec.Entrants {
		at := slices.IndexFunc(rows[1:], func(row []string) bool { return row[1] == text.Cell(e.Name) }) + 1
		if at == 0 {
			at, rows = len(rows), append(rows, []string{drawAlias(rows), text.Cell(e.Name)})
		}
		aliases = append(aliases, rows[at][0])
	}
	if len(rows) > kept {
		var key bytes.Buffer
		if err := errors.Join(csv.NewWriter(&key).WriteAll(rows), atomicfile.Write(path, key.Bytes(), 0o600)); err != nil {
			return fmt.Errorf("cannot keep the key to the aliases: %w", err)
		}
	}
	if err := site.WriteAnonymous(c.Context, out, aliases); err != nil {
		return err
	}
	progressf("The key to the aliases is %s. Keep it, and do not publish it.", text.Shell(path))
	return nil
}

// drawAlias leaves it to chance, so that nothing about an entrant gives its alias away.
func drawAlias(taken [][]string) string {
	for {
		alias := "Bot " + rand.Text()[:4]
		if !slices.ContainsFunc(taken, func(row []string) bool { return row[0] == alias }) {
			return alias
		}
	}
}

// readAliases returns a key's heading and rows. A key that is not there has no rows.
func readAliases(path string) ([][]string, error) {
	heading := []string{"alias", "name"}
	data, err := text.ReadFile(path, 16<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return [][]string{heading}, nil
	} else if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 || len(rows[0]) < 2 || !slices.Equal(rows[0][:2], heading) {
		return nil, errors.New(`its first line must be "alias,name"`)
	}
	seen := map[string]bool{}
	for _, row := range rows[1:] {
		if seen[row[0]] || strings.TrimSpace(row[0]) == "" {
			return nil, fmt.Errorf("%q has no alias of its own", row[1])
		}
		seen[row[0]] = true
	}
	return rows, nil
}
