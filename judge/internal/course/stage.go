package course

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
)

//go:embed java
var java embed.FS

// Rejected is the exit status with which the compiler's step blames the player.
const Rejected = 3

func isFramework(class string) bool {
	switch class {
	case "Edge", "Graph", "Vertex", "VoronoiGraph", "VoronoiPlayerAlgorithm", "VoronoiGraphPlayerAlgorithm":
		return true
	}
	return false
}

// Hash returns the SHA-256 of a lone file, or else one that covers the names
// and contents of all the files.
func (p *Player) Hash() string {
	if len(p.Files) == 1 {
		return fmt.Sprintf("%x", sha256.Sum256(p.Files[0].Data))
	}
	sum := sha256.New()
	for _, f := range p.Files {
		fmt.Fprintf(sum, "%q %x\n", f.Name, sha256.Sum256(f.Data))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// BuildKey names the result of compiling the player with that java.
func (p *Player) BuildKey(javaPath string) (string, error) {
	info, err := os.Stat(javaPath)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	fmt.Fprintf(sum, "%s %q %q %d\n", p.Hash(), p.Class, javaPath, info.ModTime().Unix())
	err = fs.WalkDir(java, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := java.ReadFile(path)
		sum.Write(data)
		return err
	})
	return hex.EncodeToString(sum.Sum(nil)[:16]), err
}

// Stage fills an empty folder with the compiler's step, the framework and the
// player. It returns the arguments with which java, run in that folder, writes
// the player's jar to stdout.
func (p *Player) Stage(dir string) ([]string, error) {
	sources, err := fs.Sub(java, "java")
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.CopyFS(dir, sources), os.Mkdir(filepath.Join(dir, "player"), 0o755)); err != nil {
		return nil, err
	}
	args := []string{"Build.java", p.Class}
	for i, f := range p.Files {
		name, data := stem(f.Name)+extension(f.Name), f.Data
		if i == 0 {
			name = p.properName()
		}
		if isSource(name) {
			data = p.withoutPackages(text.Decode(data))
			// The compiler finds the rest by name, and skips those that it does not need.
			if i == 0 || len(f.types) != 1 || f.types[0].name != stem(name) || !isSource(p.Files[0].Name) {
				args = append(args, name)
			}
		}
		if err := os.WriteFile(filepath.Join(dir, "player", name), data, 0o644); err != nil {
			return nil, err
		}
	}
	return args, nil
}

// properName is the name that Java wants for the player's own file, which a
// submission may have been given another for.
func (p *Player) properName() string {
	own, class := p.Files[0], p.Class
	for _, t := range own.types {
		if t.public {
			class = t.name
		}
	}
	return class + extension(own.Name)
}

// FindJava returns the java of a JDK: the one whose javac is on PATH, or else
// the one in JAVA_HOME.
func FindJava() (string, error) {
	javac, err := programs.Find("javac")
	if home := os.Getenv("JAVA_HOME"); err != nil && home != "" {
		javac, err = programs.Find(filepath.Join(home, "bin", "javac"))
	}
	if err == nil {
		javac, err = filepath.EvalSymlinks(javac)
	}
	if err == nil {
		if path, err := programs.Find(filepath.Join(filepath.Dir(javac), "java")); err == nil {
			return path, nil
		}
	}
	return "", errors.New("needs a JDK, version 11 or later, and there is no javac on PATH or in JAVA_HOME: install one, such as Temurin or Debian's default-jdk-headless")
}
