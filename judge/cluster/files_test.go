package cluster

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
)

const script = "#!/bin/sh\n"

// shippingQueue is a queue with nothing but its store.
func shippingQueue(t *testing.T) *queue {
	s := newStage(t, Options{})
	return &queue{Coordinator: s.Coordinator, store: must(s.js.CreateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: "files"}))}
}

func folderBot(t *testing.T, links ...string) bot.Bot {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "bot"), []byte(script), 0o755))
	for i, target := range links {
		must(0, os.Symlink(target, filepath.Join(dir, fmt.Sprint("link", i))))
	}
	return must(bot.FromPath(dir))
}

func archiveOf(headers ...tar.Header) []byte {
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	for _, h := range headers {
		if w.WriteHeader(&h) == nil {
			_, _ = w.Write([]byte(script)) // A size that differs is part of the test.
		}
	}
	_ = w.Close()
	return data.Bytes()
}

func TestBotsThatCannotBeShipped(t *testing.T) {
	huge := folderBot(t)
	must(0, os.Truncate(filepath.Join(huge.Path, "bot"), maxBotBytes+1))
	for want, b := range map[string]bot.Bot{
		"it is a command":              testbot.New(t, "x"),
		"a link to ../book, outside":   folderBot(t, "../book"),
		"a link to /home/book, outsid": folderBot(t, "/home/book"),
		"limit of 512 MiB":             huge,
	} {
		if err := CheckBots([]bot.Bot{b}); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := CheckBots([]bot.Bot{folderBot(t, "bot", "/usr/bin/python3")}); err != nil {
		t.Error(err)
	}
}

func TestTheCacheIsUsedCheckedAndMended(t *testing.T) {
	q, c := shippingQueue(t), must(openCache(t.TempDir()))
	s := must(q.shipBot(t.Context(), folderBot(t, "bot")))
	b := must(c.fetchBot(t.Context(), q.store, s))
	must(0, os.WriteFile(filepath.Join(b.Path, "bot"), []byte("changed"), 0o755))
	must(c.fetchBot(t.Context(), q.store, s))
	if got := string(must(os.ReadFile(filepath.Join(b.Path, "link0")))); got != script {
		t.Errorf("the bot holds %q", got)
	}
	must(0, q.store.Delete(t.Context(), s.Archive.SHA256))
	if _, err := c.fetchBot(t.Context(), q.store, s); err != nil {
		t.Errorf("it was fetched again: %v", err)
	}

	own, old := filepath.Join(c.dir, "notes.txt"), time.Now().Add(-2*keepFor)
	must(0, errors.Join(os.WriteFile(own, nil, 0o644), os.Chtimes(own, old, old), os.Chtimes(filepath.Dir(b.Path), old, old)))
	must(openCache(c.dir))
	if left := must(os.ReadDir(c.dir)); len(left) != 1 || left[0].Name() != "notes.txt" {
		t.Errorf("after a long time the cache holds %v", left)
	}
}

func TestAWorkerTakesOnlyWhatWasAnnounced(t *testing.T) {
	q := shippingQueue(t)
	sound := must(q.shipBot(t.Context(), folderBot(t)))
	store := func(data []byte) blob { return must(q.put(t.Context(), q.store, bytes.NewReader(data))) }
	outside := folderBot(t)
	for name, change := range map[string]func(*shippedBot){
		"a path for a name": func(s *shippedBot) { s.Bot.Path = "../" + s.Bot.Path },
		"an absolute path":  func(s *shippedBot) { s.Bot.Path = outside.Path },
		"a path for a hash": func(s *shippedBot) { s.Bot.SHA256 = "../x" },
		"a command":         func(s *shippedBot) { s.Bot.Kind = bot.Command },
		"other files":       func(s *shippedBot) { s.Bot.SHA256 = hashOf(nil) },
		"a shorter size":    func(s *shippedBot) { s.Archive.Size-- },
		"a longer size":     func(s *shippedBot) { s.Archive.Size++ },
		"a huge size":       func(s *shippedBot) { s.Archive.Size = 1 << 40 },
		"a link for a bot": func(s *shippedBot) {
			s.Archive = store(archiveOf(tar.Header{Typeflag: tar.TypeSymlink, Name: s.Bot.Path, Linkname: outside.Path}))
		},
		"a replaced object": func(s *shippedBot) {
			s.Archive = store([]byte("honest"))
			must(q.store.PutString(t.Context(), s.Archive.SHA256, "forged"))
		},
	} {
		s, c := sound, must(openCache(t.TempDir()))
		change(&s)
		if _, err := c.fetchBot(t.Context(), q.store, s); !errors.Is(err, errDamaged) || len(must(os.ReadDir(c.dir))) > 0 {
			t.Errorf("%s: got %v, and the cache holds %v", name, err, must(os.ReadDir(c.dir)))
		}
	}
}

func TestADownloadThatStallsCanBeCancelled(t *testing.T) {
	q := shippingQueue(t)
	b := must(q.put(t.Context(), q.store, strings.NewReader("content")))
	must(0, must(q.js.Stream(t.Context(), "OBJ_files")).Purge(t.Context(), jetstream.WithPurgeSubject("$O.files.C.>")))
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(500*time.Millisecond, cancel).Stop()
	if _, err := getBytes(ctx, q.store, b, 100); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// unpackApart unpacks an archive, and fails if anything appears beside its folder.
func unpackApart(t interface{ Fatalf(string, ...any) }, parent string, data []byte) error {
	dir := filepath.Join(parent, "a", "b", "c")
	must(0, errors.Join(os.RemoveAll(filepath.Join(parent, "a")), os.MkdirAll(dir, 0o755)))
	err := unpack(bytes.NewReader(data), dir)
	must(0, filepath.WalkDir(parent, func(path string, _ fs.DirEntry, err error) error {
		if path == dir {
			return filepath.SkipDir
		} else if !strings.HasPrefix(dir, path+"/") {
			t.Fatalf("it made %s", path)
		}
		return err
	}))
	return err
}

func TestAnArchiveStaysInItsFolder(t *testing.T) {
	parent := t.TempDir()
	paths := rapid.SampledFrom([]string{"x", "y", "x/y", "x/y/z", "..", "../z", "x/../../z", parent, parent + "/z"})
	entries := rapid.Custom(func(t *rapid.T) tar.Header {
		kind := rapid.SampledFrom([]byte{tar.TypeReg, tar.TypeDir, tar.TypeSymlink, tar.TypeLink, tar.TypeFifo}).Draw(t, "kind")
		return tar.Header{Typeflag: kind, Name: paths.Draw(t, "name"), Linkname: paths.Draw(t, "target")}
	})
	testenv.Property(t, func(t *rapid.T) {
		_ = unpackApart(t, parent, archiveOf(rapid.SliceOfN(entries, 1, 3).Draw(t, "entries")...))
	})
	through := archiveOf(tar.Header{Typeflag: tar.TypeSymlink, Name: "x", Linkname: ".."}, tar.Header{Name: "x/y"})
	if err := unpackApart(t, parent, through); err == nil {
		t.Error("a file was written through a link")
	}
	if err := unpackApart(t, parent, archiveOf(tar.Header{Name: "x", Size: maxBotBytes + 1})); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a huge file gives %v", err)
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(archiveOf(tar.Header{Typeflag: tar.TypeSymlink, Name: "x", Linkname: "y"}, tar.Header{Name: "y", Size: int64(len(script))}))
	f.Fuzz(func(t *testing.T, data []byte) { _ = unpackApart(t, t.TempDir(), data) })
}

func TestAKilledCoordinatorsScratchIsRemoved(t *testing.T) {
	killed, live := must(newScratch()), must(newScratch())
	defer live.remove()
	killed.unlock()
	old := time.Now().Add(-time.Hour)
	must(0, errors.Join(os.Chtimes(killed.dir, old, old), os.Chtimes(live.dir, old, old)))
	must(newScratch()).remove()
	_, killedErr := os.Stat(killed.dir)
	if _, liveErr := os.Stat(live.dir); killedErr == nil || liveErr != nil {
		t.Errorf("the killed one gives %v, and the live one %v", killedErr, liveErr)
	}
}

func TestWhatIsNotShippedIsNotHeldAgainstABot(t *testing.T) {
	b := folderBot(t)
	for _, name := range []string{".git", "__pycache__", "gavel-out"} {
		must(0, errors.Join(os.Mkdir(filepath.Join(b.Path, name), 0o755), os.Symlink("/home/book", filepath.Join(b.Path, name, "link"))))
	}
	if err := CheckBots([]bot.Bot{b}); err != nil {
		t.Error(err)
	}
}

func TestAKilledWorkersDownloadIsRemoved(t *testing.T) {
	dir, yesterday := t.TempDir(), time.Now().Add(-2*keepPartFor)
	killed, live, whole := hashOf(nil)+".gavel-part-1", hashOf(nil)+".gavel-part-2", hashOf(nil)+".gavel-bot-1"
	for _, name := range []string{killed, live, whole} {
		must(0, os.Mkdir(filepath.Join(dir, name), 0o755))
		if name != live {
			must(0, os.Chtimes(filepath.Join(dir, name), yesterday, yesterday))
		}
	}
	must(openCache(dir))
	if left := must(os.ReadDir(dir)); len(left) != 2 || left[0].Name() != whole || left[1].Name() != live {
		t.Errorf("the cache holds %v", left)
	}
}
