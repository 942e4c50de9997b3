#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "outflank.h"

/* Returns one of legal_moves. Both lists end in NULL.
 *
 * board[row][column] is '.' if empty, or a side: 'X' or '0'. Row 0 is the top, so "d3" is
 * board[2][3]. Baseball has no board: see situation_value(request, "outs"). */
const char *choose_move(const char *const *board, const char *const *legal_moves,
                        const Request *request) {
    int mine = 0;
    for (int row = 0; board[row]; row++)
        for (int column = 0; board[row][column]; column++)
            mine += board[row][column] == request->player;
    /* What you print is shown beside the move. */
    printf("I am %c and hold %d cells\n", request->player, mine);

    int count = 0;
    for (; legal_moves[count]; count++)
        if (!strcmp(request->game, "othello") && strstr("a1 h1 a8 h8", legal_moves[count]))
            return legal_moves[count];
    return legal_moves[rand() % count];
}
