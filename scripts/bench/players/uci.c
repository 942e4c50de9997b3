// A chess engine as instant as first.c. It knows one game of 60 plies, about the length of Othello,
// in which Black mirrors White behind a wall of pawns.
#include <stdio.h>
#include <string.h>

static const char WHITE[] = "a2a3b2b3c2c3d2d3e2e3f2f3g2g3h2h3a3a4b3b4c3c4d3d4e3e4f3f4g3g4h3h4"
                            "a1a2a2a3a3b3b3c3c3d3d3e3e3f3f3g3h1h2h2g2g2f2f2e2e2d2d2c2";

int main(void) {
    static char line[1 << 16];
    size_t ply = 0;
    while (fgets(line, sizeof line, stdin) && strcmp(line, "quit\n")) {
        if (!strcmp(line, "uci\n")) puts("uciok");
        if (!strcmp(line, "isready\n")) puts("readyok");
        if (!strncmp(line, "position", 8)) {
            char *moves = strstr(line, "moves");
            ply = moves ? strlen(moves + 5) / 5 : 0;
        }
        if (!strncmp(line, "go", 2)) {
            char move[5] = {0};
            memcpy(move, WHITE + ply / 2 * 4, 4);
            for (int rank = 1; ply % 2 && rank < 4; rank += 2) move[rank] = '1' + '8' - move[rank];
            printf("info depth 1 score cp 0 pv %s\nbestmove %s\n", move, move);
        }
        fflush(stdout);
    }
}
