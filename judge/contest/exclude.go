package contest

import (
	"slices"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

// Excluding returns the contest as if the games of some entrants had not been
// played: its Standings, Outcomes and Review leave them out. It changes no file,
// and f may be running. A knockout keeps its bracket, as it was played.
func (f *Folder) Excluding(names ...string) (*Folder, error) {
	if len(names) == 0 {
		return f, nil
	}
	if f.Spec.twoSided() {
		return nil, badinput.Errorf("%s holds a %s, which compares two bots, so nobody can be excluded from it", f.Dir, f.Spec.Kind)
	}
	excluded := slices.Clone(f.excluded)
	for _, name := range names {
		entrant, err := f.entrantCalled(name)
		if err != nil {
			return nil, err
		}
		excluded.add(entrant)
	}
	view := &Folder{Dir: f.Dir, Spec: f.Spec, plan: f.plan, dealer: f.dealer, specInfo: f.specInfo, moved: f.moved, excluded: excluded}
	if len(view.Excluded()) == len(f.Spec.Entrants) {
		return nil, badinput.Errorf("that excludes every entrant of %s, and leaves nobody to rank", f.Dir)
	}
	return view, nil
}

// Excluded names the entrants that Excluding left out.
func (f *Folder) Excluded() []string { return f.Spec.namesIn(f.excluded) }

func (s *Spec) namesIn(entrants indexSet) (names []string) {
	for entrant, e := range s.Entrants {
		if entrants.has(entrant) {
			names = append(names, e.Name)
		}
	}
	return names
}

func (f *Folder) entrantCalled(name string) (int, error) {
	names := f.Spec.names()
	entrant := slices.Index(names, name)
	if entrant < 0 {
		return 0, badinput.Errorf("%s has no entrant called %q: choose %s", f.Dir, name, text.Clip(text.List(names, "or"), 1000))
	}
	return entrant, nil
}

// unevenlyExcluded reports whether the excluded met some entrants more often than others.
func (f *Folder) unevenlyExcluded() bool {
	return f.excluded != nil && (f.Spec.Kind == Swiss || f.plan.designed)
}

// readExcluding is read, less the games of the excluded. Those still seat the
// rounds that follow from results, as they did when they were played.
func (f *Folder) readExcluding(r reading) (*tally, error) {
	if f.excluded == nil {
		return f.read(r)
	}
	ranking := *f.plan
	ranking.uneven = f.RankedByMean()
	kept, visit := newTally(&f.Spec, &ranking), r.visit
	kept.bracket, kept.excluded = nil, f.excluded
	r.visit = func(o Outcome, turns turnSummary) error {
		if slices.ContainsFunc(o.Entrants, f.excluded.has) {
			kept.excludedGames++
			return nil
		}
		if kept.add(o); visit == nil {
			return nil
		}
		return visit(o, turns)
	}
	all, err := f.read(r)
	if err != nil {
		return nil, err
	}
	kept.done, kept.bracket = all.done, all.bracket
	return kept, nil
}
