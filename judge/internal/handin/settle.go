package handin

import (
	"archive/zip"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
)

// settle sets aside the candidates that cannot be the bot, and fails unless one is left.
func (t *tree) settle(found []*candidate) (*Reading, error) {
	if len(found) == 0 {
		return nil, t.whyNone()
	}
	left := found
	// Each step is skipped if it would leave nothing.
	narrow := func(keep func(c *candidate) bool) {
		if kept := slices.DeleteFunc(slices.Clone(left), func(c *candidate) bool { return !keep(c) }); len(left) > 1 && len(kept) > 0 {
			left = kept
		}
	}
	narrow(func(c *candidate) bool { return c.firm || c.err == nil || CauseOf(c.err) == MissingTool })
	narrow(func(c *candidate) bool { return !t.isOldBuild(c, left) })
	narrow(func(c *candidate) bool { return !t.isPart(c, left) })
	narrow(t.mayPlay)
	// A program that its author built under a name of its own is what they meant to play.
	if slices.ContainsFunc(left, func(c *candidate) bool { return c.binary }) {
		narrow(func(c *candidate) bool { return c.Reading != nil })
	}
	if len(left) > 1 {
		var files []string
		for _, c := range left {
			files = append(files, c.file)
		}
		return nil, ambiguity(files, left[0])
	}
	chosen := left[0]
	if chosen.err != nil {
		return nil, chosen.err
	}
	r := chosen.Reading
	if r == nil {
		r = t.source(chosen.file, t.inner(), true)
	}
	r.Alone = r.InPlace() && len(t.where(func(file string) bool { return !isPaper(file) && !isHidden(file) })) == 1
	var aside []string
	for _, c := range found {
		if c != chosen && c.err == nil && !t.isPart(c, left) {
			aside = append(aside, c.file)
		}
	}
	if len(aside) > 0 && r.Notice == "" {
		r.Notice = fmt.Sprintf("in %s, %s plays and not %s: a bot.toml can choose otherwise", text.Shell(filepath.Base(t.root)), text.Shell(chosen.file), listed(aside))
	}
	return r, nil
}

func ambiguity(files []string, first *candidate) error {
	if first.Reading != nil && first.Method == Archive {
		return Errorf(Ambiguous, "it holds several archives or programs, %s: give one of them, or leave only one", listed(files))
	}
	what, example := "several programs", first.file
	if first.Reading != nil && first.Method == Course {
		what = text.Count(len(files), "player")
	} else if first.firm {
		example = path.Dir(first.file)
	}
	return Errorf(Ambiguous, "it holds %s, %s: give the one that plays, or name it in a bot.toml with a line such as run = %q", what, listed(files), example)
}

// isOldBuild reports whether a binary's name suggests that it was compiled from
// source that is in the hand-in too.
func (t *tree) isOldBuild(c *candidate, all []*candidate) bool {
	return c.binary && slices.ContainsFunc(all, func(source *candidate) bool {
		names := []string{"a", stem(source.file), filepath.Base(t.path(path.Dir(source.file))), filepath.Base(t.path(t.inner()))}
		named := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, stem(c.file)) })
		return source.Reading == nil && (named || path.Dir(c.file) != t.inner())
	})
}

// isPart reports whether another candidate uses this one, which is not also
// written to be run by itself.
func (t *tree) isPart(c *candidate, all []*candidate) bool {
	l := languageOf(c.file)
	return l != nil && slices.ContainsFunc(all, func(user *candidate) bool {
		if user == c || user.binary || user.Reading != nil && user.Method != Ready || !slices.Contains(t.closure(user.file), c.file) {
			return false
		}
		// A script that starts it is a wrapper. Code that imports it may be a tool.
		return languageOf(user.file) == nil && l.method == Ready || l.method == Ready && !l.main.MatchString(t.code(c.file))
	})
}

// mayPlay tells a bot from a tool, such as a script that draws a report's
// charts: a bot reads its input.
func (t *tree) mayPlay(c *candidate) bool {
	switch {
	case c.firm || c.binary:
		return true
	case c.Reading != nil && c.Method == Archive:
		return false
	case languageOf(c.file) == nil:
		// A script in an unknown language may be a bot. If it starts source that is here, judge by that.
		return len(t.uses(c.file)) == 0 || t.readsInput(t.closure(c.file)) && !slices.ContainsFunc(t.uses(c.file), NeedsCompiler)
	case extension(c.file) == ".go":
		return t.readsInput(t.where(func(file string) bool {
			return extension(file) == ".go" && (slices.Contains(t.closure(c.file), file) || !t.inGoCommand(file))
		}))
	}
	files := t.closure(c.file)
	if c.Reading == nil {
		files = append(files, t.companions(files)...)
	}
	return t.readsInput(files)
}

func (t *tree) whyNone() error {
	if source := t.where(NeedsCompiler); len(source) > 0 && languageOf(source[0]) == nil {
		return Errorf(NoProgram, `gavel does not know how to build %s files: add a bot.toml with build = "…" and run = "…"`, extension(source[0]))
	} else if len(source) > 0 {
		return Errorf(NoProgram, "it holds no program: there is no main function in %s, and no class that extends VoronoiPlayerAlgorithm", listed(source))
	}
	if _, err := t.settings("."); err != nil {
		return err
	}
	if start, err := Starter(t.root, t.punter); err == nil {
		_, err = t.ready(".", filepath.Base(start))
		return err
	}
	only := "it is empty"
	if files := t.where(func(file string) bool { return !isHidden(file) }); len(files) > 0 {
		only = "it has only " + listed(files)
	}
	if odd := t.where(func(file string) bool {
		return slices.Contains([]string{".rar", ".7z", ".xz", ".bz2"}, extension(file))
	}); len(odd) > 0 {
		return Errorf(NoProgram, "it holds no program: gavel cannot open %s, so make it a zip or a tar.gz", listed(odd))
	}
	return Errorf(NoProgram, "it holds no program (%s): there is no source in a language that gavel knows, no bot.toml with run = \"…\", and no file called %s", only, text.List(starters, "or"))
}

// hasMainClass reports whether a jar can be run.
func hasMainClass(jar string) bool {
	reader, err := zip.OpenReader(jar)
	if err != nil {
		return false
	}
	defer reader.Close()
	manifest, err := reader.Open("META-INF/MANIFEST.MF")
	if err != nil {
		return false
	}
	data, _ := io.ReadAll(io.LimitReader(manifest, 1<<20)) // A damaged jar is judged by what there is.
	return strings.Contains(string(data), "Main-Class:")
}
