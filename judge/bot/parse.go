package bot

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// MaxName is the most characters in a name.
const MaxName = 64

// ParseAll parses BOT arguments, and gives equal names a suffix. Its error
// lists every bot that cannot be used.
func ParseAll(args []string, dir, game string) ([]Bot, error) {
	bots := make([]Bot, len(args))
	problems := make([]error, len(args))
	for i, arg := range args {
		bots[i], problems[i] = Parse(arg, dir, game)
	}
	MakeNamesUnique(bots)
	return bots, errors.Join(problems...)
}

// Parse turns a BOT argument, [name=]spec, into a Bot for a game. Relative paths
// start from dir. Its error names the argument.
func Parse(arg, dir, game string) (Bot, error) { return Resolver{Dir: dir, Game: game}.Find(arg) }

// ParseSpec is Parse for a spec without a name.
func ParseSpec(spec, dir, game string) (Bot, error) {
	return Resolver{Dir: dir, Game: game}.FindSpec(spec)
}

// Find turns a BOT argument, [name=]spec, into a hashed Bot, and builds nothing.
// Its error names the argument.
func (r Resolver) Find(arg string) (Bot, error) {
	dir := r.Dir
	name, spec := splitName(arg, dir)
	b, err := r.FindSpec(spec)
	if err == nil && spec != arg {
		b.Name, err = name, CheckName(name)
	}
	if err != nil {
		return Bot{}, fmt.Errorf("bot %s: %w", text.Shell(arg), err)
	}
	b.Notice = cmp.Or(b.Notice, b.staleBuild())
	before, after, _ := strings.Cut(arg, "=")
	if spec == arg && b.Kind == Command && b.Script == "" && !strings.ContainsAny(filepath.ToSlash(before), "/-") && namesABot(after, dir) {
		b.Notice = fmt.Sprintf("%s runs the program %s: if you meant NAME=BOT, choose a name that does not start with a program's name", text.Shell(arg), b.Path)
	}
	return b, nil
}

// FindSpec is Find for a spec without a name. The name of a baseline or of a
// bundled bot wins over a file's, with a Notice: write ./random for a file
// called random.
func (r Resolver) FindSpec(spec string) (Bot, error) {
	if _, ok := r.Baselines[spec]; ok {
		return r.findBaseline(spec)
	} else if r.AtHome {
		return r.findAtHome(spec)
	}
	dir, game := r.Dir, r.Game
	dialect, rest := cutDialect(spec)
	if paths.Exists(paths.Within(dir, spec)) {
		dialect, rest = "", spec
	}
	path := paths.Within(dir, rest)
	if !meansBundled(rest, dir) {
		path = programs.Named(path)
	}
	switch blank := strings.TrimSpace(rest) == "" || strings.ContainsRune(rest, 0); {
	case blank && dialect != "":
		return Bot{}, fmt.Errorf("%s: needs a path after it", dialect)
	case blank:
		return Bot{}, errors.New("give a bundled bot's name, a path or a quoted command")
	case paths.Exists(path) && (dialect != "" || !meansBundled(rest, dir)):
		return Open(path, dialect, game)
	case strings.HasPrefix(rest, gitPrefix):
		return fromGit(rest, dialect, dir, game)
	case dialect == Course:
		return Bot{}, errors.New("no such file or folder")
	}
	words, err := handin.Split(rest)
	if err != nil {
		return Bot{}, err
	}
	var b Bot
	if dialect == "" && meansBundled(words[0], dir) {
		b, err = fromBundled(words, dir, game)
	} else if err = checkNotAPath(rest, words, dir); err == nil {
		b, err = fromCommand(words, dir, game)
	}
	if b.Dialect = dialect; err != nil {
		return Bot{}, err
	}
	if err := b.CheckGame(game); err != nil {
		return Bot{}, err
	}
	b.SHA256, err = b.Hash()
	return b, err
}

// meansBundled reports whether a word stands for a bundled bot.
func meansBundled(word, dir string) bool {
	if !examples.IsExtra(word) {
		return examples.Has(word)
	}
	_, isProgram := findProgram(word, dir)
	return !isProgram && !paths.Exists(paths.Within(dir, word))
}

func fromBundled(words []string, dir, game string) (Bot, error) {
	b := Bot{Name: words[0], Kind: Bundled, Args: words}
	err := examples.Check(game, b.Name, words[1:])
	switch {
	case !paths.Exists(paths.Within(dir, b.Name)):
	case err != nil:
		err = fmt.Errorf("%w; for the file called %s, write ./%[2]s", err, b.Name)
	default:
		b.Notice = fmt.Sprintf("%s means the bundled bot: for the file of that name, write ./%[1]s", b.Name)
	}
	return b, err
}

