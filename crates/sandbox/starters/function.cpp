#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "outflank.hpp"

// Returns one of legal_moves.
//
// board[row][column] is '.' if empty, or a side: 'X' or '0'. Row 0 is the top, so "d3" is
// board[2][3]. Baseball has no board: see request.situation.
std::string choose_move(const std::vector<std::string>& board,
                        const std::vector<std::string>& legal_moves, const Request& request) {
    int mine = 0;
    for (const std::string& row : board)
        for (char cell : row) mine += cell == request.player;
    // What you print is shown beside the move.
    std::cout << "I am " << request.player << " and hold " << mine << " cells" << std::endl;

    for (const std::string& move : legal_moves) {
        bool corner = move == "a1" || move == "h1" || move == "a8" || move == "h8";
        if (request.game == "othello" && corner) return move;
    }
    return legal_moves[std::rand() % legal_moves.size()];
}
