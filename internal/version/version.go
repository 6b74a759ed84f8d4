// Package version says which build of gavel this is.
//
// A version is one word with the commit in it. It is v1.2.0+COMMIT for a tagged
// commit, and Go's pseudo-version, such as v0.0.0-TIME-COMMIT, for any other.
// It ends in "dirty" if the source had changes that were not committed.
package version

import (
	"cmp"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// Unknown is the version of a build that nothing is known about.
const Unknown = "devel"

// A build is what is known about the source of this executable.
type build struct {
	// version is a tag or a pseudo-version, without a suffix, or "".
	version string
	commit  string
	dirty   bool
}

func (b build) String() string {
	var suffix []string
	if b.commit != "" && !module.IsPseudoVersion(b.version) {
		suffix = append(suffix, short(b.commit))
	}
	if b.dirty {
		suffix = append(suffix, "dirty")
	}
	if b.version == "" || suffix == nil {
		return cmp.Or(b.version, Unknown)
	}
	return b.version + "+" + strings.Join(suffix, ".")
}

// short cuts a commit's hash to the length that a pseudo-version has.
func short(commit string) string { return commit[:min(len(commit), 12)] }

// Recorded returns the version that was written into the executable, or Unknown.
// exact is false if builds of other source could have the same version.
func Recorded() (version string, exact bool) {
	if archived := parseCommit(archiveStamp); archived.version != "" {
		// Its files may have been edited since they were unpacked.
		return archived.String(), false
	}
	b := fromToolchain()
	return b.String(), b.version != "" && !b.dirty
}

// Find is Recorded, but asks the folder that the executable was built from for
// what Go did not record. It may run git.
func Find() string {
	if archived := parseCommit(archiveStamp); archived.version != "" {
		return archived.String()
	}
	b, root := fromToolchain(), sourceRoot()
	switch {
	case root == "":
	case b.version == "" || isWorktree(root):
		// Go takes a worktree that lies inside a clone for that clone.
		b = fromCheckout(root)
	case b.commit == "":
		b.commit = downloadedCommit(root, b.version)
	}
	return b.String()
}

// fromToolchain returns what Go recorded. That is nothing under "go run", in a
// git worktree and with -buildvcs=false, and no commit for a downloaded module.
func fromToolchain() (b build) {
	info, ok := debug.ReadBuildInfo()
	if !ok || !semver.IsValid(info.Main.Version) {
		return b
	}
	b.version, b.dirty = strings.CutSuffix(info.Main.Version, "+dirty")
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			b.commit = setting.Value
		}
	}
	return b
}
