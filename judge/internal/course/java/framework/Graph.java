import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.PriorityQueue;

/** An undirected graph. The lists that it returns are copies, which a player may change. */
public class Graph implements GavelViews.OfGraph {
    final ArrayList<Vertex> vertices = new ArrayList<>();
    private final ArrayList<Edge> edges = new ArrayList<>();

    Graph(long[] ids) {
        for (long id : ids) {
            vertices.add(new Vertex(this, vertices.size(), id));
        }
    }

    final void join(Vertex u, Vertex v, double distance) {
        Edge edge = new Edge(u, v, distance);
        edges.add(edge);
        u.edges.add(edge);
        u.neighbours.add(v);
        v.edges.add(edge);
        v.neighbours.add(u);
    }

    final boolean holds(Vertex v) {
        return v != null && v.graph == this;
    }

    final int indexOf(Vertex v) {
        if (!holds(v)) {
            throw new IllegalArgumentException(v + " is not in this graph");
        }
        return v.index;
    }

    public int size() {
        return vertices.size();
    }

    @Override
    public ArrayList<Vertex> getVertices() {
        return new ArrayList<>(vertices);
    }

    @Override
    public ArrayList<Edge> getEdges() {
        return new ArrayList<>(edges);
    }

    /** Returns a vertex by its position in the map, from 0. */
    public Vertex getVertex(int index) {
        return vertices.get(index);
    }

    /** Returns the edge between two vertices, or null if there is none. */
    public Edge getEdge(Vertex u, Vertex v) {
        return u.getEdgeTo(v);
    }

    /** Returns the distance to each vertex: Double.MAX_VALUE for one out of reach. */
    public HashMap<Vertex, Double> distanceFrom(Vertex source) {
        double[] row = distancesFrom(indexOf(source));
        HashMap<Vertex, Double> all = new HashMap<>();
        for (Vertex v : vertices) {
            all.put(v, Math.min(row[v.index], Double.MAX_VALUE));
        }
        return all;
    }

    /** Dijkstra's search. The caller must not change the result. */
    double[] distancesFrom(int source) {
        double[] best = new double[size()];
        Arrays.fill(best, Double.POSITIVE_INFINITY);
        best[source] = 0;
        PriorityQueue<Reached> frontier = new PriorityQueue<>();
        frontier.add(new Reached(vertices.get(source), 0));
        while (!frontier.isEmpty()) {
            Reached at = frontier.poll();
            if (at.distance > best[at.vertex.index]) {
                continue;
            }
            for (int i = 0; i < at.vertex.edges.size(); i++) {
                Vertex next = at.vertex.neighbours.get(i);
                double distance = at.distance + at.vertex.edges.get(i).distance();
                if (distance < best[next.index]) {
                    best[next.index] = distance;
                    frontier.add(new Reached(next, distance));
                }
            }
        }
        return best;
    }

    private static final class Reached implements Comparable<Reached> {
        final Vertex vertex;
        final double distance;

        Reached(Vertex vertex, double distance) {
            this.vertex = vertex;
            this.distance = distance;
        }

        @Override
        public int compareTo(Reached other) {
            return Double.compare(distance, other.distance);
        }
    }
}
