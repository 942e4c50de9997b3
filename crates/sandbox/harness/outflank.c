/* Calls choose_move for each request. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "outflank.h"

/* A definition with two parameters never looks at the register that holds the third. */
const char *choose_move(const char *const *board, const char *const *legal_moves,
                        const Request *request);

static const char **items(char *field, int *count) {
    const char **list = calloc(strlen(field) + 2, sizeof *list);
    *count = 0;
    while (field && *field) list[(*count)++] = strsep(&field, ",");
    return list;
}

const char *situation_value(const Request *request, const char *path) {
    size_t length = strlen(path);
    for (const char *const *fact = request->situation; *fact; fact++)
        if (!strncmp(*fact, path, length) && (*fact)[length] == '=') return *fact + length + 1;
    return NULL;
}

int main(void) {
    FILE *answers = fdopen(dup(1), "w");
    dup2(2, 1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        char *rest = line, *field[9];
        for (int i = 0; i < 9; i++) field[i] = strsep(&rest, "\t\n");
        int count, ply;
        const char **board = items(field[4], &count), **legal = items(field[5], &count);
        const char **moves = items(field[6], &ply), **situation = items(field[8], &count);
        Request request = {*field[0], field[1], field[2], ply, moves, atoi(field[3]), situation};
        const char *move = choose_move(board, legal, &request);
        fflush(stdout);
        if (!move || !*move) {
            fputs("choose_move returned no move.\n", stderr);
            return 0;
        }
        fprintf(answers, "%s\n", move);
        fflush(answers);
        free(board), free(legal), free(moves), free(situation);
    }
    return 0;
}
