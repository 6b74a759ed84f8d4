package viewer

import (
	"bytes"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer/internal/scene"
)

func TestEveryGameIsDrawnAndThePagesNameNone(t *testing.T) {
	for _, name := range registry.Names() {
		s := newScripted(t, judge.Options{Game: name}, 2)
		if f := scene.NewFigure(s.board); len(f.IDs) == 0 || len(f.Points) != 2*len(f.IDs) || f.Node == "" {
			t.Errorf("%s has a figure of %d nodes and %d coordinates", name, len(f.IDs), len(f.Points))
		}
		files, _ := web.ReadDir("web")
		for _, file := range files {
			if strings.Contains(strings.ToLower(source(file.Name())), name) {
				t.Errorf("%s names %s", file.Name(), name)
			}
		}
	}
}

func TestAReplayThatBreaksTheRulesGetsNoPage(t *testing.T) {
	s := voronoiRow(t)
	s.Result.Scores[0]++
	var page bytes.Buffer
	err := WriteReplay(&page, s.Replay, PageOptions{})
	if line := new(replay.LineError); !errors.As(err, &line) || line.Line != 8 || page.Len() > 0 {
		t.Errorf("got %v, and %d bytes", err, page.Len())
	}
}

func TestCoordinatesOfAnySizeFitThePage(t *testing.T) {
	for _, points := range [][2]string{{`"x":-1e300,"y":0`, `"x":1e300,"y":1e300`}, {`"x":5,"y":5`, `"x":5,"y":5`}, {`"x":0,"y":0`, `"x":1e-200,"y":0`}} {
		path := tempFile(t, "map.json", `{"vertices":[{"id":0,"value":1,`+points[0]+`},{"id":1,"value":1,`+points[1]+`}],"edges":[]}`)
		p := scene.NewFigure(newScripted(t, judge.Options{Maps: []string{path}, Rules: map[string]string{"tokens": "1"}}, 2).board).Points
		if min(p[0], p[1], p[2], p[3]) != 0 || max(p[0], p[1], p[2], p[3]) != 1_000_000 {
			t.Errorf("%v are placed at %v", points, p)
		}
	}
}

func TestLiveGivesWhatAPageLacksAndEndsWhenStopped(t *testing.T) {
	s := voronoiRow(t)
	live, err := NewLive(s.Header, s.board)
	if err != nil {
		t.Fatal(err)
	}
	get := func(target string) (status int, progress scene.Progress) {
		w := httptest.NewRecorder()
		live.ServeHTTP(w, httptest.NewRequest(http.MethodGet, target, nil))
		_ = json.Unmarshal(w.Body.Bytes(), &progress) // A refusal is not JSON.
		return w.Code, progress
	}
	for _, record := range s.All()[:4] {
		live.Add(record)
	}
	if _, p := get("/progress?from=2"); len(p.Events) != 1 || p.Events[0].At != 1 || !p.Live {
		t.Errorf("got %+v", p)
	}
	go live.Stop()
	if _, p := get("/progress?from=99"); len(p.Events) != 0 || p.Live || p.Result != nil {
		t.Errorf("after Stop, got %+v", p)
	}
	for target, want := range map[string]int{"/progress?from=-1": 400, "/progress": 400, "/other": 404} {
		if status, _ := get(target); status != want {
			t.Errorf("%s gives %d", target, status)
		}
	}
}

