package course

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
)

// samples are the players that the course hands out.
var samples = []string{"VoronoiRandomPlayer", "VoronoiGreedyPlayer"}

// maxSearched is how many of a project's files and folders are looked at.
const maxSearched = 100_000

// javaFiles returns the source and class files in a project, the least deep
// first. It leaves out links, tests and hidden folders.
func javaFiles(project string) (files []string) {
	count := 0
	// A folder that cannot be listed has no players.
	_ = fs.WalkDir(os.DirFS(project), ".", func(name string, entry fs.DirEntry, err error) error {
		switch count++; {
		case count > maxSearched:
			return fs.SkipAll
		case err != nil || name == ".":
		case entry.IsDir() && (entry.Name()[0] == '.' || paths.IsLeftOut(entry.Name()) || slices.Contains([]string{"__MACOSX", "test", "tests"}, entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && IsJava(name) && !isFramework(stem(entry.Name())) && !strings.HasPrefix(entry.Name(), "._"):
			files = append(files, name)
		}
		return nil
	})
	slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return files
}

// widen adds to a player's folder the source in its project's other folders. A
// lone file's project is where its package starts.
func (d *folder) widen(project string, own *File) {
	d.loose = project != "" && filepath.Clean(project) != d.dir
	if project == "" {
		var found bool
		if project, found = strings.CutSuffix(d.dir, filepath.FromSlash("/"+strings.ReplaceAll(own.pkg, ".", "/"))); !found || own.pkg == "" {
			return
		}
	}
	d.elsewhere = map[string]string{}
	for _, file := range javaFiles(project) {
		if name := path.Base(file); isSource(name) && !slices.Contains(d.names, name) {
			d.names, d.elsewhere[name] = append(d.names, name), filepath.Join(project, file)
		}
	}
	slices.Sort(d.names)
}

// reaches reports whether a class that user names can be helper's.
func (d *folder) reaches(user, helper *File) bool {
	if helper.pkg == "" {
		return d.loose || d.elsewhere[helper.Name] == ""
	}
	return isSource(helper.Name) && (helper.pkg == user.pkg || slices.Contains(user.imports, helper.pkg))
}

// A found is a player in a project.
type found struct {
	path, class string
	file        *File
	folder      *folder
}

// Players returns the files in a project that could be its player. It sets
// aside, in turn and while any is left: the course's samples, those in folders if
// any is at the top, those that another uses, and those not named as the project is.
func Players(project string) (files []string) {
	players := playersIn(project)
	narrow := func(keep func(p found) bool) {
		if kept := slices.DeleteFunc(slices.Clone(players), func(p found) bool { return !keep(p) }); len(players) > 1 && len(kept) > 0 {
			players = kept
		}
	}
	named := func(p found) bool { return stem(p.path) == filepath.Base(project) }
	narrow(func(p found) bool { return !slices.Contains(samples, p.class) || named(p) })
	narrow(func(p found) bool { return path.Dir(p.path) == "." })
	all := players
	narrow(func(p found) bool {
		used, _ := p.folder.closure(p.file) // Building it will say what is wrong.
		return !slices.ContainsFunc(all, func(other found) bool {
			return !slices.ContainsFunc(used, func(f *File) bool { return bytes.Equal(f.Data, other.file.Data) })
		})
	})
	narrow(named)
	for _, p := range players {
		files = append(files, p.path)
	}
	return files
}

// playersIn returns a project's players, without copies and old class files.
func playersIn(project string) (players []found) {
	files, folders := javaFiles(project), map[string]*folder{}
	for _, file := range files {
		name, dir := path.Base(file), filepath.Join(project, path.Dir(file))
		if !isSource(name) && slices.ContainsFunc(files, func(other string) bool { return path.Base(other) == stem(name)+sourceExtension }) {
			continue
		}
		if folders[dir] == nil {
			folders[dir] = openFolder(dir)
			folders[dir].widen(project, nil)
		}
		d := folders[dir]
		f, err := d.file(name)
		if err != nil || slices.ContainsFunc(players, func(p found) bool { return bytes.Equal(p.file.Data, f.Data) }) {
			continue
		}
		if class, plays := d.playerIn(f); plays {
			players = append(players, found{file, class, f, d})
		}
	}
	return players
}

// Find returns the path, within a project, of its one player.
func Find(project string) (string, error) {
	switch files := Players(project); len(files) {
	case 0:
		return "", ErrNoPlayer
	case 1:
		return files[0], nil
	default:
		return "", fmt.Errorf("the folder holds %d players, %s: give one of those files, or leave only one", len(files), text.List(files, "and"))
	}
}

var declarations = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(package|import)[ \t]+([\pL\d_$.]+?)(?:\.([\pL\d_$]+|\*))?[ \t]*;`)
})

// withoutPackages moves a source into the default package, where the framework
// is, and drops its imports of what is now beside it. Lines keep their numbers.
func (p *Player) withoutPackages(source []byte) []byte {
	return declarations().ReplaceAllFunc(source, func(line []byte) []byte {
		parts := declarations().FindSubmatch(line)
		keyword, pkg, class := string(parts[1]), string(parts[2]), string(parts[3])
		own := slices.ContainsFunc(p.Files, func(f *File) bool { return f.pkg == pkg })
		ofJava := slices.Contains([]string{"java", "javax", "jdk", "sun", "com", "org"}, strings.Split(pkg, ".")[0])
		// What is imported whole from neither is the student's copy of the framework.
		if keyword == "package" || own || isFramework(class) || class == "*" && !ofJava {
			return nil
		}
		return line
	})
}
