/** Prints what the framework tells it, wrecks its own graph, and takes the first free vertex. */
public class Scribe extends VoronoiGraphPlayerAlgorithm {
    private static int games;

    public Scribe(VoronoiGraph g) {
        super(g);
        Vertex a = g.getVertex(0);
        Vertex b = g.getVertex(1);
        Vertex c = g.getVertex(2);
        Vertex alone = g.getVertex(5);
        Edge edge = g.getEdge(b, a);
        System.out.println("{game " + ++games + "}");
        System.out.println("sizes " + g.size() + " " + g.getEdges().size() + " " + b.adjacentVertices().size() + " " + b.incidentEdges().size());
        System.out.println("edge " + edge.distance() + " " + (edge.other(a) == b) + " " + edge.vertices().length + " " + a.getEdgeTo(c));
        System.out.println("near " + g.getDistance(c, a) + " " + g.distanceFrom(a).get(c) + " " + g.distances.get(new VoronoiGraph.VertexPair(c, a)));
        System.out.println("far " + g.getDistance(a, alone) + " " + (g.distanceFrom(a).get(alone) == Double.MAX_VALUE) + " " + g.getValue(alone));
    }

    @Override
    public Vertex chooseVertex(int playerIndex, int numRemainingTurns) {
        LinkedList free = new LinkedList();
        System.out.print("seat " + playerIndex + " left " + numRemainingTurns + " " + graph.playerValues());
        for (Vertex v : graph.getVertices()) {
            Vertex token = graph.getClosestToken(v);
            System.out.print(" " + graph.getCurrentOwner(v) + "@" + graph.getVertices().indexOf(token));
            if (!graph.hasToken(v)) {
                free.offer(v);
            }
        }
        graph.reset();
        graph.setToken(graph.getVertex(5), playerIndex);
        graph.getVertices().clear();
        return free.first;
    }
}
