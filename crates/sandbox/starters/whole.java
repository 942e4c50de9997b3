// outflank: stays-running
// Without the line above, the program is started afresh for each move.

// Reads a line of JSON and writes one move. Anything else belongs on standard error.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Random;

public class Bot {
    /** What follows a key. The request has no spaces between its parts. */
    static String after(String line, String key) {
        return line.substring(line.indexOf(key) + key.length());
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Random random = new Random();
        for (String line; (line = input.readLine()) != null; ) {
            System.err.println("I am " + after(line, "\"player\":\"").charAt(0));

            String list = after(line, "\"turns_list\":[");
            String[] legalMoves = list.substring(0, list.indexOf(']')).replace("\"", "").split(",");
            System.out.println(legalMoves[random.nextInt(legalMoves.length)]);
        }
    }
}
