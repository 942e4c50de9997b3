// outflank: stays-running
// Without the line above, the program is started afresh for each move.

// Reads a line of JSON and writes one move. Anything else belongs on standard error.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What follows a key. The request has no spaces between its parts.
static char *after(char *line, const char *key) { return strstr(line, key) + strlen(key); }

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        fprintf(stderr, "I am %c\n", *after(line, "\"player\":\""));

        char *list = after(line, "\"turns_list\":["), *chosen = NULL;
        *strchr(list, ']') = '\0';
        int seen = 0;
        for (char *move = strtok(list, "\","); move; move = strtok(NULL, "\","))
            if (rand() % ++seen == 0) chosen = move;
        puts(chosen);
        fflush(stdout);
    }
    return 0;
}
