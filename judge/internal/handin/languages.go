package handin

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A language is what can be told of a source file without a compiler. The
// patterns only choose files: whatever they miss, a bot.toml settles.
type language struct {
	method     Method
	extensions []string
	// main matches where a program starts. In an interpreted language it matches
	// a test for being the main file, such as Python's __name__ == "__main__".
	main *regexp.Regexp
	// refers matches, in its groups, the names of other files.
	refers *regexp.Regexp
	// input matches code that reads stdin.
	input *regexp.Regexp
}

var headerExtensions = []string{".h", ".hh", ".hpp", ".hxx", ".inl", ".tpp", ".inc"}

var languages = sync.OnceValue(func() []language {
	re := regexp.MustCompile
	typeName := re(`\b([A-Z]\w*)`)
	return []language{
		{
			C, append([]string{".c", ".cc", ".cpp", ".cxx", ".c++"}, headerExtensions...),
			re(`(?m)(^|\b(int|void|signed|auto|int32_t)\s+)main\s*\(`), re(`#\s*include\s*["<]([^">\n]+)[">]`),
			re(`\b(cin|stdin|scanf|getchar\w*|gets|STDIN_FILENO)\b|\bread\s*\(\s*0`),
		},
		{Go, []string{".go"}, re(`(?m)^func main\(`), nil, re(`os\.Stdin|fmt\.Scan`)},
		{Rust, []string{".rs"}, re(`\bfn\s+main\s*\(`), re(`\bmod\s+(\w+)\s*;|(?:include\w*!\(|#\[path\s*=)\s*"([^"]+)"`), re(`\bstdin\b`)},
		{Java, []string{".java"}, re(`\bvoid\s+main\s*\(`), typeName, re(`System\s*\.\s*in\b|FileDescriptor\.in\b`)},
		{CSharp, []string{".cs"}, re(`\bstatic\s[\w\s<>.]*\bMain\s*\(`), typeName, re(`Console\.(In\b|Read|OpenStandardInput)|\bReadLine\(`)},
		{
			Ready, []string{".py"}, re(`__name__\s*==\s*["']__main__`),
			re(`(?m)^[ \t]*(?:from\s+(\S+)\s+)?import\s+(\([^)]*\)|[^\n#]+)`), re(`\bstdin\b|\binput\b|\bfileinput\b|\b(open|read)\(0`),
		},
		{
			Ready, []string{".js", ".mjs", ".cjs"}, re(`require\.main|import\.meta\.(main|url)`),
			re(`\b(?:require\s*\(|from|import\s*\(?)\s*["'](\.[^"']*)["']`), re(`\bstdin\b|Sync\(\s*0`),
		},
	}
})

// compiled are the extensions of the files that gavel has a compiler's recipe for.
var compiled = []string{".c", ".cc", ".cpp", ".cxx", ".c++", ".go", ".rs", ".java", ".cs"}

// foreign are the extensions of source that needs a Makefile or a bot.toml to be built.
var foreign = []string{".hs", ".kt", ".scala", ".ml", ".swift", ".zig", ".nim", ".d", ".pas", ".f90", ".fs", ".ts"}

// IsSource reports whether a file is source code that gavel can compile.
func IsSource(file string) bool {
	return slices.Contains(compiled, extension(file)) && !strings.HasPrefix(head(file), "#!")
}

// NeedsCompiler reports whether a file's name is that of source code in any
// compiled language.
func NeedsCompiler(file string) bool {
	return slices.Contains(compiled, extension(file)) || slices.Contains(foreign, extension(file))
}

// IsCode reports whether a file is text for one of the compilers.
func IsCode(file string) bool { return slices.Contains(compiled, extension(file)) || isHeader(file) }

func isHeader(file string) bool { return slices.Contains(headerExtensions, extension(file)) }

func languageOf(file string) *language {
	all := languages()
	if at := slices.IndexFunc(all, func(l language) bool { return slices.Contains(l.extensions, extension(file)) }); at >= 0 {
		return &all[at]
	}
	return nil
}

