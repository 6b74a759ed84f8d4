package platform

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/badinput"
)

type files map[string]string

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) folder(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "class")
	for name, content := range f {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

func (f files) zip(t *testing.T) string { return f.zipWith(t, func(*zip.Writer) {}) }

func (f files) zipWith(t *testing.T, more func(*zip.Writer)) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		out, err := w.Create(name)
		check(t, err)
		_, err = out.Write([]byte(f[name]))
		check(t, err)
	}
	more(w)
	check(t, w.Close())
	return save(t, data.Bytes())
}

func (f files) tar(t *testing.T) string {
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	check(t, w.AddFS(os.DirFS(f.folder(t))))
	check(t, w.Close())
	return save(t, data.Bytes())
}

func save(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "download")
	check(t, os.WriteFile(path, data, 0o644))
	return path
}

// describe gives a line for each hand-in: its students, and its files or its error.
func describe(t *testing.T, path string) (Name, []string) {
	e, err := Open(path)
	check(t, err)
	defer e.Close()
	check(t, e.Unpack())
	var lines []string
	for _, h := range e.Handins {
		line := fmt.Sprint(h.Students)
		if h.Late {
			line += " late"
		}
		if h.Err != nil {
			lines = append(lines, line+" ! "+h.Err.Error())
			continue
		}
		check(t, filepath.WalkDir(h.Path, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.Contains(file, "/.git/") {
				return err
			}
			content, err := os.ReadFile(file)
			line += fmt.Sprintf(" %s=%s", strings.TrimPrefix(strings.TrimPrefix(file, h.Path), "/"), content)
			return err
		}))
		lines = append(lines, line)
	}
	return e.Platform, lines
}

