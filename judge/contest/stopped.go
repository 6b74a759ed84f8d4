package contest

// OutOfTime reports whether these are the standings with which the last run
// ended because its time was up. They are then final, though games are lacking.
// A knockout never is, since it has no result until its final.
func (f *Folder) OutOfTime(s *Standings) bool {
	var stored record
	return f.Spec.Kind != Knockout && readJSON(f.path(standingsFile), &stored) == nil && stored.Stopped == "time" && stored.Games == s.Games+s.ExcludedGames
}
