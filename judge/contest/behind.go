package contest

import "github.com/sourcegraph/conc"

// gamesBehind is how many games are handed over at once, which makes that cheap.
const gamesBehind = 512

// tallyBehind is tallyTurns with the visits made on a second core. They keep their
// order, and end at the first that fails.
func (f *Folder) tallyBehind(visit func(Outcome, turnSummary) error) (*tally, error) {
	type counted struct {
		Outcome
		turns turnSummary
	}
	var visitor conc.WaitGroup
	var failure error
	batches, batch := make(chan []counted, 2), []counted(nil)
	visitor.Go(func() {
		defer func() {
			for range batches { // The reader must not be left waiting.
				continue
			}
		}()
		for games := range batches {
			for _, g := range games {
				if failure = visit(g.Outcome, g.turns); failure != nil {
					return
				}
			}
		}
	})
	t, err := f.tallyTurns(func(o Outcome, turns turnSummary) error {
		if batch = append(batch, counted{o, turns}); len(batch) == gamesBehind {
			batches <- batch
			batch = make([]counted, 0, gamesBehind)
		}
		return nil
	})
	batches <- batch
	close(batches)
	// A visit's failure is of an earlier game than the reader's.
	if visitor.Wait(); failure != nil {
		return nil, failure
	}
	return t, err
}
