import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * A Voronoi bot for gavel. Edit choose(). System.err writes to the replay's log.
 *
 * <p>Build it with: javac -d classes *.java, then jar cfe bot.jar Main -C classes .
 */
final class Bot {
    private final Map<Long, Long> values = new LinkedHashMap<>();
    /** From each vertex, the distance to each of its neighbours. */
    private final Map<Long, Map<Long, Double>> neighbours = new LinkedHashMap<>();

    /** One game. Do slow preparation here, because setup has more time than a turn. */
    Bot(Json setup) {
        for (Json vertex : setup.get("map").get("vertices").items) {
            values.put(vertex.get("id").asLong(), vertex.get("value").asLong());
            neighbours.put(vertex.get("id").asLong(), new LinkedHashMap<>());
        }
        for (Json edge : setup.get("map").get("edges").items) {
            long source = edge.get("source").asLong();
            long target = edge.get("target").asLong();
            neighbours.get(source).put(target, edge.get("distance").asDouble());
            neighbours.get(target).put(source, edge.get("distance").asDouble());
        }
    }

    /** EDIT HERE. This takes the free vertex with the most value on and around it. */
    private long choose(Set<Long> taken) {
        long best = -1;
        double bestWorth = Double.NEGATIVE_INFINITY;
        for (long id : values.keySet()) {
            double worth = values.get(id);
            for (Map.Entry<Long, Double> next : neighbours.get(id).entrySet()) {
                if (!taken.contains(next.getKey())) {
                    worth += values.get(next.getKey()) / (1 + next.getValue());
                }
            }
            if (!taken.contains(id) && worth > bestWorth) {
                best = id;
                bestWorth = worth;
            }
        }
        return best;
    }

    /** Returns the move, as a member of a JSON object. The state's lists are by seat. */
    String play(Json turn) {
        Set<Long> taken = new HashSet<>();
        for (Json tokens : turn.get("state").get("tokens").items) {
            for (Json token : tokens.items) {
                taken.add(token.asLong());
            }
        }
        return "\"vertex\":" + choose(taken);
    }
}
