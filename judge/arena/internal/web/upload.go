package web

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/archive"
)

// The limits on each entrant's uploads.
const (
	uploadBurst    = 10
	uploadInterval = time.Minute
	uploadsAtOnce  = 2
	// An upload may stall for uploadStall, and take uploadTime in all.
	uploadStall = 30 * time.Second
	uploadTime  = 15 * time.Minute

	maxFilename = 200
	// maxBody leaves room for a form's other parts.
	maxBody = archive.MaxBytes + maxForm
)

// uploaders holds what each entrant has used of its limits.
type uploaders struct {
	mu   sync.Mutex
	byID map[int64]*uploader
}

type uploader struct {
	rate   *rate.Limiter
	active int
}

// begin admits an upload. Call end with the upload's error: one that is malformed,
// or that the arena fails to store, uses no quota.
func (u *uploaders) begin(c *call) (end func(error), err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	own := u.byID[c.user.Entrant.ID]
	if own == nil {
		own = &uploader{rate: rate.NewLimiter(rate.Every(uploadInterval), uploadBurst)}
		u.byID[c.user.Entrant.ID] = own
	}
	if own.active >= uploadsAtOnce {
		c.Header().Set("Retry-After", "5")
		return nil, refusef(http.StatusTooManyRequests, "the limit is %d uploads at once: wait for one to end", uploadsAtOnce)
	}
	if left := own.rate.Tokens() - float64(own.active); left < 1 {
		seconds := int(math.Ceil((1 - left) * uploadInterval.Seconds()))
		c.Header().Set("Retry-After", fmt.Sprint(seconds))
		return nil, refusef(http.StatusTooManyRequests, "the limit is %d uploads in a row, and then one a minute: try again in %s", uploadBurst, text.Count(seconds, "second"))
	}
	own.active++
	return func(outcome error) {
		u.mu.Lock()
		defer u.mu.Unlock()
		own.active--
		if status := statusOf(outcome); status != http.StatusBadRequest && status != http.StatusInternalServerError {
			own.rate.Reserve()
		}
	}, nil
}

func (s *Site) upload(c *call) error {
	body := &pacedBody{c.r.Body, http.NewResponseController(c.ResponseWriter), uploadStall, time.Now().Add(uploadTime)}
	// Work on a copy. net/http looks at the original's Body to tell whether it has been asked for.
	c.r = c.r.WithContext(c.r.Context())
	c.r.Body = http.MaxBytesReader(c.ResponseWriter, body, maxBody)
	sub, err := s.accept(c)
	switch {
	case err != nil && !c.api:
		// A browser that is cut off while it sends shows its own error in place of ours.
		_, _ = io.CopyN(io.Discard, body, 4*maxBody)
		return err
	case err != nil:
		return err
	case !c.api:
		return c.redirect(fmt.Sprint("/submissions/", sub.ID))
	}
	c.Header().Set("Location", fmt.Sprint(api.Prefix, "/submissions/", sub.ID))
	return writeJSON(c, http.StatusCreated, results.Submission(sub))
}

func (s *Site) accept(c *call) (_ store.Submission, err error) {
	sub := store.Submission{Entrant: c.user.Entrant.Name, Filename: c.query("filename"), Dialect: c.query("dialect")}
	section, err := s.Store.Section(c.user.Entrant.Section)
	if err == nil {
		err = section.Accepts(time.Now())
	}
	if err != nil {
		return sub, err
	}
	if c.r.ContentLength > maxBody {
		return sub, errTooLarge()
	}
	end, err := s.uploaders.begin(c)
	if err != nil {
		return sub, err
	}
	defer func() { end(err) }()
	file, err := os.CreateTemp(s.Store.Scratch(), "upload-")
	if err != nil {
		return sub, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if kind, _, _ := mime.ParseMediaType(c.r.Header.Get("Content-Type")); kind == "multipart/form-data" {
		err = s.receiveForm(c, &sub, file)
	} else if err = c.checkFormKey(""); err == nil {
		err = s.receive(c.r.Body, &sub, file)
	}
	if err == nil {
		err = s.checkUpload(&sub)
	}
	if err != nil {
		return sub, err
	}
	return s.Submit(sub, file)
}

func (s *Site) receiveForm(c *call, sub *store.Submission, file *os.File) error {
	parts, err := c.r.MultipartReader()
	if err != nil {
		return badBody(err)
	}
	key := ""
	for {
		part, err := parts.NextPart()
		if err == io.EOF { // Not errors.Is: a form that is cut off wraps io.EOF.
			return c.checkFormKey(key)
		} else if err != nil {
			return badBody(err)
		}
		if part.FileName() == "" && part.FormName() != "file" {
			value, err := io.ReadAll(io.LimitReader(part, 100))
			switch {
			case err != nil:
				return badBody(err)
			case part.FormName() == "key":
				key = string(value)
			case part.FormName() == "dialect":
				sub.Dialect = string(value)
			}
			continue
		}
		if sub.SHA256 != "" {
			return badinput.Errorf("an upload is one file: send a bot of several files as a zip")
		}
		if sub.Filename == "" {
			sub.Filename = part.FileName()
		}
		if err := s.receive(part, sub, file); err != nil {
			return err
		}
		if sub.Filename == "" && sub.Size > 0 {
			return badinput.Errorf("the part called file is plain text, with no file name: with curl, put @ before the path, as in -F file=@bot.py")
		}
	}
}

func (s *Site) receive(in io.Reader, sub *store.Submission, file *os.File) error {
	sum, chunk := sha256.New(), make([]byte, 128<<10)
	for {
		n, err := in.Read(chunk)
		if sub.Size += int64(n); sub.Size > archive.MaxBytes {
			return errTooLarge()
		}
		s.copying.Lock()
		_, failure := io.MultiWriter(file, sum).Write(chunk[:n])
		s.copying.Unlock()
		switch {
		case failure != nil:
			return failure
		case errors.Is(err, io.EOF):
			sub.SHA256 = hex.EncodeToString(sum.Sum(nil))
			return nil
		case err != nil:
			return badBody(err)
		}
	}
}

func errTooLarge() error {
	return refusef(http.StatusRequestEntityTooLarge, "the upload is larger than the limit of %d MiB", archive.MaxBytes>>20)
}

func badBody(err error) error {
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return errTooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refusef(http.StatusRequestTimeout, "the upload stalled for %.0f seconds, or took more than %.0f minutes: send it again", uploadStall.Seconds(), uploadTime.Minutes())
	}
	return badinput.Errorf("the upload did not arrive whole, and was not kept: send it again")
}

func (s *Site) checkUpload(sub *store.Submission) error {
	name := sub.Filename[strings.LastIndexAny(sub.Filename, `/\`)+1:]
	switch {
	case sub.Size == 0:
		return badinput.Errorf("the upload holds no file, or an empty one: choose the bot's file")
	case name == "":
		name = "bot"
	case name == "." || name == ".." || len(name) > maxFilename || !utf8.ValidString(name) || strings.ContainsFunc(name, text.IsUnsafe):
		return badinput.Errorf("the file's name has a control character, is only dots, or is longer than %d bytes: rename it", maxFilename)
	}
	sub.Filename = name
	return badinput.Mark((&bot.Bot{Dialect: text.Clip(sub.Dialect, 40)}).CheckGame(s.Plan.Contest.Settings.Game))
}
