import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A Lambda Punter bot for gavel. Edit choose(). System.err writes to the replay's log.
 *
 * <p>Build it with: javac -d classes *.java, then jar cfe bot.jar Main -C classes .
 */
final class Bot {
    private final long seat;
    /** The seats that hold each river: its owner, then whoever has an option on it. */
    private final Map<List<Long>, List<Long>> holders = new LinkedHashMap<>();
    /** The mines, and the ends of our rivers. */
    private final Set<Long> reached = new HashSet<>();

    /** One game. Do slow preparation here, because setup has more time than a turn. */
    Bot(Json setup) {
        seat = setup.get("seat").asLong();
        for (Json river : setup.get("map").get("rivers").items) {
            holders.put(key(river.get("source"), river.get("target")), new ArrayList<>());
        }
        for (Json mine : setup.get("map").get("mines").items) {
            reached.add(mine.asLong());
        }
    }

    /** EDIT HERE. This claims a river that leads on from a mine or from our own rivers. */
    private String choose() {
        List<Long> best = null;
        for (Map.Entry<List<Long>, List<Long>> river : holders.entrySet()) {
            if (river.getValue().isEmpty()) {
                best = river.getKey();
                if (reached.contains(best.get(0)) != reached.contains(best.get(1))) {
                    break;
                }
            }
        }
        if (best == null) {
            return "\"pass\":true";
        }
        return "\"claim\":{\"source\":" + best.get(0) + ",\"target\":" + best.get(1) + "}";
    }

    /**
     * Takes in the new moves, ours too: after a restart, they are the whole game. Returns our
     * move, as a member of a JSON object.
     */
    String play(Json turn) {
        for (Json played : turn.get("moves").items) {
            Json move = played.get("move");
            Json one = move.get(move.has("claim") ? "claim" : "option");
            List<Json> route = one.has("source") ? List.of(one.get("source"), one.get("target")) : move.get("splurge").get("route").items;
            for (int i = 1; i < route.size(); i++) {
                List<Long> river = key(route.get(i - 1), route.get(i));
                holders.get(river).add(played.get("seat").asLong());
                if (played.get("seat").asLong() == seat) {
                    reached.addAll(river);
                }
            }
        }
        return choose();
    }

    /** A river may be named in either direction. */
    private static List<Long> key(Json a, Json b) {
        return List.of(Math.min(a.asLong(), b.asLong()), Math.max(a.asLong(), b.asLong()));
    }
}
