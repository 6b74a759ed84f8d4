package bot

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"

	"github.com/sourcegraph/conc/iter"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/internal/build"
	"github.com/gavel-judge/gavel/judge/internal/cache"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/replay"
)

// built is what Build made of a bot. It never changes, so copies of a Bot share it.
type built struct {
	build.Result
	sandbox bool
}

// Build makes the bot ready for games under the limits. It compiles source
// code, in the sandbox if the limits ask for one, unless the result is in the
// cache. A failure that is not the judge's own holds the compiler's first errors.
func (b *Bot) Build(ctx context.Context, limits replay.Limits) error {
	if b.built != nil && b.built.sandbox == limits.Sandbox && (b.built.Entry == "" || cache.Touch(b.built.Entry)) {
		return nil
	}
	if b.Dialect != Course && b.Kind != Folder && !b.isSource() {
		return nil
	}
	result, err := b.build(ctx, limits)
	if err == nil {
		b.built = &built{result, limits.Sandbox}
	}
	return err
}

func (b *Bot) build(ctx context.Context, limits replay.Limits) (result build.Result, err error) {
	if b.Dialect == Course {
		player, err := b.player()
		if err != nil {
			return result, badinput.Mark(&handin.Error{Cause: handin.Unusable, Reason: "its files cannot be used", Output: err.Error()})
		}
		return build.Course(ctx, player, limits)
	}
	r, err := b.reading()
	switch {
	case err != nil:
		return result, badinput.Mark(err)
	case r.Method == handin.Archive || r.Method == handin.Course:
		return result, handin.Errorf(handin.Unusable, "%s has changed since it was read", b.Path)
	case !r.InPlace():
		return build.Source(ctx, r, limits)
	}
	root := b.Path
	// In the sandbox, what a bot writes is thrown away.
	if b.Stored && !limits.Sandbox {
		if root, err = cache.WorkingCopy(fmt.Sprintf("%.16x", sha256.Sum256([]byte(b.Path+b.SHA256))), root); err != nil {
			return result, err
		}
	}
	result.Program, err = handin.Start(root, r.Dir, r.Run)
	return result, err
}

// BuildOutput returns the start of what the bot's build wrote, such as warnings.
func (b *Bot) BuildOutput() string {
	if b.built == nil {
		return ""
	}
	return b.built.Output
}

// BuildAll builds the bots, as many at once as there are cores. It returns for
// each nil, or an error that names it.
func BuildAll(ctx context.Context, bots []Bot, limits replay.Limits) []error {
	return iter.Mapper[Bot, error]{MaxGoroutines: runtime.GOMAXPROCS(0)}.Map(bots, func(b *Bot) error {
		if err := b.Build(ctx, limits); err != nil {
			return fmt.Errorf("bot %s: %w", b.Name, err)
		}
		return nil
	})
}
