import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Calls chooseMove for each request. */
public final class Outflank {
    private static List<String> items(String field) {
        return field.isEmpty() ? new ArrayList<>() : new ArrayList<>(Arrays.asList(field.split(",")));
    }

    private static Method find(Class<?> bot) throws NoSuchMethodException {
        for (int count = 3; count >= 2; count--) {
            List<Class<?>> wanted = Arrays.<Class<?>>asList(char[][].class, List.class, Request.class);
            for (Method method : bot.getDeclaredMethods()) {
                String name = method.getName();
                if ((name.equals("chooseMove") || name.equals("choose_move"))
                        && Arrays.asList(method.getParameterTypes()).equals(wanted.subList(0, count))) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        throw new NoSuchMethodException(
                "write String chooseMove(char[][] board, List<String> legalMoves, Request request)");
    }

    private static Request request(String[] field) {
        Request request = new Request();
        request.player = field[0].charAt(0);
        request.game = field[1];
        request.gameId = field[2];
        request.timeLimitMs = Integer.parseInt(field[3]);
        request.moves = items(field[6]);
        request.ply = request.moves.size();
        for (String fact : items(field[8])) {
            String[] pair = fact.split("=", 2);
            request.situation.put(pair[0], pair[1]);
        }
        return request;
    }

    private static void serve(String name, PrintStream answers) throws Exception {
        Class<?> type = Class.forName(name);
        Method choose = find(type);
        Object bot = null;
        if (!Modifier.isStatic(choose.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            bot = constructor.newInstance();
        }
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] field = line.split("\t", -1);
            List<String> rows = items(field[4]);
            char[][] board = new char[rows.size()][];
            for (int row = 0; row < board.length; row++) board[row] = rows.get(row).toCharArray();
            Object[] arguments = {board, items(field[5]), request(field)};
            Object move = choose.invoke(bot, Arrays.copyOf(arguments, choose.getParameterCount()));
            if (move == null || move.toString().trim().isEmpty()) {
                System.err.println("chooseMove returned no move.");
                return;
            }
            System.err.flush();
            answers.println(move);
            answers.flush();
        }
    }

    public static void main(String[] arguments) {
        PrintStream answers = System.out;
        System.setOut(System.err);
        try {
            serve(arguments[0], answers);
            System.exit(0);
        } catch (Throwable error) {
            (error instanceof InvocationTargetException ? error.getCause() : error).printStackTrace();
            // Threads that the author started would else keep the process alive.
            System.exit(1);
        }
    }
}
