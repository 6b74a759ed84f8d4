import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Speaks gavel's protocol: one JSON object a line, on stdin and stdout. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Bot bot = null;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Json message = Json.parse(line);
            if (message.get("type").text.equals("setup")) {
                bot = new Bot(message);
                // "reusable" lets the judge send this process the next game's setup.
                System.out.println("{\"ready\":true,\"reusable\":true}");
            } else if (message.get("type").text.equals("turn")) {
                System.out.println("{" + bot.play(message) + ",\"turn\":" + message.get("turn").text + "}");
            }
            System.out.flush();
        }
    }
}