func privateCache(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

const metadata = "\ufeff---\r\n" + `submission_11:
  :submitters:
  - :name: Student A
    :sid: '007'
    :email: a@example.org
  - :name: 学生
    :sid:
    :email: b@example.org
  :created_at: 2026-01-01 00:00:00.000000000 Z
  :history: []
submission_12:
  :submitters:
  - :name: Student C
    :sid: 31
`

func TestLayoutsReadTheSamePackedOrNot(t *testing.T) {
	privateCache(t)
	for name, c := range map[string]struct {
		files    files
		platform Name
		want     []string
	}{
		"Moodle": {files{
			"Ф, И_1_assignsubmission_file/src/a.py": "1", "Ф, И_2_assignsubmission_file_/a.py": "2", "Ф, И_2_assignsubmission_onlinetext/onlinetext.html": "",
			"Typed_3_assignsubmission_onlinetext/onlinetext.html": "", "Default group_assignsubmission_file/a.py": "4", "extra/a.py": "5", "__MACOSX/._x": "",
		}, Moodle, []string{
			"[{Default group Default group}] a.py=4", "[{3 Typed}] ! no file was handed in", "[{1 Ф, И}] src/a.py=1", "[{2 Ф, И}] a.py=2", "[{extra extra}] a.py=5",
		}},
		"Moodle without folders": {
			files{"A B_1_assignsubmission_file_my_bot.py": "1", "A B_1_assignsubmission_file_util.py": "2"},
			Moodle,
			[]string{"[{1 A B}] my_bot.py=1 util.py=2"},
		},
		"a class of one, in folders": {files{"a/b/A_1_assignsubmission_file/a.py": "1"}, Moodle, []string{"[{1 A}] a.py=1"}},
		"Canvas": {files{
			"a_b_LATE_11_501_MyPlayer-2.java": "1", "a_b_LATE_11_502_level-1.txt": "2", "a_b_LATE_11_503_level-2.txt": "3",
			"学生_12_99_bot.py": "old", "学生_12_100_bot-1.py": "new", "2_13_7_8_x.tar-1.gz": "4", "d_14_text.html": "", "LATE_anon_aB3dE_9_bot.py": "5",
		}, Canvas, []string{
			"[{13 2}] 8_x.tar.gz=4", "[{anon_aB3dE anon_aB3dE}] late bot.py=5", "[{11 a_b}] late MyPlayer.java=1 level-1.txt=2 level-2.txt=3 level.txt=3",
			"[{14 d}] ! no file was handed in", "[{12 学生}] bot.py=new",
		}},
		"Gradescope": {
			files{"assignment_5_export/" + gradescopeFile: metadata, "assignment_5_export/submission_11/a.py": "1", "assignment_5_export/submission_12/a.py": "2"},
			Gradescope,
			[]string{"[{007 Student A} {b@example.org 学生}] a.py=1", "[{31 Student C}] a.py=2"},
		},
		"GitHub Classroom": {
			files{"hw-1-submissions/hw-1-red-a/a.py": "1", "hw-1-submissions/hw-1-red-b/a.py": "2"},
			Classroom,
			[]string{"[{red-a red-a}] a.py=1", "[{red-b red-b}] a.py=2"},
		},
		"GitHub Classroom, renamed": {
			files{"hw-red/a.py": "1", "hw-red/.git/HEAD": "", "hw-rose/a.py": "2", "hw-rose/.git/HEAD": ""},
			Classroom,
			[]string{"[{red red}] a.py=1", "[{rose rose}] a.py=2"},
		},
		"plain":              {files{"all/team-a/a.py": "1", "all/team-b.tar.gz": "2"}, Plain, []string{"[{team-a team-a}] a.py=1", "[{team-b team-b}] =2"}},
		"plain, like Canvas": {files{"run_1_2_fast.py": "1", "b.py": "2"}, Plain, []string{"[{b b}] =2", "[{run_1_2_fast run_1_2_fast}] =1"}},
		"one project":        {files{"red/src/a.py": "1", "red/test/b.py": "2"}, Plain, []string{"[{red red}] src/a.py=1 test/b.py=2"}},
	} {
		for form, path := range map[string]string{"folder": c.files.folder(t), "zip": c.files.zip(t), "tar": c.files.tar(t)} {
			for range 2 { // The second time, from the cache.
				if platform, got := describe(t, path); platform != c.platform || !slices.Equal(got, c.want) {
					t.Errorf("%s as a %s: %q has\n%s", name, form, platform, strings.Join(got, "\n"))
				}
			}
		}
	}
}

func TestOneStudentsLooseFilesAreNoClass(t *testing.T) {
	if _, got := describe(t, files{"red/a.py": "1", "red/b.py": "2"}.folder(t)); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestOneBadHandinDoesNotKeepTheOthersPacked(t *testing.T) {
	privateCache(t)
	home := func(id int) string { return fmt.Sprintf("S_%d_assignsubmission_file/", id) }
	long := strings.Repeat("Ф", 200)
	path := files{home(1) + "a.py": "1", home(2) + "../../a.py": "", long + "_7_assignsubmission_file/a.py": "7"}.zipWith(t, func(w *zip.Writer) {
		link := &zip.FileHeader{Name: home(3) + "link"}
		link.SetMode(fs.ModeSymlink)
		for _, h := range []*zip.FileHeader{
			link,
			{Name: home(4) + "large", UncompressedSize64: 1 << 40},
			{Name: home(5) + "secret", Flags: 1},
			{Name: home(6) + "damaged", Method: zip.Deflate, UncompressedSize64: 5},
		} {
			_, err := w.CreateRaw(h)
			check(t, err)
		}
	})
	want := []string{"a.py=1", "leads outside", `"link" in the zip is a link`, "limit of 128 MiB", "is encrypted", "is damaged", long + "}] a.py=7"}
	for range 2 {
		if _, got := describe(t, path); !slices.EqualFunc(got, want, strings.Contains) {
			t.Errorf("got\n%s", strings.Join(got, "\n"))
		}
	}
}

func TestAClassMayHoldMoreFilesThanABot(t *testing.T) {
	many := files{}
	for n := range 12_000 {
		many[fmt.Sprintf("S_%d_assignsubmission_file/%d", n%100, n)] = ""
	}
	e, err := Open(many.zip(t))
	check(t, err)
	defer e.Close()
	if len(e.Handins) != 100 {
		t.Errorf("it has %d hand-ins", len(e.Handins))
	}
}

func TestADamagedExportIsBadInput(t *testing.T) {
	for words, path := range map[string]string{
		"from Gradescope again": files{gradescopeFile: "a: [", "submission_1/a.py": ""}.zip(t),
		"the zip is damaged":    save(t, []byte("PK\x03\x04 and no more")),
		"neither a folder":      save(t, []byte("text")),
	} {
		if _, err := Open(path); !badinput.Is(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("the error is %v, and should say %q", err, words)
		}
	}
}

// A listed is a source with two items of any name.
type listed struct {
	folderSource
	items []item
}

func (l listed) list(string) ([]item, error) { return slices.Clone(l.items), nil }

func FuzzEachItemHasOneOwner(f *testing.F) {
	f.Add("a_LATE_1_2_b-1.py", "a_LATE_1_3_b.py", false)
	f.Add("A_1_assignsubmission_file", "hw-x", true)
	f.Fuzz(func(t *testing.T, a, b string, isFolder bool) {
		items := []item{{a, isFolder}, {b, isFolder}}
		e := &Export{source: listed{folderSource(t.TempDir()), items}}
		if a == b || a == "" || b == "" || strings.Contains(a+b, "/") || e.read("hw-submissions", items) != nil {
			t.Skip()
		}
		owned := map[string]bool{}
		for _, h := range e.Handins {
			if len(h.Students) == 0 || h.Students[0].ID == "" || h.Students[0].Name == "" {
				t.Fatalf("a hand-in is from %v", h.Students)
			}
			for _, p := range h.pieces {
				if owned[p.item] {
					t.Fatalf("%q is in two hand-ins", p.item)
				}
				owned[p.item] = true
			}
		}
	})
}
