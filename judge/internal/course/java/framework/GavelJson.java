import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A value in one of the judge's messages, which are always valid JSON. */
final class GavelJson {
    private Map<String, GavelJson> members = Map.of();
    private List<GavelJson> items = List.of();
    private String scalar = "";

    static GavelJson parse(String text) {
        return new Parser(text).value();
    }

    /** Returns an object's member, or null. */
    GavelJson get(String key) {
        return members.get(key);
    }

    List<GavelJson> items() {
        return items;
    }

    /** Returns a string as it was written, escapes and all. */
    String text() {
        return scalar;
    }

    long whole() {
        return Long.parseLong(scalar);
    }

    double number() {
        return Double.parseDouble(scalar);
    }

    private static final class Parser {
        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        GavelJson value() {
            GavelJson value = new GavelJson();
            if (take('{')) {
                value.members = new HashMap<>();
                while (!take('}')) {
                    value.members.put(value().scalar, value());
                }
            } else if (take('[')) {
                value.items = new ArrayList<>();
                while (!take(']')) {
                    value.items.add(value());
                }
            } else if (take('"')) {
                int start = at;
                while (text.charAt(at) != '"') {
                    at += text.charAt(at) == '\\' ? 2 : 1;
                }
                value.scalar = text.substring(start, at++);
            } else {
                int start = at;
                while (" ,]}".indexOf(text.charAt(at)) < 0) {
                    at++;
                }
                value.scalar = text.substring(start, at);
            }
            return value;
        }

        private boolean take(char wanted) {
            while (" ,:".indexOf(text.charAt(at)) >= 0) {
                at++;
            }
            if (text.charAt(at) != wanted) {
                return false;
            }
            at++;
            return true;
        }
    }
}
