package text

import (
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Tidy removes the differences that nobody can see: in spacing, in marks of no
// width, and in how an accent is encoded.
func Tidy(s string) string {
	s = strings.NewReplacer("\u200b", "", BOM, "").Replace(s)
	return norm.NFC.String(strings.Join(strings.Fields(s), " "))
}

// NameKey is equal for names that people would take for the same.
func NameKey(name string) string { return cases.Fold().String(norm.NFKC.String(Tidy(name))) }
