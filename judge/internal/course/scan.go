package course

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// An outline is what a source or class file declares and mentions. It is read
// without a compiler, so that it runs nothing and survives syntax errors.
type outline struct {
	// types are the top-level ones.
	types []declaration
	// mentions are the names that may be other files' classes.
	mentions map[string]bool
	// pkg is the package, and imports are those that it takes classes from, but Java's own.
	pkg     string
	imports []string
}

type declaration struct {
	name, extends    string
	abstract, public bool
}

func scanSource(source string) outline {
	o := outline{mentions: map[string]bool{}}
	words := slices.Collect(tokens(source))
	var shadowed []string
	var next declaration
	depth, angles := 0, 0
	for i, word := range words {
		before, after := wordAt(words, i-1), wordAt(words, i+1)
		switch {
		case word == "{":
			depth, next, angles = depth+1, declaration{}, 0
		case word == "}":
			depth = max(0, depth-1)
		case word == "import":
			name := dotted(words[i+1:])
			if last := name[len(name)-1]; name[0] == "java" || name[0] == "javax" {
				shadowed = append(shadowed, last)
			} else {
				o.mentions[last], o.imports = true, append(o.imports, strings.Join(name[:len(name)-1], "."))
			}
		case word == "package" && depth == 0:
			o.pkg = strings.Join(dotted(words[i+1:]), ".")
		case before != "." && opensType(word) && isName(after):
			shadowed = append(shadowed, after)
			if next.name = after; depth == 0 {
				o.types = append(o.types, next)
			}
		case depth > 0:
		case word == "<" || word == ">":
			angles += map[string]int{"<": 1, ">": -1}[word]
		case word == "extends" && angles == 0 && len(o.types) > 0:
			parent := dotted(words[i+1:])
			o.types[len(o.types)-1].extends = parent[len(parent)-1]
		default:
			next.abstract = next.abstract || word == "abstract"
			next.public = next.public || word == "public"
		}
		if before != "." && isName(word) {
			o.mentions[word] = true
		}
	}
	for _, name := range shadowed {
		delete(o.mentions, name)
	}
	return o
}

func opensType(word string) bool {
	return word == "class" || word == "interface" || word == "enum" || word == "record"
}

// dotted returns the parts, at least one, of the name that words start with.
func dotted(words []string) []string {
	i := 0
	if wordAt(words, i) == "static" {
		i++
	}
	parts := []string{wordAt(words, i)}
	for ; wordAt(words, i+1) == "."; i += 2 {
		parts = append(parts, wordAt(words, i+2))
	}
	return parts
}

func wordAt(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}

func inName(r rune) bool { return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func outsideName(r rune) bool { return !inName(r) }

func isName(word string) bool { return word != "" && !strings.ContainsFunc(word, outsideName) }

// tokens yields names and single marks, without comments and literals.
func tokens(source string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := source; rest != ""; {
			end := strings.IndexFunc(rest, outsideName)
			switch {
			case end < 0:
				end = len(rest)
			case end > 0:
			case strings.HasPrefix(rest, "//"):
				rest = rest[len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return r != '\n' && r != '\r' })):]
				continue
			case strings.HasPrefix(rest, "/*"):
				_, rest, _ = strings.Cut(rest[2:], "*/")
				continue
			case rest[0] == '"' || rest[0] == '\'':
				rest = afterLiteral(rest)
				continue
			case rest[0] <= ' ':
				rest = rest[1:]
				continue
			default:
				end = 1
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// afterLiteral skips the literal that s starts with. One left open ends with its line.
func afterLiteral(s string) string {
	quote := s[:1]
	if strings.HasPrefix(s, `"""`) {
		quote = s[:3]
	}
	for i := len(quote); i < len(s); i++ {
		switch {
		case s[i] == '\\':
			i++
		case strings.HasPrefix(s[i:], quote):
			return s[i+len(quote):]
		case s[i] == '\n' && len(quote) == 1:
			return s[i:]
		}
	}
	return ""
}

var errDamagedClass = errors.New("it is not a Java class file, or is cut off: compile it again")

// The class file format is chapter 4 of the Java Virtual Machine Specification.
const (
	classMagic   = "\xca\xfe\xba\xbe"
	tagText      = 1
	tagClass     = 7
	flagPublic   = 0x0001
	flagAbstract = 0x0400
)

// constantSizes are the bytes in each other kind of constant, by its tag.
var constantSizes = [...]int{3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

func scanClass(data []byte) (outline, error) {
	if len(data) < 10 || string(data[:4]) != classMagic {
		return outline{}, errDamagedClass
	}
	number := func(at int) int { return int(binary.BigEndian.Uint16(data[at:])) }
	texts, classes := map[int]string{}, map[int]int{}
	at := 10
	for i := 1; i < number(8); i++ {
		if at+3 > len(data) {
			return outline{}, errDamagedClass
		}
		switch tag := int(data[at]); {
		case tag == tagText && at+3+number(at+1) <= len(data):
			texts[i] = string(data[at+3 : at+3+number(at+1)])
			at += 3 + number(at+1)
		case tag < len(constantSizes) && constantSizes[tag] > 0:
			if tag == tagClass {
				classes[i] = number(at + 1)
			}
			// A long or a double takes two places.
			i += constantSizes[tag] / 8
			at += 1 + constantSizes[tag]
		default:
			return outline{}, errDamagedClass
		}
	}
	if at+6 > len(data) {
		return outline{}, errDamagedClass
	}
	own := declaration{
		name: texts[classes[number(at+2)]], extends: texts[classes[number(at+4)]],
		abstract: number(at)&flagAbstract != 0, public: number(at)&flagPublic != 0,
	}
	o := outline{types: []declaration{own}, mentions: map[string]bool{}}
	if at := strings.LastIndex(own.name, "/"); at > 0 {
		o.pkg = own.name[:at]
	} else if !isName(own.name) {
		return outline{}, errDamagedClass
	}
	for _, name := range classes {
		o.mentions[texts[name]] = true
	}
	for _, text := range texts {
		mentionDescribed(o.mentions, text)
	}
	delete(o.mentions, own.name)
	return o, nil
}

// mentionDescribed adds the classes in a descriptor such as (I[LHeap;)V.
func mentionDescribed(mentions map[string]bool, descriptor string) {
	for part := range strings.SplitAfterSeq(descriptor, ";") {
		if _, name, found := strings.Cut(part, "L"); found && strings.HasSuffix(name, ";") {
			mentions[strings.TrimSuffix(name, ";")] = true
		}
	}
}
