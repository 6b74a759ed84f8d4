//go:build ignore

// Pgn prints gavel's replays of chess as PGN. Its arguments are replays, plain
// or gzipped. It skips games that were not finished.
package main

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"
	"unicode"

	"gavelchess/board"
)

type header struct {
	Game    string
	Index   int
	Map     string
	Started time.Time
	Players []struct{ Name string }
}

// A record is a step or the result.
type record struct {
	Type  string
	Moves []struct{ Move struct{ SAN string } }
	// The ranks decide, not the scores: --forfeit can set them apart.
	Ranks  []int
	Reason string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: pgn REPLAY...")
	}
	for _, path := range os.Args[1:] {
		if err := convert(path); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			log.Printf("%s is skipped: the game was not finished", path)
		} else if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func convert(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var in io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if in, err = gzip.NewReader(file); err != nil {
			return err
		}
	}
	records := json.NewDecoder(in)
	var h header
	if err := records.Decode(&h); err != nil || h.Game != "chess" || len(h.Players) != 2 {
		return errors.New("it is not a replay of chess")
	}
	var moves []string
	for {
		var r record
		if err := records.Decode(&r); err != nil {
			return err
		}
		for _, m := range r.Moves {
			moves = append(moves, m.Move.SAN)
		}
		if r.Type == "result" && len(r.Ranks) == 2 {
			return write(h, moves, r)
		}
	}
}

func write(h header, moves []string, end record) error {
	b, err := board.New(h.Map)
	if err != nil {
		return err
	}
	result := map[int]string{-1: "1-0", 0: "1/2-1/2", 1: "0-1"}[end.Ranks[0]-end.Ranks[1]]
	var out strings.Builder
	for _, tag := range [][2]string{
		{"Event", "gavel"}, {"Site", "?"}, {"Date", h.Started.Format("2006.01.02")}, {"Round", fmt.Sprint(h.Index + 1)},
		{"White", h.Players[0].Name}, {"Black", h.Players[1].Name}, {"Result", result}, {"SetUp", "1"}, {"FEN", b.Opening},
	} {
		fmt.Fprintf(&out, "[%s \"%s\"]\n", tag[0], strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(printable(tag[1])))
	}
	// The library counts the first position as ply 1.
	line, first := "", b.Position().Ply()-1
	add := func(word string) {
		if len(line)+len(word) > 79 {
			out.WriteString("\n" + strings.TrimSpace(line))
			line = ""
		}
		line += printable(word) + " "
	}
	for i, san := range moves {
		if ply := first + i; ply%2 == 0 {
			add(fmt.Sprint(ply/2+1, "."))
		} else if i == 0 {
			add(fmt.Sprint(ply/2+1, "..."))
		}
		add(san)
	}
	add("{" + end.Reason + "}")
	add(result)
	_, err = fmt.Printf("%s\n%s\n\n", &out, strings.TrimSpace(line))
	return err
}

func printable(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) }), " ")
}
