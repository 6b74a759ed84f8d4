import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Uses the framework and the library as players do, so that the JVM has loaded and compiled them
 * before the first turn. It runs none of the player's code, which may keep state or never return.
 */
final class GavelWarmUp {
    private static final int VERTICES = 40;
    private static final int ROUNDS = 40;

    /** Keeps the compiler from dropping the work. */
    static volatile double sink;

    private GavelWarmUp() {}

    /** Stops at the deadline, a System.nanoTime, if it has not finished by then. */
    static void run(long deadline) {
        VoronoiGraph graph = new VoronoiGraph(new long[VERTICES], new int[VERTICES], true);
        for (int i = 1; i < VERTICES; i++) {
            graph.join(graph.getVertex(i), graph.getVertex(i / 2), 1.5);
        }
        graph.prepare(deadline);
        graph.calculateDistances();
        Random random = new Random(1);
        for (int round = 0; round < ROUNDS && System.nanoTime() - deadline < 0; round++) {
            playOut(graph, random);
            sink += String.format("round %d: %.1f", round, sink).length() + (graph.playerValues() + " " + round).length();
        }
    }

    private static void playOut(VoronoiGraph graph, Random random) {
        graph.reset();
        Set<Vertex> tokens = new HashSet<>();
        for (int turn = 0; turn < 6; turn++) {
            List<Vertex> free = graph.getVertices().stream().filter(v -> !graph.hasToken(v)).collect(Collectors.toList());
            Collections.shuffle(free, random);
            Map<Vertex, Double> worth = new HashMap<>();
            for (Vertex v : new ArrayList<>(free)) {
                worth.put(v, worth(graph, v, new HashSet<>(tokens)));
            }
            free.sort(Comparator.comparingDouble(worth::get));
            sink += free.stream().mapToInt(graph::getValue).sum() + new TreeMap<>(graph.playerValues()).size();
            sink += graph.distanceFrom(free.get(0)).size();
            graph.setToken(free.get(0), turn % 2);
            tokens.add(free.remove(0));
        }
    }

    private static double worth(VoronoiGraph graph, Vertex v, Set<Vertex> tokens) {
        double worth = graph.getCurrentOwner(v) == null || graph.getClosestToken(v) == v ? 0 : graph.getValue(v);
        for (Vertex token : tokens) {
            worth += Math.min(graph.getDistance(v, token), graph.distances.get(new VoronoiGraph.VertexPair(v, token)));
        }
        for (Vertex next : v.adjacentVertices()) {
            worth += v.getEdgeTo(next).distance();
        }
        for (Edge edge : v.incidentEdges()) {
            worth += graph.getValue(edge.other(v));
        }
        return worth;
    }
}
