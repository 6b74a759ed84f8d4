package entry

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/judge/bot"
)

func program(t *testing.T, path, comment string) bot.Bot {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte("#!/bin/sh\n# "+comment+"\n"), 0o755))
	b, parseErr := bot.FromPath(path)
	if err = errors.Join(err, parseErr); err != nil {
		t.Fatal(err)
	}
	return b
}

func accept(bot.Bot) error { return nil }

func field(t *testing.T, dir string) (names []string, hashes []string, broken string) {
	t.Helper()
	bots, problems, err := readField(dir, "voronoi")
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range bots {
		names, hashes = append(names, b.Name), append(hashes, b.SHA256)
	}
	return names, hashes, fmt.Sprint(problems)
}

func TestReleasedEntriesOpen(t *testing.T) {
	names, hashes, broken := field(t, "../../testdata/entries-1")
	if !slices.Equal(names, []string{"red", "Team Blue"}) || broken != "[]" || !strings.HasPrefix(hashes[0], "3f24b908") {
		t.Errorf("got %v %v %s", names, hashes, broken)
	}
}

func TestANewVersionReplacesTheOldWhichIsKept(t *testing.T) {
	dir, source := t.TempDir(), filepath.Join(t.TempDir(), "red")
	var receipt *Receipt
	var err error
	for _, version := range []string{"one", "two", "one"} {
		if receipt, err = Submit(dir, Submission{program(t, source, version), "voronoi", time.Now()}, accept); err != nil {
			t.Fatal(err)
		}
	}
	refusal := errors.New("it failed")
	if _, err := Submit(dir, Submission{program(t, source, "bad"), "voronoi", time.Now()}, func(bot.Bot) error { return refusal }); !errors.Is(err, refusal) {
		t.Errorf("the error is %v", err)
	}
	if _, hashes, _ := field(t, dir); !slices.Equal(hashes, []string{program(t, source, "one").SHA256}) {
		t.Errorf("the field is %v", hashes)
	}
	old, err := os.ReadFile(receipt.Replaced)
	if left, _ := os.ReadDir(dir); err != nil || !strings.Contains(string(old), "two") || len(left) != 1 {
		t.Errorf("the old version is %q, %v; the folder holds %v", old, err, left)
	}
}

