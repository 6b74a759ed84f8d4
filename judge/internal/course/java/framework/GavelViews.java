import java.util.Collection;
import java.util.List;

/**
 * A .class file names the return type of each method that it calls, and students' own
 * frameworks differ in those. Each interface here makes the compiler add methods with one more
 * return type to Graph and Vertex, so that a class compiled against any of them links.
 */
final class GavelViews {
    private GavelViews() {}

    interface IterableGraph {
        Iterable<Vertex> getVertices();

        Iterable<Edge> getEdges();
    }

    interface CollectionGraph {
        Collection<Vertex> getVertices();

        Collection<Edge> getEdges();
    }

    interface ListGraph {
        List<Vertex> getVertices();

        List<Edge> getEdges();
    }

    interface OfGraph extends IterableGraph, CollectionGraph, ListGraph {}

    interface IterableVertex {
        Iterable<Vertex> adjacentVertices();

        Iterable<Edge> incidentEdges();
    }

    interface CollectionVertex {
        Collection<Vertex> adjacentVertices();

        Collection<Edge> incidentEdges();
    }

    interface ListVertex {
        List<Vertex> adjacentVertices();

        List<Edge> incidentEdges();
    }

    interface OfVertex extends IterableVertex, CollectionVertex, ListVertex {}
}
