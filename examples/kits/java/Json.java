import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Just enough JSON to read the judge's messages. What is missing reads as empty. */
final class Json {
    private static final Json MISSING = new Json();

    /** A list's elements. */
    final List<Json> items = new ArrayList<>();
    /** A string with its escapes as written, or a number, true, false or null. */
    String text = "";
    private final Map<String, Json> members = new HashMap<>();

    static Json parse(String line) {
        return new Reader(line).read();
    }

    boolean has(String key) {
        return members.containsKey(key);
    }

    Json get(String key) {
        return members.getOrDefault(key, MISSING);
    }

    long asLong() {
        return Long.parseLong(text);
    }

    double asDouble() {
        return Double.parseDouble(text);
    }

    private static final class Reader {
        private final String line;
        private int position;

        Reader(String line) {
            this.line = line;
        }

        Json read() {
            Json json = new Json();
            char first = peek();
            int start = position++;
            if (first == '{' || first == '[') {
                while (peek() != '}' && peek() != ']') {
                    if (first == '{') {
                        json.members.put(read().text, read());
                    } else {
                        json.items.add(read());
                    }
                }
                position++;
            } else if (first == '"') {
                skipTo("\"");
                json.text = line.substring(start + 1, position++);
            } else {
                skipTo(" ,]}");
                json.text = line.substring(start, position);
            }
            return json;
        }

        /** Returns the next character that is not a separator. */
        private char peek() {
            while (" ,:".indexOf(line.charAt(position)) >= 0) {
                position++;
            }
            return line.charAt(position);
        }

        private void skipTo(String ends) {
            while (ends.indexOf(line.charAt(position)) < 0) {
                position += line.charAt(position) == '\\' ? 2 : 1;
            }
        }
    }
}
