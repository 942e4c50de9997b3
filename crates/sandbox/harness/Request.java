import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The third argument of chooseMove. */
public final class Request {
    /** 'X' moves first; the other side is the digit '0'. */
    public char player;
    public String game;
    public String gameId;
    public int ply;
    public List<String> moves;
    public int timeLimitMs;
    /** In a game without a board: values by path, such as "outs" or "scores.0". */
    public final Map<String, String> situation = new HashMap<>();
}
