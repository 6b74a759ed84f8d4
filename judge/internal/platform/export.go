// Package platform splits what a course platform exports, packed or not, into one
// hand-in for each student. It does not look at what a hand-in holds.
package platform

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
)

// A Name says where an export comes from.
type Name string

// The platforms.
const (
	Moodle     Name = "Moodle"
	Canvas     Name = "Canvas"
	Gradescope Name = "Gradescope"
	Classroom  Name = "GitHub Classroom"
	// Plain is a file or a folder for each student, under the student's name.
	Plain Name = ""
)

// A Student is someone who handed in. The ID is the platform's, or else the name.
type Student struct{ ID, Name string }

// A Handin is the work of a student, or of a team.
type Handin struct {
	Students []Student
	Late     bool
	// Path is its file or folder, in the export or in the cache.
	Path string
	// Plain says that no platform named it, so that it may be no hand-in at all.
	Plain bool
	// Err says why it has no Path.
	Err error

	// pieces are the items of the export that make it up.
	pieces []piece
}

// A piece is an item of the export, and the names that it has in its hand-in.
type piece struct {
	item string
	// as is "" if the item is the whole hand-in. also is "", or a second name.
	as, also string
}

// An Export is a class's hand-ins, in the order of their names there.
type Export struct {
	Platform Name
	Handins  []Handin

	source source
	// folder is the one in the source that holds the hand-ins.
	folder string
}

// A source is a folder or an archive. Its paths have / between their folders.
type source interface {
	// list returns a folder's items in order. The top folder is ".".
	list(folder string) ([]item, error)
	readFile(name string, limit int64) ([]byte, error)
	// place gives each hand-in its Path, or its Err.
	place(folder string, handins []Handin) error
	close()
}

// An item is a file or a folder.
type item struct {
	name     string
	isFolder bool
}

// maxWrappers is how many folders may be around the hand-ins.
const maxWrappers = 4

