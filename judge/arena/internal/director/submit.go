package director

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/check"
	"github.com/gavel-judge/gavel/judge/internal/archive"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/replay"
)

const (
	// fileQuota is how much of each entrant's uploads is kept.
	fileQuota = 4 * archive.MaxBytes
	maxReason = 1 << 10
	maxLog    = 64 << 10
)

// Submit stores an upload that has just been received in full, as a file in
// the store's scratch folder. If it returns no error, the upload was in time,
// is on the disk, and will be checked before its finale begins.
func (d *Director) Submit(sub store.Submission, file *os.File) (store.Submission, error) {
	sub.Received, sub.Status = time.Now(), store.Waiting
	d.gate.RLock()
	defer d.gate.RUnlock()
	if archive.Is(sub.Filename, file, sub.Size) {
		if _, err := archive.Open(file, sub.Size); badinput.Is(err) {
			sub.Status, sub.Reason = store.Refused, err.Error()
		}
	}
	if err := file.Sync(); err != nil {
		return sub, err
	}
	sub, err := d.Store.Submit(sub, file.Name())
	if err != nil {
		return sub, err
	}
	d.Log.Info("submission received", "id", sub.ID, "entrant", sub.Entrant, "bytes", sub.Size, "sha256", sub.SHA256, "status", sub.Status)
	d.recordFailure("removing old uploads", d.Store.TrimFiles(sub.Entrant, fileQuota))
	d.Wake()
	return sub, nil
}

// checkNext checks one submission, if one waits.
func (d *Director) checkNext(ctx context.Context) (bool, error) {
	sub, err := d.claimCheck()
	if sub == nil {
		return false, err
	}
	defer d.Wake()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.checking, sub.ID)
	}()
	reason, log, err := d.check(ctx, *sub)
	if ctx.Err() != nil {
		return false, nil
	}
	if err != nil {
		d.Log.Error("the judge failed to check a submission, and will try again", "id", sub.ID, "error", err)
		return true, d.Store.Postpone(sub.ID, text.Clip(err.Error(), maxReason), time.Now().Add(backoff(sub.Failures)))
	}
	status := store.Passed
	if reason != "" {
		status = store.Refused
	}
	d.Log.Info("submission checked", "id", sub.ID, "entrant", sub.Entrant, "status", status)
	return true, d.Store.SetResult(sub.ID, status, text.Clip(text.Line(reason), maxReason), text.Clip(log, maxLog))
}

func (d *Director) claimCheck() (*store.Submission, error) {
	// Hold the lock during the query. Otherwise a check that ends meanwhile would be made twice.
	d.mu.Lock()
	defer d.mu.Unlock()
	queue, err := d.Store.Queue(time.Now(), len(d.checking)+1)
	for _, sub := range queue {
		if !d.checking[sub.ID] {
			d.checking[sub.ID] = true
			return &sub, nil
		}
	}
	return nil, err
}

// check returns why a submission is refused, or "". An error is the judge's own.
func (d *Director) check(ctx context.Context, sub store.Submission) (reason, log string, err error) {
	ctx, release, err := d.cores.acquire(ctx, forCheck)
	if err != nil {
		return "", "", err
	}
	defer release()
	b, putBack, err := d.files.take(ctx, sub)
	if refusal := new(handin.Error); errors.As(err, &refusal) && refusal.Cause == handin.MissingTool {
		return fmt.Sprintf("%s cannot be started on this server, whose organiser can mend that: %s", sub.Filename, refusal.Reason), refusal.Output, nil
	} else if refusal.Output != "" {
		return fmt.Sprintf("%s cannot be started: %s", sub.Filename, refusal.Reason), refusal.Output, nil
	} else if badinput.Is(err) {
		return fmt.Sprintf("%s cannot be started: %v", sub.Filename, err), "", nil
	} else if err != nil {
		return "", "", err
	}
	defer putBack()
	report, err := check.Run(ctx, b, d.Plan.Contest.Settings, d.seats())
	// A moment's load on the machine must not cost an entry its place.
	if err == nil && !report.OK && !slices.ContainsFunc(report.Problems, func(p check.Problem) bool { return p.Fault != replay.Timeout }) {
		report, err = check.Run(ctx, b, d.Plan.Contest.Settings, d.seats())
	}
	if err != nil {
		return "", "", err
	}
	// A stack trace reads better without the place where the arena unpacked the bot.
	log = strings.ReplaceAll(report.String(), filepath.Dir(b.Path)+"/", "")
	if report.OK && b.SHA256 != sub.SHA256 {
		log += fmt.Sprintf("Unpacked, as replays and the finale have it, its SHA-256 is %s\n", b.SHA256)
	}
	if report.OK {
		return "", log, nil
	}
	first, when := report.Problems[0], "at setup"
	if first.Turn != nil {
		when = fmt.Sprint("on turn ", *first.Turn)
	}
	return fmt.Sprintf("%s %s: %s", first.Fault, when, first.Detail), log, nil
}