func TestSmallGridsAreDrawnAsText(t *testing.T) {
	drawn := func(s *scripted, records int, color bool) string {
		var b *gridBoard
		s.Records, s.Result = s.Records[:records], nil
		err := s.Walk(s.board, func(record replay.Record, state game.State) error {
			if b == nil {
				b = newGridBoard(s.board, state)
			}
			b.apply(record)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return b.draw(color)
	}
	if got, want := drawn(voronoiRow(t), 5, false), "[ 1:0]   2:0  > 4:0< [ 8:1]  16:1\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	want := "" +
		"(0)0+1= 1 =0==>2<\n" +
		" 1      |      1\n" +
		" 3 ---- 4 ---->5<\n"
	if got := drawn(punterGrid(t), 8, false); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	colored := drawn(punterGrid(t), 8, true)
	if !strings.Contains(colored, seatColor(0)+"m=0==") || regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(strings.ReplaceAll(colored, " \x1b[0m\n", "\n"), "") != want {
		t.Errorf("in colour, got %q", colored)
	}
	for _, spec := range []string{"random", "geometric", "grid:rows=40,cols=4", "grid:rows=4,cols=40"} {
		if s := newScripted(t, judge.Options{Maps: []string{spec}}, 2); newGridBoard(s.board, s.state) != nil {
			t.Errorf("%s is taken for a small grid", spec)
		}
	}
}

type rgb [3]float64

func (c rgb) times(m [9]float64) (out rgb) {
	for i := range out {
		out[i] = m[3*i]*c[0] + m[3*i+1]*c[1] + m[3*i+2]*c[2]
	}
	return out
}

// oklab takes linear light to a space in which 0.02 is about the least
// difference that can be seen.
func (c rgb) oklab() rgb {
	c = c.times([9]float64{0.41222, 0.53633, 0.05145, 0.21190, 0.68070, 0.10740, 0.08830, 0.28172, 0.62998})
	c = rgb{math.Cbrt(c[0]), math.Cbrt(c[1]), math.Cbrt(c[2])}
	return c.times([9]float64{0.21045, 0.79362, -0.00407, 1.97800, -2.42859, 0.45059, 0.02590, 0.78277, -0.80868})
}

func linear(hex string) (c rgb) {
	for i := range c {
		n, _ := strconv.ParseUint(hex[2*i:2*i+2], 16, 8)
		if c[i] = float64(n) / 255 / 12.92; n > 10 {
			c[i] = math.Pow((float64(n)/255+0.055)/1.055, 2.4)
		}
	}
	return c
}

func TestSeatColoursStayApartForColourBlindEyes(t *testing.T) {
	// The matrices are those of Machado, Oliveira and Fernandes, at full severity.
	eyes := map[string][9]float64{
		"full colour":  {1, 0, 0, 0, 1, 0, 0, 0, 1},
		"protanopia":   {0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116, 1.051998},
		"deuteranopia": {0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.011820, 0.042940, 0.968881},
		"tritanopia":   {1.255528, -0.076749, -0.178779, -0.078411, 0.930809, 0.147602, 0.004733, 0.691367, 0.303900},
	}
	const shapes = 6
	seats := regexp.MustCompile(`light-dark\(#(\w+), #(\w+)\)`).FindAllStringSubmatch(source("seats.css"), -1)
	if len(seats) != 17 {
		t.Fatalf("there are %d colours", len(seats))
	}
	for eye, matrix := range eyes {
		seen := func(hex string) rgb {
			c := linear(hex).times(matrix)
			return rgb{min(max(c[0], 0), 1), min(max(c[1], 0), 1), min(max(c[2], 0), 1)}.oklab()
		}
		for i := range seats {
			for j := range i {
				least := 0.04
				if (i-j)%shapes == 0 {
					least = 0.12
				} else if i < 8 || eye == "full colour" {
					least = 0.08
				}
				for theme := 1; theme <= 2; theme++ {
					a, b := seen(seats[i][theme]), seen(seats[j][theme])
					if apart := math.Hypot(math.Hypot(a[0]-b[0], a[1]-b[1]), a[2]-b[2]); apart < least {
						t.Errorf("with %s, seats %d (#%s) and %d are only %.3f apart", eye, i, seats[i][theme], j, apart)
					}
				}
			}
		}
	}
}

func FuzzPage(f *testing.F) {
	for _, s := range []*scripted{voronoiRow(f), punterGrid(f)} {
		var lines bytes.Buffer
		for _, record := range s.All() {
			if err := replay.NewWriter(&lines).Write(record); err != nil {
				f.Fatal(err)
			}
		}
		f.Add(lines.Bytes(), "</script><!--")
	}
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		r, err := replay.Read(io.LimitReader(bytes.NewReader(data), 1<<16))
		if err != nil {
			return
		}
		r.Header.Players[0].Name = name
		var page strings.Builder
		if WriteReplay(&page, r, PageOptions{}) != nil {
			return
		}
		_, rest, _ := strings.Cut(page.String(), `<script id="data" type="application/json">`)
		if embedded, _, _ := strings.Cut(rest, "<"); !json.Valid([]byte(embedded)) || strings.Count(page.String(), "<script") != 2 {
			t.Errorf("the data leaves its element: %s", embedded)
		}
	})
}