func TestSubmissionsAtOnceAreAllKept(t *testing.T) {
	dir := t.TempDir()
	var all conc.WaitGroup
	for n := range 8 {
		b := program(t, filepath.Join(t.TempDir(), "red"), fmt.Sprint(n))
		all.Go(func() {
			if _, err := Submit(dir, Submission{b, "voronoi", time.Now()}, accept); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if r, err := readRecord(filepath.Join(dir, "red")); err != nil || len(r.Previous) != 7 {
		t.Errorf("the record is %+v, %v", r, err)
	}
}

func TestWhatABotWritesDuringItsCheckIsNotStored(t *testing.T) {
	dir, source := t.TempDir(), filepath.Join(t.TempDir(), "red")
	program(t, filepath.Join(source, "bot"), "")
	b, err := bot.FromPath(source)
	if err == nil {
		_, err = Submit(dir, Submission{b, "voronoi", time.Now()}, func(stored bot.Bot) error { return os.WriteFile(filepath.Join(stored.Path, "cache"), nil, 0o644) })
	}
	if _, hashes, broken := field(t, dir); err != nil || !slices.Equal(hashes, []string{b.SHA256}) {
		t.Errorf("%v %s", err, broken)
	}
}

func TestNamesStayInTheFolderAndApart(t *testing.T) {
	dir := t.TempDir()
	b := program(t, filepath.Join(t.TempDir(), "x"), "")
	good := []string{"..", ".hidden", "=1+1", "<b>", "Red", "readme", "赤", "青"}
	for _, b.Name = range append([]string{"../up", `a\b`, "", " ", "a\x1b[2J", " red", strings.Repeat("n", 65)}, good...) {
		if _, err := Submit(dir, Submission{b, "voronoi", time.Now()}, accept); (err == nil) != slices.Contains(good, b.Name) {
			t.Errorf("%q: %v", b.Name, err)
		}
	}
	if names, _, _ := field(t, dir); !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(good))) {
		t.Errorf("the field is %q", names)
	}
}

func TestASubmissionPastTheLimitOrOverAnothersFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	b := program(t, filepath.Join(dir, "red"), "")
	if _, err := Submit(dir, Submission{b, "voronoi", time.Now()}, accept); err == nil || !strings.Contains(err.Error(), "not an earlier submission") {
		t.Errorf("over a plain program: %v", err)
	}
	if err := os.Truncate(b.Path, maxBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Submit(t.TempDir(), Submission{b, "voronoi", time.Now()}, accept); err == nil || !strings.Contains(err.Error(), "limit of 128 MiB") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestAFieldListsEveryUnusableEntry(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{"plain", "whole/bot", "whole/data", "single/player", "two/a", "two/b", "norun", ".hidden"} {
		program(t, filepath.Join(dir, path), "")
	}
	submit := func(name, game string) string {
		receipt, err := Submit(dir, Submission{program(t, filepath.Join(t.TempDir(), name), ""), game, time.Now()}, accept)
		if err != nil {
			t.Fatal(err)
		}
		return receipt.Path
	}
	submit("other", "punter")
	program(t, submit("edited", "voronoi"), "later")
	if err := errors.Join(
		os.Remove(submit("lost", "voronoi")), os.Chmod(filepath.Join(dir, "norun"), 0o644), os.Mkdir(filepath.Join(dir, "empty"), 0o755),
		os.WriteFile(filepath.Join(dir, "README.md"), nil, 0o644), os.WriteFile(filepath.Join(dir, "single", "main.go"), []byte("package main"), 0o644),
	); err != nil {
		t.Fatal(err)
	}
	names, _, broken := field(t, dir)
	if !slices.Equal(names, []string{"plain", "single", "whole"}) || strings.Count(broken, "entry /") != 6 {
		t.Errorf("the field is %v, and the broken are %s", names, broken)
	}
	for _, want := range []string{"has changed since", "holds no program", "is missing", "chmod +x", "--game punter", "several programs, a and b"} {
		if !strings.Contains(broken, want) {
			t.Errorf("%q is not among %s", want, broken)
		}
	}
}

func TestTheLaterSubmissionPlaysWhicheverCheckEndsFirst(t *testing.T) {
	dir, start := t.TempDir(), time.Now().Add(-time.Minute)
	submit := func(name string, began time.Time, try func(bot.Bot) error) *Receipt {
		receipt, err := Submit(dir, Submission{program(t, filepath.Join(t.TempDir(), name), began.String()), "voronoi", began}, try)
		if err != nil {
			t.Fatal(err)
		}
		return receipt
	}
	var later *Receipt
	earlier := submit("red", start, func(bot.Bot) error {
		later = submit("Red", start.Add(time.Millisecond), accept)
		return nil
	})
	if _, hashes, _ := field(t, dir); !slices.Equal(hashes, []string{later.SHA256}) || !earlier.Overtaken || later.Overtaken {
		t.Errorf("the field is %v, after %+v and %+v", hashes, earlier, later)
	}
	if _, err := os.Stat(earlier.Path); err != nil {
		t.Errorf("the earlier one is not kept: %v", err)
	}
	submit("red", start.Add(time.Hour), accept)
	if submit("red", time.Now(), accept).Overtaken {
		t.Error("a clock that was once an hour fast keeps a new submission out")
	}
}

func TestSpellingsOfOneNameAreOneEntry(t *testing.T) {
	dir := t.TempDir()
	var last bot.Bot
	for _, name := range []string{"Zoe\u0308 red", "zo\u00eb  RED", "ZO\u00cb \uff52ed"} {
		last = program(t, filepath.Join(t.TempDir(), "x"), name)
		last.Name = name
		if _, err := Submit(dir, Submission{last, "voronoi", time.Now()}, accept); err != nil {
			t.Fatal(err)
		}
	}
	if names, hashes, _ := field(t, dir); !slices.Equal(names, []string{"Zo\u00eb red"}) || hashes[0] != last.SHA256 {
		t.Errorf("the field is %q, %v", names, hashes)
	}
}

func readField(dir, game string) (bots []bot.Bot, broken []error, err error) {
	class, err := ReadClass(dir, game)
	if err == nil {
		bots, broken = class.Bots()
	}
	return bots, broken, err
}
