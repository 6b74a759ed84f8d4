package classlist

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
)

var saved = map[string]string{
	"clean":            "name,section\nTeam Red,A\nÉquipe Bleue,B\n",
	"Windows":          "Name;Section;;\r\nTeam Red;A;;\r\n;;;\r\n\xc9quipe Bleue;B;;\r\n\x1a",
	"old Mac":          "NAME,SECTION\rTeam Red,A\rE\u0301quipe Bleue,B",
	"tabs":             "#\tSection\tnote\tName\n1\tA\t\tTeam Red\n2\tB\t\"two\nlines\"\tÉquipe Bleue\n",
	"typed":            " name , section\n\n Team\u00a0 Red , A\n\"Équipe Bleue\", \"B\"\n# more to come\n```\n",
	"a report":         "sep=,\nClass list, spring\n\nName:,\nFull Name,Section\nTeam Red,A\nFull Name,Section\nÉquipe Bleue,B\nTotal: 2\n",
	"two halves":       "Last name,First name,Section\nRed,Team,A\nBleue,Équipe,B\n",
	"name and surname": "Name,Surname,Section\nTeam,Red,A\nÉquipe,Bleue,B\n",
	"a gradebook":      "Student,Section,Quiz 1\n    Points Possible,,10\nTeam Red,A,3\nTeam Red,A,3\n=\"Équipe Bleue\",B,4\n",
}

func TestListsAsTheyAreSaved(t *testing.T) {
	want := []Row{{Name: "Team Red", Section: "A"}, {Name: "Équipe Bleue", Section: "B"}}
	for how, content := range saved {
		if list, err := Parse(text.Decode([]byte(content))); err != nil {
			t.Errorf("%s: %v", how, err)
		} else if diff := cmp.Diff(want, list.Rows); diff != "" {
			t.Errorf("%s:\n%s", how, diff)
		}
	}
}

func TestWhatIsAssumedIsSaid(t *testing.T) {
	for content, want := range map[string]string{
		"red\nblue\n":                  "every line was read as a name",
		"name,deadline\nred,monday\n":  `ignored: "deadline"`,
		"name\nred\nred\n":             "line 3 was left out: it repeats line 2",
		"name\nred\nPoints Possible\n": "line 3 was left out",
	} {
		if list, err := Parse([]byte(content)); err != nil || !strings.Contains(fmt.Sprint(list.Notices), want) {
			t.Errorf("%q gives %+v, %v", content, list, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"":                                "lists nobody",
		"name,section\n":                  "lists nobody",
		"PK\x03\x04":                      "workbook",
		"n\x00a\x00":                      "not text",
		"red,A\nblue,B\n":                 "add a row of headings",
		"name,Name\na,b\n":                "two columns",
		"name,section\nRed, Team,A\n":     "line 2: it has 3 cells under 2 headings",
		"name,section\nred,A\n,B\n":       "line 3: the name is empty",
		"name,id\nred,1\nRED,2\n":         `line 3: the name "RED" is on line 2 too`,
		"name,section\n\"red,A\nblue,B\n": "line 2 has a quotation mark that is not closed",
		"name\n\"red\nblue\n":             "line 2 has a quotation mark that is not closed",
		"name\nr\x1b[0med\n":              "control character",

		"name\n" + strings.Repeat("x", 65):          "limit of 64",
		"name\n" + strings.Repeat("x\n", 2*maxRows): "limit of 10,000",
	} {
		if list, err := Parse([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %+v, %v; want %q", content, list, err, want)
		}
	}
}

func TestAnyNamesComeBackWithAnySeparator(t *testing.T) {
	word := rapid.StringMatching(`[a-zé李][a-zé,;"|']{0,6}( [a-z,;"]{1,4})?`)
	testenv.Property(t, func(t *rapid.T) {
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator"), rapid.Bool().Draw(t, "CRLF")
		records := [][]string{{"Student ID", "Name", "E-mail", "Section"}}
		var want []Row
		for i, name := range rapid.SliceOfNDistinct(word, 1, 8, text.NameKey).Draw(t, "names") {
			want = append(want, Row{name, word.Draw(t, "section"), "team@example.org", fmt.Sprintf("%03d", i)})
			records = append(records, []string{want[i].Number, name, want[i].Email, want[i].Section})
		}
		if err := w.WriteAll(records); err != nil {
			t.Fatal(err)
		}
		if list, err := Parse([]byte(file.String())); err != nil || !cmp.Equal(list.Rows, want) {
			t.Fatalf("%q gives %+v, %v", file.String(), list, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, content := range saved {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		list, err := Parse(data)
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, row := range list.Rows {
			if err := bot.CheckName(row.Name); err != nil || seen[text.NameKey(row.Name)] {
				t.Fatalf("the name %q is repeated or unfit: %v", row.Name, err)
			}
			seen[text.NameKey(row.Name)] = true
		}
	})
}