// code returns a compiled language's file without its comments, or any other whole.
func (t *tree) code(file string) string {
	source := t.text(file)
	if l := languageOf(file); l == nil || l.method == Ready {
		return source
	}
	var code strings.Builder
	for {
		at := strings.IndexAny(source, `/"`)
		if at < 0 {
			return code.String() + source
		}
		code.WriteString(source[:at])
		switch source = source[at:]; {
		case strings.HasPrefix(source, "//"):
			_, source, _ = strings.Cut(source, "\n")
			code.WriteByte('\n')
		case strings.HasPrefix(source, "/*"):
			_, source, _ = strings.Cut(source[2:], "*/")
			code.WriteByte(' ')
		default:
			end := 1
			if source[0] == '"' {
				// A string may hold what would open a comment.
				end += strings.IndexAny(source[1:], "\"\n") + 1
			}
			code.WriteString(source[:end])
			source = source[end:]
		}
	}
}

// hasMain reports whether a compiled language's file is where a program starts.
func (t *tree) hasMain(file string) bool {
	l := languageOf(file)
	if l == nil || l.method == Ready || isHeader(file) {
		return false
	}
	// In C#, Program.cs may have top-level statements and no Main.
	if l.method == CSharp && stem(file) == "Program" && !strings.Contains(t.code(file), "class Program") {
		return true
	}
	source := t.text(file)
	return (strings.Contains(source, "main") || strings.Contains(source, "Main")) && l.main.MatchString(t.code(file))
}

// uses returns the files that a file names. Of two with one name it takes the nearer.
func (t *tree) uses(file string) []string {
	if used, known := t.direct[file]; known {
		return used
	}
	var used []string
	l := languageOf(file)
	switch {
	case l == nil:
		// A script uses the programs that it mentions.
		used = t.where(func(other string) bool {
			return other != file && languageOf(other) != nil && strings.Contains(t.text(file), path.Base(other))
		})
	case l.method == Go:
		used = t.goPackage(file)
	default:
		seen := map[string]bool{}
		for _, match := range l.refers.FindAllStringSubmatch(t.code(file), -1) {
			if !seen[match[0]] {
				seen[match[0]], used = true, append(used, t.resolve(l, file, match[1:])...)
			}
		}
	}
	used = slices.DeleteFunc(used, func(other string) bool { return other == "" || other == file })
	t.direct[file] = used
	return used
}

// resolve returns the files that one reference means, with "" for any that is not here.
func (t *tree) resolve(l *language, from string, names []string) (files []string) {
	dir, name := path.Dir(from), names[0]
	first := func(names ...string) string {
		for _, name := range names {
			if file := path.Join(dir, name); t.has(file) {
				return file
			}
		}
		return ""
	}
	sameLanguage := func(file string) bool { return languageOf(file) == l }
	switch {
	case l.method == C:
		header := first(name)
		if header == "" {
			header = t.nearest(from, stem(name), func(file string) bool { return strings.HasSuffix("/"+file, "/"+name) })
		}
		if header == "" {
			return nil
		}
		return []string{header, t.nearest(header, stem(name), func(file string) bool { return sameLanguage(file) && !isHeader(file) && !t.hasMain(file) })}
	case l.method == Rust && name == "":
		return []string{first(names[1])}
	case l.method == Rust:
		return []string{first(name+".rs", name+"/mod.rs", stem(from)+"/"+name+".rs")}
	case l.method != Ready:
		return []string{t.nearest(from, name, sameLanguage)}
	case l.extensions[0] == ".js":
		return []string{first(name, name+".js", name+"/index.js")}
	}
	for word := range strings.FieldsFuncSeq(strings.Join(names, " "), func(r rune) bool { return strings.ContainsRune(" \t\n.,()", r) }) {
		files = append(files, t.nearest(from, word, sameLanguage), first(word+"/__init__.py"))
	}
	return files
}

// nearest returns the wanted file with that stem whose folder is fewest steps from from's.
func (t *tree) nearest(from, stem string, wanted func(string) bool) (best string) {
	least := 0
	for _, file := range t.named[stem] {
		if steps := strings.Count(relative(path.Dir(from), file), "/"); wanted(file) && (best == "" || steps < least) {
			best, least = file, steps
		}
	}
	return best
}

// closure returns a file and all that it uses, directly or not.
func (t *tree) closure(files ...string) []string {
	files = slices.Clone(files)
	seen := map[string]bool{}
	for _, file := range files {
		seen[file] = true
	}
	for i := 0; i < len(files); i++ {
		if i > 0 && languageOf(files[i]) == nil {
			continue
		}
		for _, used := range t.uses(files[i]) {
			if !seen[used] {
				seen[used], files = true, append(files, used)
			}
		}
	}
	return files
}

// readsInput reports whether a program may read stdin, as every bot must.
func (t *tree) readsInput(files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		l := languageOf(file)
		return l != nil && l.input.MatchString(t.code(file))
	})
}
