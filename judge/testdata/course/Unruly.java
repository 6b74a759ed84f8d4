/** Goes wrong in another way on each turn. The log shows how many turns this JVM has had. */
public class Unruly extends VoronoiPlayerAlgorithm {
    private int calls;

    Unruly(VoronoiGraph g) {
        super(g);
    }

    @Override
    public Vertex chooseVertex(int playerIndex, int numRemainingTurns) {
        System.out.println("call " + ++calls);
        switch (numRemainingTurns) {
            case 5:
                throw new IllegalStateException("private words");
            case 4:
                return null;
            case 3:
                return new Vertex();
            case 2:
                return deeper(0);
            case 1:
                System.exit(4);
                return null;
            default:
                return graph.getVertices().stream().filter(v -> !graph.hasToken(v)).findFirst().orElse(null);
        }
    }

    private Vertex deeper(int depth) {
        return depth < 0 ? null : deeper(depth + 1);
    }
}
