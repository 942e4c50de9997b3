/* The third argument of choose_move. Every list, the first two arguments too, ends in NULL. */
#ifndef OUTFLANK_H
#define OUTFLANK_H

typedef struct Request {
    char player; /* 'X' moves first; the other side is the digit '0' */
    const char *game;
    const char *game_id;
    int ply;
    const char *const *moves;
    int time_limit_ms;
    const char *const *situation; /* "path=value", in a game without a board */
} Request;

/* A value of the situation, such as "outs" or "scores.0", or NULL. */
const char *situation_value(const Request *request, const char *path);

#endif
