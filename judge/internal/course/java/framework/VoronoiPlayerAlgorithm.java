/** The base class, under the name that it has in the course's later years. */
public abstract class VoronoiPlayerAlgorithm extends VoronoiGraphPlayerAlgorithm {
    public VoronoiPlayerAlgorithm(VoronoiGraph graph) {
        super(graph);
    }
}
