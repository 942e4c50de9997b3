"""Compiles bot.py, and runs it as a whole program or as a function.

It imports next to nothing, since every game pays for its start-up.
"""

import builtins
import marshal
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import TracebackType


def report(
    kind: "type[BaseException]", error: BaseException, frames: "TracebackType | None"
) -> None:
    """Prints a traceback without the harness's own frames."""
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    sys.__excepthook__(kind, error.with_traceback(frames), frames)


def compile_both() -> None:
    import py_compile

    with open("bot.py", encoding="utf-8") as source:
        code = compile(source.read(), "bot.py", "exec")
    with open("bot.code", "wb") as compiled:
        marshal.dump(code, compiled)
    py_compile.compile("outflank.py", "outflank.pyc", doraise=True)


def load(name: str) -> "dict[str, object]":
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = "bot.py"
    sys.argv = ["bot.py"]
    # These come with the site module, which is left out.
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    with open("bot.code", "rb") as compiled:
        code = marshal.loads(compiled.read())
    exec(code, vars(module))  # noqa: S102
    return vars(module)


def items(field: str) -> "list[str]":
    return field.split(",") if field else []


def takes_request(function: "Callable[..., object]") -> bool:
    code = getattr(function, "__code__", None)
    if code and not hasattr(function, "__self__") and not hasattr(function, "__wrapped__"):
        has_star_args = 4
        return bool(code.co_argcount > 2 or code.co_flags & has_star_args)
    import inspect

    return len(inspect.signature(function).parameters) > 2


def serve() -> None:
    answers = posix.dup(1)
    posix.dup2(2, 1)
    sys.stdout = sys.stderr
    choose_move = load("bot")["choose_move"]
    if not callable(choose_move):
        sys.exit("choose_move is not a function.")
    count = 3 if takes_request(choose_move) else 2
    for line in sys.stdin:
        player, game, game_id, limit, rows, legal, history, situation, _ = line.split("\t")
        moves = items(history)
        request: dict[str, object] = {
            "player": player,
            "game": game,
            "game_id": game_id,
            "ply": len(moves),
            "moves": moves,
            "time_limit_ms": int(limit),
        }
        if situation:
            import json

            request["situation"] = json.loads(situation)
        board = [list(row) for row in items(rows)]
        move = choose_move(*(board, items(legal), request)[:count])
        if move is None or not str(move).strip():
            print("choose_move returned no move.")
            return
        sys.stderr.flush()
        posix.write(answers, f"{move}\n".encode())


sys.excepthook = report
if sys.argv[1] == "compile":
    compile_both()
elif sys.argv[1] == "function":
    serve()
else:
    load("__main__")
