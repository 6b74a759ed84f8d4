/** An undirected edge. */
public class Edge {
    private final Vertex first;
    private final Vertex second;
    private final double distance;

    public Edge(Vertex first, Vertex second, double distance) {
        this.first = first;
        this.second = second;
        this.distance = distance;
    }

    public double distance() {
        return distance;
    }

    /** Returns the far end, or null if the vertex is neither end. */
    public Vertex other(Vertex end) {
        if (end == first) {
            return second;
        }
        return end == second ? first : null;
    }

    public Vertex[] vertices() {
        return new Vertex[] {first, second};
    }

    @Override
    public String toString() {
        return first + " to " + second;
    }
}
