// Plays the first legal move. With ONLY_X it answers nonsense for the second side, so that a game
// ends as soon as both programs have started.
#include <string.h>
#include <unistd.h>

int main(void) {
    static char line[1 << 16];
    while (read(0, line, sizeof line) > 0) {
        char *move = strchr(line, '[') + 2;
#ifdef ONLY_X
        if (!strstr(line, "\"player\":\"X\"")) move[0] = '?';
#endif
        move[2] = '\n';
        if (write(1, move, 3) < 0) return 1;
    }
}
