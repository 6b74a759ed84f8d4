package paths

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/sys/windows"
)

// NoFollow is the flag that keeps os.OpenFile from following a link.
const NoFollow = windows.O_FILE_FLAG_OPEN_REPARSE_POINT

// CacheVariable is the one in the environment that says where a user's caches are.
const CacheVariable = "LocalAppData"

// HasRunBit reports whether a file would have the run bit on a system that has one.
func HasRunBit(path string, info fs.FileInfo) bool {
	return info.Mode().IsRegular() && IsProgram(path)
}

// MayRun is true, since Windows has no run bit to lose.
func MayRun(string) bool { return true }

// CheckName reports why this system cannot give a file that name.
func CheckName(name string) error {
	switch at := strings.IndexAny(name, reservedCharacters); {
	case at >= 0:
		return fmt.Errorf("a name cannot hold %c on Windows", name[at])
	case strings.TrimRight(name, ". ") != name && name != "." && name != "..":
		return errors.New("a name cannot end in a dot or a space on Windows")
	case IsDevice(name):
		return fmt.Errorf("the name %s means a device on Windows", name)
	}
	return nil
}

// CheckPrivate accepts any folder: on Windows, each user has their own folders
// for caches and for temporary files.
func CheckPrivate(string) error { return nil }
