import java.util.List;
import java.util.Random;

public class Bot {
    private final Random random = new Random();

    /**
     * Returns one of legalMoves.
     *
     * board[row][column] is '.' if empty, or a side: 'X' or '0'. Row 0 is the top, so "d3" is
     * board[2][3]. Baseball has no board: see request.situation.
     */
    public String chooseMove(char[][] board, List<String> legalMoves, Request request) {
        int mine = 0;
        for (char[] row : board) {
            for (char cell : row) {
                if (cell == request.player) mine++;
            }
        }
        // What you print is shown beside the move.
        System.out.println("I am " + request.player + " and hold " + mine + " cells");

        for (String corner : List.of("a1", "h1", "a8", "h8")) {
            if (request.game.equals("othello") && legalMoves.contains(corner)) return corner;
        }
        return legalMoves.get(random.nextInt(legalMoves.size()));
    }
}
