package contest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/contest/internal/tables"
)

const (
	// tablesFile is the rest of a league's plan. After its heading, it has a line
	// of entrants for each table, which is written before that table's games start.
	tablesFile    = "tables.txt"
	tablesHeading = "gavel tables "
	tablesFormat  = 1
)

// A tableList is who has been seated in a league. A table plays one game for each
// seat, in a round of its own. With one seat, a round is a case, and each entrant
// plays the cases in their order.
type tableList struct {
	seed  int64
	seats int

	mu sync.RWMutex
	// entrants holds the tables one after another.
	entrants []int32
	// cases is by table, with one seat. seated counts each entrant's tables.
	cases  []int32
	seated []int
	// size is the length of the file's whole lines.
	size int64
}

func newTableList(s *Spec) *tableList {
	return &tableList{seed: s.Seed, seats: s.Players, seated: make([]int, len(s.Entrants))}
}

func (l *tableList) games() int {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return len(l.entrants)
}

// at returns a table's entrants and its round.
func (l *tableList) at(n int) (table []int, round int) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	table = make([]int, l.seats)
	for i := range table {
		table[i] = int(l.entrants[n*l.seats+i])
	}
	if l.seats == 1 {
		return table, int(l.cases[n])
	}
	return table, n
}

func (l *tableList) fixture(index int) Fixture {
	if index >= l.games() {
		return Fixture{Index: index, Round: index / l.seats}
	}
	table, round := l.at(index / l.seats)
	fx := Fixture{Index: index, Round: round, Seed: judge.DeriveSeed(l.seed, "round", round)}
	if len(table) > 2 {
		tables.Shuffle(table, judge.DeriveSeed(fx.Seed, "table", 0))
	}
	fx.Entrants = slices.Concat(table[index%l.seats:], table[:index%l.seats])
	return fx
}

// add needs mu.
func (l *tableList) add(table []int) {
	if l.seats == 1 {
		l.cases = append(l.cases, int32(l.seated[table[0]]))
	}
	for _, e := range table {
		l.entrants = append(l.entrants, int32(e))
		l.seated[e]++
	}
}

// seat writes a table to the file, and only then lets it be played.
func (l *tableList) seat(file *os.File, table []int) error {
	var line []byte
	for _, e := range table {
		line = append(strconv.AppendInt(line, int64(e), 10), ' ')
	}
	line[len(line)-1] = '\n'
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, err := file.WriteAt(line, l.size); err != nil {
		return cannotWrite(file.Name(), err)
	}
	l.size += int64(len(line))
	l.add(table)
	return nil
}

// load reads the lines that it has not yet. A last line that lacks its end was
// cut off before any game of it began, and is left out.
func (l *tableList) load(path string) error {
	if isSpecial(path) {
		return fmt.Errorf("%s is not an ordinary file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot read %s, which says who played each game: %w", path, text.Cause(err))
	}
	defer file.Close()
	l.mu.Lock()
	defer l.mu.Unlock()
	in, table := bufio.NewReader(io.NewSectionReader(file, l.size, 1<<62)), make([]int, 0, l.seats)
	for {
		line, err := in.ReadBytes('\n')
		switch {
		case errors.Is(err, io.EOF) && l.size > 0:
			return nil
		case l.size == 0:
			err = checkTablesHeading(line)
		case err == nil && len(bytes.TrimSpace(line)) > 0:
			if table, err = l.parse(line, table[:0]); err == nil {
				l.add(table)
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		l.size += int64(len(line))
	}
}

func checkTablesHeading(line []byte) error {
	var format int
	if _, err := fmt.Sscanf(string(text.Decode(line)), tablesHeading+"%d", &format); err != nil || !bytes.HasSuffix(line, []byte("\n")) {
		return errors.New("it is not a league's list of tables")
	} else if format > tablesFormat {
		return fmt.Errorf("it has format %d, and this gavel reads up to format %d: install a newer gavel", format, tablesFormat)
	}
	return nil
}

func (l *tableList) parse(line []byte, table []int) ([]int, error) {
	for word := range bytes.FieldsSeq(line) {
		e, err := strconv.Atoi(string(word))
		if err != nil || e < 0 || e >= len(l.seated) || slices.Contains(table, e) {
			table = nil
			break
		}
		table = append(table, e)
	}
	if len(table) != l.seats || len(l.entrants) >= maxGames {
		return nil, fmt.Errorf("table %d does not hold %s of the league: put the file back as it was", len(l.entrants)/l.seats, text.Count(l.seats, "entrant"))
	}
	return table, nil
}
