package paths

import (
	"slices"
	"strings"
)

// reservedCharacters are those that no name may hold on Windows.
const reservedCharacters = `<>:"|?*`

// IsDevice reports whether Windows takes a name for that of a device, as it does
// nul and aux.c in any folder. Windows 11 allows some of these, but 10 does not.
func IsDevice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	stem = strings.TrimRight(stem, " ")
	if port := []rune(stem); len(port) == 4 && (string(port[:3]) == "com" || string(port[:3]) == "lpt") {
		return strings.ContainsRune("123456789¹²³", port[3])
	}
	return slices.Contains([]string{"con", "prn", "aux", "nul", "conin$", "conout$"}, stem)
}

// Portable changes a name, if need be, so that every system can give it to a file.
func Portable(name string) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(reservedCharacters, r) {
			return '_'
		}
		return r
	}, name)
	if IsDevice(name) {
		name = "_" + name
	}
	if strings.TrimRight(name, ". ") != name {
		name += "_"
	}
	return name
}
