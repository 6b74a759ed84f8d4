package starter

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/referee"
)

// HandOut writes one of a game's own kits into dir, as Kit.Write does, with the
// game's rules beside it. edit is the file that says EDIT HERE, or "".
func HandOut(game string, info *referee.Info, language, dir string) (names []string, edit string, err error) {
	files, edit, err := ownKit(game, info, language)
	if err == nil {
		names, err = writeBot(dir, files)
	}
	return names, edit, err
}

func ownKit(game string, info *referee.Info, language string) (files []file, edit string, err error) {
	var languages []string
	for _, kit := range info.Kits {
		languages = append(languages, kit.Name)
	}
	at := slices.IndexFunc(languages, func(name string) bool { return strings.EqualFold(name, language) })
	switch {
	case languages == nil:
		return nil, "", badinput.Errorf("%s has no starter kits: its game.toml can list them under [kits]", game)
	case at < 0:
		return nil, "", badinput.Errorf("%s has no starter kit in %q: choose %s", game, language, text.List(languages, "or"))
	}
	files, err = readTree(filepath.Join(info.Dir, info.Kits[at].Spec))
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s is empty", info.Kits[at].Spec)
	}
	if err != nil {
		return nil, "", badinput.Errorf("the %s kit of %s: %w", languages[at], game, err)
	}
	if at := slices.IndexFunc(files, func(f file) bool { return bytes.Contains(f.data, []byte("EDIT HERE")) }); at >= 0 {
		edit = files[at].name
	}
	if info.Rules != "" && !slices.ContainsFunc(files, func(f file) bool { return f.name == filepath.Base(info.Rules) }) {
		rules, err := readTree(info.Rules)
		if err != nil {
			return nil, "", badinput.Errorf("the rules of %s: %w", game, err)
		}
		files = append(files, rules...)
	}
	return files, edit, nil
}

// readTree reads one file, or all that are in a folder.
func readTree(root string) (files []file, err error) {
	parent, start := root, "."
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		parent, start = filepath.Dir(root), filepath.Base(root)
	}
	tree := os.DirFS(parent)
	err = fs.WalkDir(tree, start, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			if slices.Contains([]string{".git", "__pycache__", "gavel-out"}, entry.Name()) {
				return fs.SkipDir
			}
			return nil
		}
		info, err := fs.Stat(tree, name)
		if err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is neither a file nor a folder that can be read", filepath.Join(parent, name))
		}
		data, err := fs.ReadFile(tree, name)
		files = append(files, file{name, data, 0o644 | info.Mode()&0o111})
		return err
	})
	return files, err
}
