/** What a player extends. */
public abstract class VoronoiGraphPlayerAlgorithm {
    public VoronoiGraph graph;

    public VoronoiGraphPlayerAlgorithm(VoronoiGraph graph) {
        this.graph = graph;
    }

    /** Returns the vertex for the next token. The count leaves out the present turn. */
    public abstract Vertex chooseVertex(int playerIndex, int numRemainingTurns);
}
