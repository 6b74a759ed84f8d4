package standings

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gavel-judge/gavel/judge/contest"
)

// A Cast is how a site names and numbers a contest's entrants.
type Cast struct {
	// Names is by page, and Pages by position in the contest's list.
	Names []string
	Pages []int
	// Anonymous says that Names are aliases.
	Anonymous bool

	byName map[string]int // the page, by the real name
}

// NewCast takes an alias for each entrant, or nil for the real names. Under
// aliases, pages are numbered in the aliases' order: the contest's own order is often
// alphabetical, and would give the names away.
func NewCast(spec *contest.Spec, aliases []string) *Cast {
	count := len(spec.Entrants)
	c := &Cast{Names: make([]string, count), Pages: make([]int, count), Anonymous: aliases != nil, byName: map[string]int{}}
	sorted := slices.Sorted(slices.Values(aliases))
	for entrant, e := range spec.Entrants {
		page, name := entrant, e.Name
		if c.Anonymous {
			name = aliases[entrant]
		}
		if c.Anonymous && spec.Kind != contest.Match { // A match's A and B come first.
			page, _ = slices.BinarySearch(sorted, name)
		}
		c.Names[page], c.Pages[entrant], c.byName[e.Name] = name, page, page
	}
	return c
}

// Find returns the page of the entrant with a real name.
func (c *Cast) Find(name string) (page int, ok bool) {
	page, ok = c.byName[name]
	return page, ok
}

// Alias returns what the site calls the entrant with a real name.
func (c *Cast) Alias(name string) string {
	if page, ok := c.Find(name); ok {
		return c.Names[page]
	}
	return "unknown"
}

// Disguiser returns a function that puts their aliases in place of some real
// names, wherever one stands as a word, in capitals or not.
func (c *Cast) Disguiser(names []string) func(string) string {
	names = slices.Clone(names)
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
	var patterns []string
	for _, name := range names {
		patterns = append(patterns, "("+regexp.QuoteMeta(strings.ToValidUTF8(name, "\uFFFD"))+")")
	}
	anyName := regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
	return func(s string) string {
		var out strings.Builder
		done := 0
		for _, match := range anyName.FindAllStringSubmatchIndex(s, -1) {
			before, _ := utf8.DecodeLastRuneInString(s[:match[0]])
			after, _ := utf8.DecodeRuneInString(s[match[1]:])
			// In JSON's \n, the letter is not part of the next word.
			if inWord(before) && !strings.HasSuffix(s[:match[0]], `\n`) || inWord(after) {
				continue
			}
			name := s[match[0]:match[1]]
			if !slices.Contains(names, name) {
				name = names[slices.Index(match[2:], match[0])/2]
			}
			out.WriteString(s[done:match[0]] + c.Alias(name))
			done = match[1]
		}
		return out.String() + s[done:]
	}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// A Label is a name in two parts. Where it does not fit, Head is cut first: other
// names start with it too.
type Label struct{ Head, Tail string }

func labelsOf(names []string) []Label {
	const leastShared = 4 // bytes
	shared := map[string]string{}
	key := func(name string) string { return name[:min(len(name), leastShared)] }
	for _, name := range names {
		start, seen := shared[key(name)]
		if !seen {
			start = name
		}
		for !strings.HasPrefix(name, start) {
			_, size := utf8.DecodeLastRuneInString(start)
			start = start[:len(start)-size]
		}
		shared[key(name)] = start
	}
	labels := make([]Label, len(names))
	for i, name := range names {
		head := strings.TrimRightFunc(shared[key(name)], unicode.IsDigit) // A number stays whole.
		if shared[key(name)] == name || len(head) < leastShared {
			head = ""
		}
		labels[i] = Label{head, name[len(head):]}
	}
	return labels
}
