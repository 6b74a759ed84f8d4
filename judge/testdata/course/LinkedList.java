/** A helper with the name of a library class, as students have. */
public class LinkedList {
    Vertex first;

    void offer(Vertex v) {
        first = first == null ? v : first;
    }
}
