// The third argument of choose_move.
#pragma once
#include <map>
#include <string>
#include <vector>

struct Request {
    char player;  // 'X' moves first; the other side is the digit '0'
    std::string game;
    std::string game_id;
    int ply;
    std::vector<std::string> moves;
    int time_limit_ms;
    // In a game without a board: values by path, such as "outs" or "scores.0".
    std::map<std::string, std::string> situation;
};
