package platform

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/archive"
	"github.com/gavel-judge/gavel/judge/internal/cache"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// classLimits are those on a whole export. Each hand-in is also held to the limits on one bot.
var classLimits = archive.Limits{Bytes: 16 << 30, Files: 1_000_000}

// handinDir is the name of a hand-in's folder in the cache. It is the same for
// all, so that no student's name reaches a compiler's output or a bot's log.
const handinDir = "handin"

func errNoFile() error {
	return handin.Errorf(handin.NoProgram, "no file was handed in")
}

// A folderSource is an unpacked export.
type folderSource string

func (s folderSource) path(name string) string {
	return filepath.Join(string(s), filepath.FromSlash(name))
}

func (s folderSource) list(folder string) ([]item, error) {
	entries, err := os.ReadDir(s.path(folder))
	items := make([]item, len(entries))
	for i, e := range entries {
		info, err := os.Stat(s.path(path.Join(folder, e.Name())))
		items[i] = item{e.Name(), err == nil && info.IsDir()}
	}
	return items, badinput.Mark(text.Cause(err))
}

func (s folderSource) readFile(name string, limit int64) ([]byte, error) {
	return text.ReadFile(s.path(name), limit)
}

func (folderSource) close() {}

func (s folderSource) place(folder string, handins []Handin) (err error) {
	for i := range handins {
		switch h := &handins[i]; {
		case len(h.pieces) == 0:
			h.Err = errNoFile()
		case len(h.pieces) == 1 && h.pieces[0].as == "":
			h.Path = s.path(path.Join(folder, h.pieces[0].item))
		default:
			if h.Path, err = s.gather(folder, h.pieces); badinput.Is(err) {
				h.Err = err
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// gather copies the pieces of a hand-in into one folder in the cache.
func (s folderSource) gather(folder string, pieces []piece) (string, error) {
	files := map[string]string{}
	key, size := sha256.New(), int64(0)
	for _, p := range pieces {
		top := s.path(path.Join(folder, p.item))
		err := filepath.Walk(top, func(from string, info fs.FileInfo, err error) error {
			switch {
			case err != nil || info.IsDir():
				return err
			case !info.Mode().IsRegular():
				return errors.New("it is or holds a link or a special file: put an ordinary file in its place")
			}
			if size += info.Size(); size > archive.MaxBytes {
				return fmt.Errorf("the hand-in is past the limit of %d MiB", archive.MaxBytes>>20)
			}
			to := filepath.Join(p.as, strings.TrimPrefix(from, top))
			if !filepath.IsLocal(to) {
				return errors.New("it has no usable name")
			}
			files[to] = from
			fmt.Fprintf(key, "%q %q %v %d\n", to, p.also, info.Mode(), info.Size())
			return copyFrom(from, key)
		})
		if err != nil {
			return "", badinput.Errorf("%s: %w", text.Line(p.as), text.Cause(err))
		}
	}
	entry, err := cached(key.Sum(nil), func(dir string) error {
		for to, from := range files {
			if err := copyFile(from, filepath.Join(dir, handinDir, to)); err != nil {
				return err
			}
		}
		addSecondNames(filepath.Join(dir, handinDir), pieces)
		return nil
	})
	return filepath.Join(entry, handinDir), err
}

func cached(key []byte, fill func(dir string) error) (string, error) {
	dir, err := cache.Dir("classes")
	if err != nil {
		return "", err
	}
	return cache.Entry(dir, fmt.Sprintf("%.16x", key), fill)
}

func copyFrom(file string, to io.Writer) error {
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = io.Copy(to, in)
	return err
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, data, archive.ModeFor(info.Mode(), data)))
}

func addSecondNames(dir string, pieces []piece) {
	for _, p := range pieces {
		if p.also != "" {
			// It fails for a folder, which Canvas itself never gives.
			_ = os.Link(filepath.Join(dir, p.as), filepath.Join(dir, p.also))
		}
	}
}

// An archiveSource is a packed export.
type archiveSource struct {
	file *os.File
	*archive.Collection
	// folders holds the items of each folder, by name: true for a folder.
	folders map[string]map[string]bool
}

func openArchive(at string) (*archiveSource, error) {
	if !archive.IsFile(at) {
		return nil, badinput.Errorf("it is neither a folder nor a zip, tar or tar.gz")
	}
	file, err := os.Open(at)
	if err != nil {
		return nil, badinput.Mark(text.Cause(err))
	}
	s := &archiveSource{file: file, folders: map[string]map[string]bool{}}
	info, err := file.Stat()
	if err == nil {
		s.Collection, err = classLimits.OpenCollection(file, info.Size())
	}
	if err != nil {
		s.close()
		return nil, err
	}
	for _, name := range s.Names() {
		folder, parts := ".", strings.SplitN(name, "/", maxWrappers+5)
		for depth, part := range parts[:min(len(parts), maxWrappers+4)] {
			if part == "" || part == "." || part == ".." {
				break
			}
			if s.folders[folder] == nil {
				s.folders[folder] = map[string]bool{}
			}
			s.folders[folder][part] = depth < len(parts)-1
			folder = path.Join(folder, part)
		}
	}
	return s, nil
}

func (s *archiveSource) list(folder string) (items []item, _ error) {
	for _, name := range slices.Sorted(maps.Keys(s.folders[folder])) {
		items = append(items, item{name, s.folders[folder][name]})
	}
	return items, nil
}

func (s *archiveSource) readFile(name string, limit int64) ([]byte, error) {
	return s.ReadFile(name, limit)
}

func (s *archiveSource) close() { s.file.Close() }

// place unpacks each hand-in into a folder of its own, whose name no file system
// can refuse. Plain ones stay side by side, as they would be if unpacked by hand.
func (s *archiveSource) place(folder string, handins []Handin) error {
	homes, tops := make([]string, len(handins)), map[string]archive.Place{}
	taken := map[string]bool{}
	for i, h := range handins {
		if homes[i] = path.Join(strconv.Itoa(i), handinDir); h.Plain {
			name, parent := shortened(text.Line(h.pieces[0].item), i), "plain"
			// Some disks take Red and red for one name.
			if taken[text.NameKey(name)] {
				parent += strconv.Itoa(i)
			}
			homes[i], taken[text.NameKey(name)] = path.Join(parent, name), true
		}
		for _, p := range h.pieces {
			to := homes[i]
			switch {
			case p.as != "":
				to += "/" + shortened(p.as, i)
			case !h.Plain && !s.folders[folder][p.item]:
				to += "/" + shortened(p.item, i)
			}
			tops[p.item] = archive.Place{Bot: i, Path: to}
		}
	}
	entry, err := s.unpack(folder, tops, func(dir string) {
		for i, h := range handins {
			addSecondNames(filepath.Join(dir, homes[i]), h.pieces)
		}
	})
	if err != nil {
		return err
	}
	for i := range handins {
		h, home := &handins[i], filepath.Join(entry, homes[i])
		if reason, err := os.ReadFile(refusalFile(entry, i)); err == nil {
			h.Err = handin.Errorf(handin.Unusable, "%s", strings.ReplaceAll(string(reason), homes[i]+"/", ""))
		} else if !paths.Exists(home) {
			h.Err = errNoFile()
		}
		h.Path = home
	}
	return nil
}

// refusalFile holds the reason for which a hand-in was not unpacked.
func refusalFile(entry string, handin int) string {
	return filepath.Join(entry, strconv.Itoa(handin)+".refused")
}

// unpack returns the cache's entry with each item of a folder in its place.
func (s *archiveSource) unpack(folder string, tops map[string]archive.Place, finish func(dir string)) (string, error) {
	key := sha256.New()
	fmt.Fprint(key, tops) // A later gavel may place them otherwise.
	if err := copyFrom(s.file.Name(), key); err != nil {
		return "", err
	}
	return cached(key.Sum(nil), func(dir string) error {
		places := map[string]archive.Place{}
		for _, name := range s.Names() {
			inside, ok := strings.CutPrefix(name, folder+"/")
			top, _, _ := strings.Cut(inside, "/")
			if place, wanted := tops[top]; wanted && (ok || folder == ".") {
				place.Path += inside[len(top):]
				places[name] = place
			}
		}
		refused, err := s.Unpack(dir, places)
		for i, reason := range refused {
			err = errors.Join(err, os.WriteFile(refusalFile(dir, i), []byte(reason.Error()), 0o644))
		}
		finish(dir)
		return err
	})
}
