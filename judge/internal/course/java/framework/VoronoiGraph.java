import java.util.Arrays;
import java.util.HashMap;

/** A player's own copy of the board. */
public class VoronoiGraph extends Graph {
    /** Distances this close are equal, and the earlier token wins. */
    private static final double TIE = 1e-9;

    /** The most vertices for which prepare fills rows, and for which it fills boxed. */
    private static final int MAX_PREPARED = 4000;
    private static final int MAX_BOXED = 500;

    /** Every pair's distance. */
    public HashMap<VertexPair, Double> distances = new HashMap<>();

    /** Counts the calls that change the tokens, so that the host sees when a player made some. */
    long changes;

    private final boolean fillsDistances;
    private final int[] values;
    private final double[][] rows;
    /** Players ask for millions of distances a turn, and this spares an allocation for each. */
    private Double[] boxed;
    private final boolean[] taken;
    private final Vertex[] closest;
    private final Integer[] owners;
    private final double[] nearest;
    private final HashMap<Integer, Integer> totals = new HashMap<>();

    /** The field distances costs far more than the rest, so it is filled only on request. */
    VoronoiGraph(long[] ids, int[] values, boolean fillsDistances) {
        super(ids);
        this.values = values;
        this.fillsDistances = fillsDistances;
        rows = new double[ids.length][];
        taken = new boolean[ids.length];
        closest = new Vertex[ids.length];
        owners = new Integer[ids.length];
        nearest = new double[ids.length];
        Arrays.fill(nearest, Double.POSITIVE_INFINITY);
    }

    public int getValue(Vertex v) {
        return values[indexOf(v)];
    }

    /** Returns the length of the shortest path, or infinity if there is none. */
    public Double getDistance(Vertex u, Vertex v) {
        if (boxed != null && holds(u) && holds(v)) {
            return boxed[u.index * values.length + v.index];
        }
        // Sums round differently from the two ends, so both directions read the same row.
        int low = Math.min(indexOf(u), indexOf(v));
        int high = Math.max(u.index, v.index);
        return rows[low] == null && rows[high] != null ? rows[high][low] : distancesFrom(low)[high];
    }

    /** Works out distances ahead of the turns, until the deadline, a System.nanoTime. */
    final void prepare(long deadline) {
        int n = size();
        for (int u = 0; u < n; u++) {
            if (n > MAX_PREPARED || System.nanoTime() - deadline > 0) {
                return;
            }
            distancesFrom(u);
        }
        if (n <= MAX_BOXED) {
            boxed = new Double[n * n];
            for (int u = 0; u < n; u++) {
                for (int v = u; v < n; v++) {
                    Double distance = rows[u][v];
                    boxed[u * n + v] = distance;
                    boxed[v * n + u] = distance;
                }
            }
        }
    }

    public boolean hasToken(Vertex v) {
        return holds(v) && taken[v.index];
    }

    /** Returns the vertex of the nearest token, or null if no token reaches this one. */
    public Vertex getClosestToken(Vertex v) {
        return holds(v) ? closest[v.index] : null;
    }

    /** Returns the player whose token is nearest, or null if no token reaches this vertex. */
    public Integer getCurrentOwner(Vertex v) {
        return holds(v) ? owners[v.index] : null;
    }

    /** Returns the score of each player that has owned a vertex. */
    public HashMap<Integer, Integer> playerValues() {
        return new HashMap<>(totals);
    }

    /** Places a token, unless the vertex has one. */
    public void setToken(Vertex token, int player) {
        if (taken[indexOf(token)]) {
            return;
        }
        changes++;
        taken[token.index] = true;
        double[] row = distancesFrom(token.index);
        for (int v = 0; v < row.length; v++) {
            if (row[v] < nearest[v] - TIE) {
                if (owners[v] != null) {
                    totals.put(owners[v], totals.get(owners[v]) - values[v]);
                }
                totals.put(player, totals.getOrDefault(player, 0) + values[v]);
                nearest[v] = row[v];
                closest[v] = token;
                owners[v] = player;
            }
        }
    }

    /** Takes every token off. */
    public void reset() {
        changes++;
        Arrays.fill(taken, false);
        Arrays.fill(closest, null);
        Arrays.fill(owners, null);
        Arrays.fill(nearest, Double.POSITIVE_INFINITY);
        totals.clear();
    }

    /** Fills the field distances afresh. */
    public void calculateDistances() {
        if (!fillsDistances) {
            return;
        }
        distances = new HashMap<>();
        for (Vertex u : vertices) {
            double[] row = distancesFrom(u.index);
            for (Vertex v : vertices.subList(u.index, size())) {
                distances.put(new VertexPair(u, v), row[v.index]);
            }
        }
    }

    @Override
    final double[] distancesFrom(int source) {
        if (rows[source] == null) {
            rows[source] = super.distancesFrom(source);
        }
        return rows[source];
    }

    /** Two vertices, in either order. */
    public static class VertexPair {
        private final Vertex u;
        private final Vertex v;

        public VertexPair(Vertex u, Vertex v) {
            this.u = u;
            this.v = v;
        }

        @Override
        public boolean equals(Object other) {
            if (!(other instanceof VertexPair)) {
                return false;
            }
            VertexPair pair = (VertexPair) other;
            return u == pair.u && v == pair.v || u == pair.v && v == pair.u;
        }

        @Override
        public int hashCode() {
            return Math.min(u.index, v.index) * 92821 + Math.max(u.index, v.index);
        }
    }
}
