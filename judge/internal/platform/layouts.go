package platform

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A roll gathers the items of each student.
type roll struct {
	handins []Handin
	at      map[Student]int
}

func (r *roll) add(s Student, p piece) *Handin {
	at, ok := r.at[s]
	if !ok {
		if r.at == nil {
			r.at = map[Student]int{}
		}
		at, r.at[s] = len(r.handins), len(r.handins)
		r.handins = append(r.handins, Handin{Students: []Student{s}})
	}
	r.handins[at].pieces = append(r.handins[at].pieces, p)
	return &r.handins[at]
}

// moodleName follows mod/assign/classes/downloader.php in Moodle: a folder
// NAME_ID_assignsubmission_PLUGIN, or with "Download submissions in folders"
// off, files with _FILE after that. The default group has no id.
var moodleName = lazyPattern(`(?s)^(.+?)(?:_(\d+))?_assignsubmission_([a-z]+)(?:_(.*))?$`)

func moodle(items []item) []Handin {
	var r roll
	for _, i := range items {
		parts := moodleName().FindStringSubmatch(i.name)
		if parts == nil {
			continue
		}
		p := piece{item: i.name, as: parts[4]}
		// The other plugins hold typed text and comments.
		if parts[3] != "file" {
			p.as = unused
		}
		r.add(Student{cmp.Or(parts[2], parts[1]), parts[1]}, p)
	}
	return r.handins
}

// canvasName follows lib/content_zipper.rb in Canvas: NAME_LATE_USER_UPLOAD_FILE,
// where LATE may be absent. Anonymous grading has no NAME, and anon_CODE for
// USER. Typed text or a link has a page in place of UPLOAD_FILE.
var canvasName = lazyPattern(`(?s)^(?:(LATE_)?(anon_[0-9A-Za-z]{5})|([^ .]*?)_(LATE_|late_)?(\d+))_(?:(\d+)_(.+)|text\.html|link\.html)$`)

// canvasCopy is what Canvas puts before the extension of a file that the
// student has uploaded before under that name.
var canvasCopy = lazyPattern(`(?s)^(.+?)-\d+((?:\.tar)?\.[^.]*)?$`)

func canvas(items []item) []Handin {
	var r roll
	uploads := map[string]int64{}
	for _, i := range items {
		parts := canvasName().FindStringSubmatch(i.name)
		if parts == nil {
			continue
		}
		late, id, name, upload, file := parts[1]+parts[4], parts[2]+parts[5], parts[3], parts[6], parts[7]
		uploads[i.name], _ = strconv.ParseInt(upload, 10, 64) // Typed text has none.
		h := r.add(Student{id, cmp.Or(name, id)}, piece{item: i.name, as: cmp.Or(file, unused)})
		h.Late = h.Late || late != ""
	}
	// An ordinary name such as run_1_2_fast.py fits the pattern too, so require most names to fit.
	if isProject(items) || 2*len(uploads) <= count(items, func(i item) bool { _, fits := uploads[i.name]; return fits || !isAside(i) }) {
		return nil
	}
	for _, h := range r.handins {
		slices.SortStableFunc(h.pieces, func(a, b piece) int { return cmp.Compare(uploads[b.item], uploads[a.item]) })
		restoreNames(h.pieces)
	}
	return r.handins
}

var dataExtensions = []string{".txt", ".csv", ".tsv", ".json", ".xml", ".yml", ".yaml", ".dat", ".npy", ".npz", ".pt", ".pth", ".pkl"}

// restoreNames gives each file, the latest first, the name that its student gave
// it, which a Java class or an import needs. A file of data keeps Canvas's name
// too, since level-1.txt may be what it was always called.
func restoreNames(pieces []piece) {
	given := map[string]bool{unused: true}
	give := func(name string) string {
		if given[name] {
			return ""
		}
		given[name] = true
		return name
	}
	for i, p := range pieces {
		own := canvasCopy().ReplaceAllString(p.as, "$1$2")
		first, second := give(own), ""
		if slices.Contains(dataExtensions, strings.ToLower(path.Ext(own))) {
			second = give(p.as)
		}
		if pieces[i].as = cmp.Or(first, second, unused); first != "" {
			pieces[i].also = second
		}
	}
}

// gradescopeFile names the students of each folder in a Gradescope export.
const gradescopeFile = "submission_metadata.yml"

// maxMetadata is large because that file also has every autograder's output.
const maxMetadata = 256 << 20

// A submission is a value in gradescopeFile, whose keys are Ruby's symbols.
type submission struct {
	Submitters []struct {
		Name  string `yaml:":name"`
		ID    string `yaml:":sid"`
		Email string `yaml:":email"`
	} `yaml:":submitters"`
}

func (e *Export) gradescope(items []item) ([]Handin, error) {
	if !slices.Contains(items, item{name: gradescopeFile}) {
		return nil, nil
	}
	data, err := e.source.readFile(path.Join(e.folder, gradescopeFile), maxMetadata)
	var submissions map[string]submission
	if err == nil {
		err = yaml.Unmarshal(text.Decode(data), &submissions)
	}
	if err != nil {
		return nil, badinput.Errorf("its %s cannot be read (%s): export the submissions from Gradescope again", gradescopeFile, text.Clip(err.Error(), 200))
	}
	var handins []Handin
	for _, i := range items {
		h := Handin{pieces: []piece{{item: i.name}}}
		for _, s := range submissions[i.name].Submitters {
			id := cmp.Or(s.ID, s.Email, i.name)
			h.Students = append(h.Students, Student{id, cmp.Or(s.Name, id)})
		}
		if len(h.Students) > 0 {
			handins = append(handins, h)
		}
	}
	return handins, nil
}

// classroom follows gh classroom clone student-repos, which makes a folder
// ASSIGNMENT-submissions with a clone ASSIGNMENT-LOGIN for each student.
func (e *Export) classroom(title string, items []item) []Handin {
	items = slices.DeleteFunc(slices.Clone(items), func(i item) bool { return !i.isFolder || isAside(i) })
	prefix, named := strings.CutSuffix(title, "-submissions")
	if prefix += "-"; !named || count(items, func(i item) bool { return strings.HasPrefix(i.name, prefix) }) == 0 {
		prefix = e.clonePrefix(items)
	}
	var handins []Handin
	for _, i := range items {
		if login, ok := strings.CutPrefix(i.name, prefix); ok && prefix != "" && login != "" {
			handins = append(handins, Handin{Students: []Student{{login, login}}, pieces: []piece{{item: i.name}}})
		}
	}
	return handins
}

// clonePrefix finds the assignment's name where the folder has been renamed. It
// returns "" unless there are several clones whose names start with the same words.
func (e *Export) clonePrefix(folders []item) (prefix string) {
	clones := 0
	for _, folder := range folders {
		inside, _ := e.source.list(path.Join(e.folder, folder.name)) // One that cannot be read is no clone.
		if !slices.ContainsFunc(inside, func(i item) bool { return i.name == ".git" }) {
			continue
		}
		if clones++; clones == 1 {
			prefix = folder.name
		}
		for !strings.HasPrefix(folder.name, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	if clones < 2 {
		return ""
	}
	return prefix[:strings.LastIndex(prefix, "-")+1]
}
