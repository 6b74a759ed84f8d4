package text

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func TestExamples(t *testing.T) {
	for _, c := range [][2]string{
		{Line("a\x1b[2Jb\n\u202e\u009b"), `a\x1b[2Jb\n\u202e\u009b`},
		{Lines("a\r\n\tb\rc"), "a\n\tb\\rc"},
		{Cell("=1+1"), "'=1+1"},
		{Cell(" @x"), "' @x"},
		{Cell("a=1"), "a=1"},
		{Slug("../Team A/é"), "team-a"},
		{Slug(".."), "x"},
		{Clip("ééééé", 6), "é…"},
		{Number(-1234567), "-1,234,567"},
		{Number(-123), "-123"},
		{Count(1200, "game"), "1,200 games"},
		{List([]string{"a", "b", "c"}, "or"), "a, b or c"},
		{LastLines("a\nb\nc\n", 2), "b\nc"},
		{Table("lr", [][]string{{"名前", "1"}, {"a\n", "22"}}), "名前   1\na\\n   22\n"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestAStreamIsMadeSafeHoweverItIsSplit(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		s := rapid.StringOf(rapid.RuneFrom([]rune("a\r\n\x1b\u009bé\u202e😀"))).Draw(t, "s") + "."
		var out strings.Builder
		w := &SafeWriter{Out: &out}
		for rest := s; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "n")
			if _, err := w.Write([]byte(rest[:n])); err != nil {
				t.Fatal(err)
			}
			rest = rest[n:]
		}
		if out.String() != Lines(s) {
			t.Fatalf("got %q, want %q", out.String(), Lines(s))
		}
	})
}

func TestAnyBytesAreMadeSafe(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		s := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "s")
		if line := Line(s); !utf8.ValidString(line) || strings.ContainsFunc(line, IsUnsafe) {
			t.Fatalf("Line gives %q", line)
		}
		if slug := Slug(s); !filepath.IsLocal(slug) || strings.ContainsAny(slug, "./") {
			t.Fatalf("Slug gives %q", slug)
		}
	})
}

func TestReadFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	for _, saved := range []string{"aé", BOM + "aé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9"} {
		if err := os.WriteFile(path, []byte(saved), 0o644); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadFile(path, 6); err != nil || string(got) != "aé" {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
	for _, endless := range []string{path, "/dev/zero"} {
		if _, err := ReadFile(endless, 5); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%s past the limit: %v", endless, err)
		}
	}
}
