package bot_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
)

func TestAFilesHashIsItsOwn(t *testing.T) {
	if b := parse(t, "ada", folderOf(t, map[string]string{"ada*": script}), "voronoi"); b.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(script))) {
		t.Errorf("the hash is %s", b.SHA256)
	}
}

func TestAFoldersHashCoversWhatMatters(t *testing.T) {
	dir := folderOf(t, map[string]string{"bot*": script, "data/weights": "1"})
	last := parse(t, dir, "", "voronoi").SHA256
	for _, c := range []struct {
		name, content string
		matters       bool
	}{
		{"data/weights", "2", true}, {"empty", "", true},
		// Windows has no run bit, so the hash does without it.
		{"data/weights*", "2", false}, {".git/HEAD", "x", false}, {"data/__pycache__/x.pyc", "x", false},
		{"gavel-out/game.jsonl", "x", false},
	} {
		write(t, dir, c.name, c.content)
		sum := parse(t, dir, "", "voronoi").SHA256
		if (sum != last) != c.matters {
			t.Errorf("writing %s changes the hash: %v", c.name, sum != last)
		}
		last = sum
	}
}

func TestACopyIsTheSameBot(t *testing.T) {
	dir := folderOf(t, map[string]string{"team/punter*": script, "team/data/weights": "123"})
	must(t, os.Symlink("data/weights", filepath.Join(dir, "team/link")))
	b, to := parse(t, "icfp:team", dir, "punter"), t.TempDir()
	copied, err := b.CopyTo(to)
	must(t, err)
	if again := parse(t, "icfp:team", to, "punter"); again.SHA256 != b.SHA256 || again.Path != copied.Path || copied.Dialect != bot.ICFP {
		t.Errorf("the copy is %+v", copied)
	}
	if _, err := b.CopyTo(to); err == nil {
		t.Error("a copy replaced another")
	}
	if _, err := b.CopyTo(filepath.Join(dir, "team/data")); err == nil || !strings.Contains(err.Error(), "inside the bot's own folder") {
		t.Errorf("a copy into the bot gives %v", err)
	}
	write(t, dir, "team/data/weights", "456")
	if _, err := b.CopyTo(t.TempDir()); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("a copy of a changed bot gives %v", err)
	}
}

func studentsFolder(t *testing.T) string {
	testenv.Program(t, "javac")
	return folderOf(t, map[string]string{
		"Mine.java":   "class Mine extends Base { Heap h; /* Unused */ String s = \"Unused\"; Vertex v; }",
		"Base.java":   "class Base extends VoronoiPlayerAlgorithm {}",
		"Heap.java":   "class Heap { Node n; }",
		"Parts.java":  "class Parts {} class Node {}",
		"Lone.java":   "class Lone extends VoronoiGraphPlayerAlgorithm {}",
		"Unused.java": "class Unused {}",
		"Vertex.java": "class Vertex { Unused u; }",
	})
}

func TestACourseClassTakesItsHelpersAlong(t *testing.T) {
	dir := studentsFolder(t)
	b := parse(t, "course:Mine.java", dir, "voronoi")
	copied, err := b.CopyTo(t.TempDir())
	must(t, err)
	entries, err := os.ReadDir(copied.Path)
	must(t, err)
	var names []string
	var bytes int64
	for _, entry := range entries {
		info, err := entry.Info()
		must(t, err)
		names, bytes = append(names, entry.Name()), bytes+info.Size()
	}
	if size, _ := b.Size(); size != bytes || !slices.Equal(names, []string{"Base.java", "Heap.java", "Mine.java", "Parts.java"}) {
		t.Errorf("the copy has %v, of %d bytes, and the size is %d", names, bytes, size)
	}
	renamed := filepath.Join(t.TempDir(), "upload")
	must(t, os.Rename(copied.Path, renamed))
	if found, err := bot.FromPath(renamed); err != nil || found.SHA256 != b.SHA256 || found.Dialect != bot.Course {
		t.Errorf("the copy reads as %+v, %v", found, err)
	}
	for name, matters := range map[string]bool{"Unused": false, "Vertex": false, "Heap": true} {
		before := parse(t, "Mine.java", dir, "voronoi").SHA256
		write(t, dir, name+".java", "class "+name+" { int changed; }")
		if after := parse(t, "Mine.java", dir, "voronoi").SHA256; (after != before) != matters {
			t.Errorf("changing %s changes the hash: %v", name, after != before)
		}
	}
}

func TestPlayersAreToldFromHelpers(t *testing.T) {
	dir := studentsFolder(t)
	write(t, dir, "Lone.class", "stale")
	write(t, dir, "Cut.class", "damaged")
	for name, want := range map[string]bool{"Mine.java": false, "Heap.java": true, "Vertex.java": true, "Lone.class": true, "Cut.class": false} {
		if got := bot.IsHelper(filepath.Join(dir, name)); got != want {
			t.Errorf("IsHelper(%s) is %v", name, got)
		}
	}
	lone := parse(t, "Lone.java", dir, "voronoi")
	if copied, err := lone.CopyTo(t.TempDir()); err != nil || copied.Kind != bot.File || filepath.Base(copied.Path) != "Lone.java" {
		t.Errorf("the copy is %+v, %v", copied, err)
	}
	write(t, dir, "Packaged.java", "package p; class Packaged extends VoronoiPlayerAlgorithm {}")
	for arg, why := range map[string]string{
		".": "holds 4 players", "course:Cut.class": "cut off", "course:Vertex.java": "part of the course's framework",
		"course:Gone.java": "no such file", "course:/bin/sh": ".java or .class",
	} {
		wantRefused(t, arg, dir, "voronoi", why)
	}
	wantRefused(t, "Lone.java", dir, "punter", "plays only voronoi")
	t.Setenv("PATH", "")
	t.Setenv("JAVA_HOME", "")
	wantRefused(t, "course:Lone.java", dir, "voronoi", "needs a JDK")
}

func TestAFolderThatNeedsBuildingSaysSo(t *testing.T) {
	dir := folderOf(t, map[string]string{"team/bot.go": "package main"})
	wantRefused(t, "team", dir, "voronoi", "no main function in bot.go")
	write(t, dir, "team/bot*", script)
	if notice := parse(t, "team", dir, "voronoi").Notice; notice != "" {
		t.Errorf("a fresh build gets %q", notice)
	}
	must(t, os.Chtimes(filepath.Join(dir, "team/bot"), time.Time{}, time.Now().Add(-time.Hour)))
	if notice := parse(t, "team", dir, "voronoi").Notice; !strings.Contains(notice, "bot.go is newer than bot") {
		t.Errorf("a stale build gets %q", notice)
	}
}
