package build

import (
	"os"
	"path/filepath"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/judge/internal/cache"
)

// goCacheSetting gives Go a cache where its user has no home for one.
func goCacheSetting() []string {
	base, err := os.UserCacheDir()
	if os.Getenv("GOCACHE") != "" || err == nil && paths.Exists(filepath.Dir(base)) {
		return nil
	}
	dir, err := cache.Dir("go-unconfined")
	if err != nil {
		return nil // Go says what it lacks.
	}
	return []string{"GOCACHE=" + dir}
}
