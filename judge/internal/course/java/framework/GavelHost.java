import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Plays a course class over the line protocol. Beside moves, it has two answers that only the
 * judge's course link knows: {"returned":"null"|"foreign"} and {"threw":CLASS,"at":"FILE:LINE"}.
 */
public final class GavelHost {
    /** Where Build puts the player's classes in the jar. */
    private static final String FOLDER = "player/";

    private final String className;
    private final Map<String, byte[]> classes = new HashMap<>();
    private boolean readsDistances;
    private boolean warm;

    private int seat;
    private VoronoiGraph graph;
    private VoronoiGraphPlayerAlgorithm player;
    private final Map<Long, Vertex> byId = new HashMap<>();
    private final List<GavelJson> history = new ArrayList<>();
    private long changes;

    private GavelHost(String path) throws IOException {
        try (JarFile jar = new JarFile(path)) {
            className = jar.getManifest().getMainAttributes().getValue("Player");
            for (JarEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                if (name.startsWith(FOLDER)) {
                    byte[] code = jar.getInputStream(entry).readAllBytes();
                    classes.put(name.substring(FOLDER.length(), name.lastIndexOf('.')), code);
                    readsDistances |= GavelClassFile.usesField(code, "VoronoiGraph", "distances");
                }
            }
        }
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);
        GavelHost host = new GavelHost(System.getProperty("java.class.path"));
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            long received = System.nanoTime();
            GavelJson message = GavelJson.parse(line);
            String type = message.get("type").text();
            if (type.equals("setup") || type.equals("turn")) {
                String answer = type.equals("setup") ? host.setUp(message, received) : host.turn(message);
                System.err.flush();
                out.write(answer.concat("\n").getBytes(StandardCharsets.UTF_8));
            }
        }
        // The player's threads must not keep the JVM.
        System.exit(0);
    }

    private String setUp(GavelJson setup, long received) {
        // Most of the time is left for the JVM's own start and the player's constructor.
        long deadline = received + setup.get("time_ms").whole() * 1_000_000 / 3;
        seat = (int) setup.get("seat").whole();
        readMap(setup.get("map"));
        if (!warm) {
            GavelWarmUp.run(deadline);
            warm = true;
        }
        graph.prepare(deadline);
        graph.calculateDistances();
        // A loader for each game gives the player fresh static fields, as a new JVM would.
        GavelLoader loader = new GavelLoader(classes);
        loader.preload();
        try {
            Constructor<?> constructor = loader.loadClass(className).getDeclaredConstructor(VoronoiGraph.class);
            constructor.setAccessible(true);
            player = (VoronoiGraphPlayerAlgorithm) constructor.newInstance(graph);
        } catch (InvocationTargetException | ExceptionInInitializerError wrapped) {
            return threw(wrapped.getCause());
        } catch (ReflectiveOperationException | LinkageError thrown) {
            return threw(thrown);
        }
        return "{\"ready\":true,\"reusable\":true}";
    }

    private void readMap(GavelJson map) {
        List<GavelJson> vertices = map.get("vertices").items();
        long[] ids = new long[vertices.size()];
        int[] values = new int[vertices.size()];
        for (int v = 0; v < ids.length; v++) {
            ids[v] = vertices.get(v).get("id").whole();
            values[v] = Math.toIntExact(vertices.get(v).get("value").whole());
        }
        graph = new VoronoiGraph(ids, values, readsDistances);
        byId.clear();
        for (Vertex v : graph.vertices) {
            byId.put(v.id, v);
        }
        for (GavelJson edge : map.get("edges").items()) {
            graph.join(byId.get(edge.get("source").whole()), byId.get(edge.get("target").whole()), edge.get("distance").number());
        }
        history.clear();
        changes = graph.changes;
    }

    private String turn(GavelJson turn) {
        catchUp(turn.get("moves").items());
        Vertex chosen;
        try {
            chosen = player.chooseVertex(seat, (int) turn.get("state").get("left").whole() - 1);
        } catch (Throwable thrown) { // A stack overflow or a full heap costs only the turn, too.
            return threw(thrown);
        }
        if (!graph.holds(chosen)) {
            return chosen == null ? "{\"returned\":\"null\"}" : "{\"returned\":\"foreign\"}";
        }
        return "{\"vertex\":".concat(Long.toString(chosen.id)).concat("}");
    }

    /** Makes the graph's tokens those of the game, whatever the player has done to them. */
    private void catchUp(List<GavelJson> moves) {
        int placed = history.size();
        history.addAll(moves);
        if (graph.changes != changes) {
            graph.reset();
            placed = 0;
        }
        for (GavelJson played : history.subList(placed, history.size())) {
            GavelJson vertex = played.get("move").get("vertex");
            if (vertex != null) {
                graph.setToken(byId.get(vertex.whole()), (int) played.get("seat").whole());
            }
        }
        changes = graph.changes;
    }

    private static String threw(Throwable thrown) {
        thrown.printStackTrace();
        String at = "";
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (GavelLoader.NAME.equals(frame.getClassLoaderName())) {
                at = frame.getFileName() + ":" + frame.getLineNumber();
                break;
            }
        }
        return "{\"threw\":\"" + plain(thrown.getClass().getName()) + "\",\"at\":\"" + plain(at) + "\"}";
    }

    private static String plain(String name) {
        return name.replaceAll("[^\\w.$:]", "_");
    }
}
