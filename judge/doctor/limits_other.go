//go:build !linux

package doctor

import (
	"context"

	"github.com/gavel-judge/gavel/judge/internal/process"
)

// Only Linux has a sandbox, and so limits to try.

func confinedRole(string) func() int { return nil }

func tryLimits(context.Context, *process.Pool) []Limit { return []Limit{} }