func fromCommand(words []string, dir, game string) (Bot, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Bot{}, err
	}
	program, found := findProgram(words[0], dir)
	if !found && strings.ContainsAny(filepath.ToSlash(words[0]), "/.") {
		return Bot{}, errors.New("no such file or folder")
	} else if !found {
		return Bot{}, fmt.Errorf("no such file or program, and the bundled bots for %s are %s", game, text.List(examples.Names(game), "and"))
	}
	// Without the quotes, "python3 bot.py" would take two seats.
	if len(words) == 1 && slices.Contains([]string{"py", "python", "python3", "node", "java"}, words[0]) {
		return Bot{}, fmt.Errorf(`it has nothing to run: put a command in quotes with its arguments, as in "%s …"`, words[0])
	}
	b := Bot{Name: nameOf(program), Kind: Command, Path: program, Args: words[1:], Dir: dir}
	for _, arg := range b.Args {
		path := paths.Within(dir, arg)
		if isFile(path) && (program != programs.Named(paths.Within(dir, words[0])) || handin.IsInterpreted(path)) {
			b.Name, b.Script = nameOf(path), path
			break
		}
		if handin.IsInterpreted(path) && !paths.Exists(path) && !strings.HasPrefix(arg, "-") {
			return Bot{}, fmt.Errorf("there is no file %s", arg)
		}
	}
	// What the Microsoft Store installs is no ordinary file, and runs all the same.
	if _, err := programs.Find(program); err == nil && !isFile(program) {
		return b, nil
	}
	return b, handin.CheckRunnable(program)
}

// checkNotAPath refuses a command that is more likely one mistyped path with a
// space in it, such as "./Engine 124/bot", which must not run ./Engine.
func checkNotAPath(spec string, words []string, dir string) error {
	plain := len(words) > 1 && strings.Join(words, " ") == spec
	if !plain || !isFile(programs.Named(paths.Within(dir, words[0]))) && !paths.HasSeparator(words[0]) {
		return nil
	}
	// As a path, its first folder or its last name would have a space in it.
	for at, c := range filepath.ToSlash(spec) {
		if c == '/' && at > len(words[0]) && paths.Exists(paths.Within(dir, spec[:at])) {
			return errTwoReadings(spec, words, dir)
		}
	}
	for _, word := range words[1:] {
		if strings.HasPrefix(word, "-") || strings.Contains(word, "=") || paths.Exists(paths.Within(dir, word)) || filepath.IsAbs(word) || strings.HasPrefix(word, ".") {
			return nil
		}
		if paths.HasSeparator(word) && !paths.Exists(paths.Within(dir, filepath.Dir(word))) {
			return errTwoReadings(spec, words, dir)
		}
	}
	return nil
}

func errTwoReadings(spec string, words []string, dir string) error {
	if !isFile(programs.Named(paths.Within(dir, words[0]))) {
		return errors.New("no such file or folder")
	}
	return fmt.Errorf(`there is no file or folder %s; to run %s with %s, put quotes around it too: "'%[2]s' %[4]s"`,
		text.Shell(spec), text.Line(words[0]), text.Count(len(words)-1, "argument"), text.Line(strings.Join(words[1:], " ")))
}

// findProgram looks for a command's first word on PATH, and then in dir.
func findProgram(word, dir string) (string, bool) {
	if !paths.HasSeparator(word) {
		if path, err := programs.Find(word); err == nil {
			return path, true
		}
	}
	path := programs.Named(paths.Within(dir, word))
	return path, isFile(path)
}

// splitName splits name=spec, unless the = belongs to a path or a command.
func splitName(arg, dir string) (name, spec string) {
	name, spec, found := strings.Cut(arg, "=")
	if dialect, _ := cutDialect(arg); dialect != "" || strings.HasPrefix(arg, gitPrefix) {
		return "", arg
	}
	if !found || paths.HasSeparator(name) || strings.Contains(name, " -") || paths.Exists(paths.Within(dir, arg)) {
		return "", arg
	}
	if words := strings.Fields(name); len(words) > 1 {
		// Many plain words are programs too: "red team=./bot" must not run the editor red.
		isName := len(words) == 2 && !paths.Exists(paths.Within(dir, words[0])) && namesABot(spec, dir)
		if _, isProgram := findProgram(words[0], dir); isProgram && !isName {
			return "", arg
		}
	}
	return name, spec
}

// namesABot reports whether spec is a bundled name, a path, or has a dialect.
func namesABot(spec, dir string) bool {
	dialect, _ := cutDialect(spec)
	return dialect != "" || strings.HasPrefix(spec, gitPrefix) || examples.Has(spec) || spec != "" && paths.Exists(programs.Named(paths.Within(dir, spec)))
}

// CheckName reports why a name that someone chose is not valid.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("the name is empty")
	case utf8.RuneCountInString(name) > MaxName:
		return fmt.Errorf("the name is longer than the limit of %d characters", MaxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, text.IsUnsafe):
		return errors.New("the name holds a control character")
	}
	return nil
}

// MakeNamesUnique gives the second bot of a name the suffix -2, and so on.
func MakeNamesUnique(bots []Bot) {
	wanted, given := map[string]bool{}, map[string]bool{}
	for _, b := range bots {
		wanted[b.Name] = true
	}
	for i := range bots {
		name := bots[i].Name
		for n := 2; given[name] || name != bots[i].Name && wanted[name]; n++ {
			stem, suffix := []rune(bots[i].Name), "-"+strconv.Itoa(n)
			name = string(stem[:min(len(stem), MaxName-len(suffix))]) + suffix
		}
		bots[i].Name, given[name] = name, true
	}
}

// nameOf returns a file's name, without an extension of letters.
func nameOf(path string) string {
	name, extension := filepath.Base(path), filepath.Ext(path)
	if len(extension) < len(name) && !strings.ContainsFunc(strings.TrimPrefix(extension, "."), func(r rune) bool { return !unicode.IsLetter(r) }) {
		name = strings.TrimSuffix(name, extension)
	}
	return tidyName(name)
}

func tidyName(name string) string { return text.Clip(text.Line(name), MaxName) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
