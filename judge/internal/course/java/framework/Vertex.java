import java.util.ArrayList;

/** A vertex. One that a player makes belongs to no graph. */
public class Vertex implements GavelViews.OfVertex {
    final Graph graph;
    final int index;
    final long id;
    final ArrayList<Edge> edges = new ArrayList<>();
    final ArrayList<Vertex> neighbours = new ArrayList<>();

    public Vertex() {
        this(null, -1, -1);
    }

    Vertex(Graph graph, int index, long id) {
        this.graph = graph;
        this.index = index;
        this.id = id;
    }

    @Override
    public ArrayList<Vertex> adjacentVertices() {
        return new ArrayList<>(neighbours);
    }

    @Override
    public ArrayList<Edge> incidentEdges() {
        return new ArrayList<>(edges);
    }

    /** Returns the edge to a vertex, or null if there is none. */
    public Edge getEdgeTo(Vertex other) {
        int at = neighbours.indexOf(other);
        return at < 0 ? null : edges.get(at);
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    /** Follows from the map, so that a HashSet of vertices has the same order in every run. */
    @Override
    public int hashCode() {
        return index;
    }

    @Override
    public String toString() {
        return index < 0 ? "a vertex of no graph" : "vertex " + id;
    }
}
