package judge_test

import (
	"testing"

	"github.com/gavel-judge/gavel/judge/replay"
)

// Filling the field takes seconds on a large map, so a class that only has
// variables by that name must not pay for it.
func TestTheFieldDistancesIsFilledOnlyForAClassThatUsesIt(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{`"dist".concat("ances")`: "pairs 0\n", `"distances"`: "pairs 5050\n"} {
		dir := courseFolder(t, map[string]string{"P.java": `public class P extends VoronoiPlayerAlgorithm {
			double distances = 0.5;
			P(VoronoiGraph g) throws Exception {
				super(g);
				java.util.Map<?, ?> distances = (java.util.Map<?, ?>) VoronoiGraph.class.getField(` + name + `).get(g);
				System.out.println("pairs " + distances.size());
			}
			public Vertex chooseVertex(int a, int b) { return graph.getVertex(0); }
		}`})
		r := play(t, againstGreedy(t, courseClass(t, dir, "P.java"), "1"))
		if got := recordsOf[*replay.Setup](r)[0].Log; got != want {
			t.Errorf("asking for %s, it logs %q, not %q", name, got, want)
		}
	}
}
