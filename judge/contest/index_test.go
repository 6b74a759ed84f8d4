package contest

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/judge/contest/internal/results"
	"github.com/gavel-judge/gavel/judge/rating"
)

func isSealed(f *Folder) bool {
	l := must(f.listIndexed())
	defer l.index.Close()
	return l.sealed
}

// rerun returns how many games a resume plays.
func rerun(t *testing.T, f *Folder, o Options) int {
	played := -1
	o.Progress = func(Progress) { played++ }
	check(t, must(Open(f.Dir)).Run(t.Context(), o))
	return played
}

func TestTheIndexStandsInForOldReplaysOnlyWhileTheyAreThere(t *testing.T) {
	f := create(t, Spec{Entrants: field(2), Games: results.Recent + 40})
	fake := Options{Remote: &fakeQueue{room: 1, play: byPosition}}
	check(t, f.Run(t.Context(), fake))
	want := must(f.Standings())
	same := func(when string, sealed bool) {
		t.Helper()
		if diff := cmp.Diff(want, must(f.Standings())); diff != "" || isSealed(f) != sealed {
			t.Fatalf("%s, sealed is %v: %s", when, isSealed(f), diff)
		}
	}
	// Only an audit opens an old replay.
	check(t, os.Truncate(f.ReplayPath(3), 0))
	same("with an old replay emptied", true)
	check(t, os.Remove(f.ReplayPath(3)))
	if s := must(f.Standings()); s.Games != want.Games-1 || rerun(t, f, fake) != 1 {
		t.Fatalf("%d games count with one removed", s.Games)
	}
	same("after a resume", true)

	data := must(os.ReadFile(f.path(indexFile)))
	clear(data[100:200])
	check(t, os.WriteFile(f.path(indexFile), data[:len(data)-3], 0o644))
	same("with the index damaged", false)
	check(t, os.Remove(f.path(indexFile)))
	same("without the index", false)
	if played := rerun(t, f, fake); played != 0 {
		t.Fatalf("rebuilding the index played %d games", played)
	}
	same("with the index rebuilt", true)

	// A power cut may have damaged any replay of the last minute.
	w := must(results.Append(f.path(indexFile)))
	check(t, errors.Join(w.Mark(results.Mark{Boot: "an earlier one"}), w.Close(), os.Truncate(f.ReplayPath(5), 0)))
	if played := rerun(t, f, fake); played != 1 {
		t.Fatalf("after a restart, a resume played %d games", played)
	}
}

func TestAFalseIndexChangesNeitherAnAuditNorRecentResults(t *testing.T) {
	f := played(t, Spec{Entrants: field(2), Games: 4})
	want, digest := must(f.Standings()), wantAuditOK(t, f).Digest
	w := must(results.Append(f.path(indexFile)))
	defer w.Close()
	check(t, w.Add(entryOf(f.Fixture(0), resultOf(f.Fixture(0), 1e6, 0))))
	if diff := cmp.Diff(want, must(f.Standings())); diff != "" || wantAuditOK(t, f).Digest != digest {
		t.Error("the index was believed: ", diff)
	}
	for range results.Recent {
		check(t, w.Add(entryOf(f.Fixture(1), resultOf(f.Fixture(1), 0, 0))))
	}
	if a := must(f.Audit(t.Context())); a.OK || a.Altered[0].Path != f.path(indexFile) || a.Digest != digest {
		t.Errorf("with a false record that standings would use, the audit finds %+v", a)
	}
}

func TestKeepChangesOnlyWhichReplaysStay(t *testing.T) {
	for _, sprt := range []*rating.SPRT{nil, {Elo0: 0, Elo1: 400, Alpha: 0.2, Beta: 0.2}} {
		spec := Spec{Kind: Match, Entrants: field(2), Games: 16, SPRT: sprt}
		want := must(played(t, spec).ReportBy("tokens"))
		for keep, replays := range map[Keep]int{KeepNone: 0, KeepFaults: 0, KeepLosses: want.Losses} {
			spec.Keep = keep
			f := create(t, spec)
			ctx, stop := context.WithCancel(t.Context())
			_ = f.Run(ctx, Options{Jobs: 1, Progress: func(p Progress) {
				if p.Done == 3 {
					stop()
				}
			}})
			stop()
			rerun(t, f, Options{Jobs: 2})
			got, a := must(f.ReportBy("tokens")), wantAuditOK(t, f)
			if diff := cmp.Diff(want.Part, got.Part) + cmp.Diff(want.ByKey, got.ByKey); diff != "" || got.Verdict != want.Verdict || got.Bots[0].Turns != want.Bots[0].Turns {
				t.Errorf("with %s the report is %+v: %s", keep, got, diff)
			}
			if len(files(f)) != replays || a.Verified != replays || a.Unchecked != want.Games-replays || rerun(t, f, Options{Jobs: 1}) != 0 {
				t.Errorf("with %s there are %d files, and the audit finds %+v", keep, len(files(f)), a)
			}
			if keep == KeepNone && slices.ContainsFunc(got.WorstLosses, func(d Defeat) bool { return d.Replay != "" }) {
				t.Errorf("the report names replays that are not there: %v", got.WorstLosses)
			}
		}
	}
}

func TestAMatchReportsTheSameFromItsGamesAsFromTheirReplays(t *testing.T) {
	f := played(t, Spec{Kind: Match, Entrants: field(2), Games: 4})
	l := must(f.list())
	defer l.index.Close()
	check(t, f.Outcomes(func(o Outcome) error {
		if indexed, read := l.index.Entry(o.Index).Turns, must(f.readTurns(o)); len(indexed) < 20 || !slices.Equal(indexed, read) {
			t.Errorf("game %d: the index has %v, and its replay gives %v", o.Index, indexed, read)
		}
		return nil
	}))
}