// Open works out the layout of the folder or archive at a path, and unpacks
// nothing. The caller must Close it. Its errors do not name the path.
func Open(at string) (*Export, error) {
	at, err := filepath.Abs(at)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(at)
	if err != nil {
		return nil, badinput.Mark(text.Cause(err))
	}
	e := &Export{source: folderSource(at), folder: "."}
	title := filepath.Base(at)
	if !info.IsDir() {
		if e.source, err = openArchive(at); err != nil {
			return nil, err
		}
		title = stem(title)
	}
	if err := e.find(title); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Unpack gives each hand-in its Path, or its Err. What must be unpacked or
// renamed goes into the cache, and nothing is written into the export.
func (e *Export) Unpack() error { return e.source.place(e.folder, e.Handins) }

// Folder returns where in the export the hand-ins are.
func (e *Export) Folder() string { return e.folder }

// Close closes an archive. The hand-ins' paths stay valid.
func (e *Export) Close() { e.source.close() }

// find goes down through the folders that are around the hand-ins.
func (e *Export) find(title string) error {
	items, err := e.items(e.folder)
	if err != nil {
		return err
	}
	if err := e.read(title, items); err != nil {
		return err
	}
	for inner := *e; inner.Platform == Plain && strings.Count(inner.folder, "/") < maxWrappers; {
		items = slices.DeleteFunc(items, func(i item) bool { return isAside(i) })
		if len(items) != 1 || !items[0].isFolder {
			break
		}
		title, inner.folder = items[0].name, path.Join(inner.folder, items[0].name)
		if items, err = e.items(inner.folder); err != nil {
			break // It is one student's folder, and the error is reported for that hand-in.
		}
		if err := inner.read(title, items); err != nil {
			return err
		}
		if inner.Platform == Plain && isProject(items) {
			break
		}
		// Loose files are one student's, unless zipping has put the folder around them.
		_, zipped := e.source.(*archiveSource)
		if inner.Platform != Plain || areBundles(items) || zipped && count(items, func(i item) bool { return !isAside(i) }) > 1 {
			*e = inner
		}
	}
	return nil
}

func (e *Export) items(folder string) ([]item, error) {
	items, err := e.source.list(folder)
	return slices.DeleteFunc(items, func(i item) bool { return i.name == "__MACOSX" || paths.IsLitter(i.name) }), err
}

// read takes a folder's items by the first layout that fits. What that leaves
// over is plain, such as a late hand-in that the teacher has put there.
func (e *Export) read(title string, items []item) (err error) {
	e.Platform, e.Handins = Plain, nil
	for _, layout := range []struct {
		platform Name
		read     func() ([]Handin, error)
	}{
		{Gradescope, func() ([]Handin, error) { return e.gradescope(items) }},
		{Moodle, func() ([]Handin, error) { return moodle(items), nil }},
		{Canvas, func() ([]Handin, error) { return canvas(items), nil }},
		{Classroom, func() ([]Handin, error) { return e.classroom(title, items), nil }},
	} {
		if e.Handins, err = layout.read(); err != nil {
			return err
		} else if len(e.Handins) > 0 {
			e.Platform = layout.platform
			break
		}
	}
	taken := map[string]bool{gradescopeFile: e.Platform == Gradescope}
	for i, h := range e.Handins {
		for _, p := range h.pieces {
			taken[p.item] = true
		}
		e.Handins[i].pieces = slices.DeleteFunc(h.pieces, func(p piece) bool { return p.as == unused })
	}
	for _, i := range items {
		if name := i.name; !taken[name] {
			if !i.isFolder {
				name = stem(name)
			}
			e.Handins = append(e.Handins, Handin{Students: []Student{{name, name}}, Plain: true, pieces: []piece{{item: i.name}}})
		}
	}
	return nil
}

// unused, as a piece's name, says that the item is the student's but is no part
// of what plays.
const unused = "/"

// OfFolders reports whether a plain export looks like a class and not like one
// project: it has several folders or archives, and no other program.
func (e *Export) OfFolders() bool {
	items, _ := e.items(e.folder) // Open has read it.
	return !isProject(items) && areBundles(items)
}

// areBundles reports whether items are several folders or archives, with only
// paperwork beside them.
func areBundles(items []item) bool {
	bundles := count(items, func(i item) bool { return !isAside(i) && (i.isFolder || isArchiveName(i.name)) })
	return bundles > 1 && bundles == count(items, func(i item) bool { return !isAside(i) })
}

// Paperwork that people keep beside the programs is nobody's hand-in.
var (
	paperExtensions = []string{".md", ".txt", ".pdf", ".csv", ".tsv", ".xlsx", ".html", ".json", ".jsonl", ".toml", ".log", ".png", ".jpg"}
	paperNames      = []string{"readme", "license", "licence", "makefile", "thumbs.db", "desktop.ini", "__macosx", "__pycache__", "gavel-out"}
)

// IsAside reports whether a file or folder of that name is hidden, or paperwork.
func IsAside(name string, isFolder bool) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || slices.Contains(paperNames, name) || !isFolder && slices.Contains(paperExtensions, path.Ext(name))
}

func isAside(i item) bool { return IsAside(i.name, i.isFolder) }

// isProject reports whether items are those of one program.
func isProject(items []item) bool {
	marks := []string{"bot", "main", "punter", "makefile", "go.mod", "cargo.toml", "run.sh", "entry.json", "src"}
	return slices.ContainsFunc(items, func(i item) bool {
		name := strings.ToLower(i.name)
		return slices.Contains(marks, name) || slices.Contains(marks, stem(name))
	})
}

func isArchiveName(name string) bool {
	return slices.Contains([]string{".zip", ".tar", ".gz", ".tgz"}, strings.ToLower(path.Ext(name)))
}

// stem returns a file's name without its extension.
func stem(name string) string {
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".tar"), name)
}

func count(items []item, match func(item) bool) (n int) {
	for _, i := range items {
		if match(i) {
			n++
		}
	}
	return n
}

// shortened keeps a name within what a file system takes, with its extension.
// n keeps it apart from others that start alike.
func shortened(name string, n int) string {
	const most = 200
	if name != unused && paths.CheckName(name) != nil {
		name = paths.Portable(name)
	}
	if len(name) <= most {
		return name
	}
	return fmt.Sprintf("%s%d%s", text.Clip(name, most), n, text.Clip(path.Ext(name), 10))
}
