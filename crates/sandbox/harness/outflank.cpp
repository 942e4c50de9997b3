// Calls choose_move for each request. The headers come first, out of reach of the author's macros.
#include <cstdio>
#include <cstdlib>

#include "outflank.hpp"

namespace outflank {
// Declared here, so that the many short names of unistd.h stay free.
extern "C" int duplicate(int) __asm__("dup");
extern "C" int duplicate_to(int, int) __asm__("dup2");

using Texts = std::vector<std::string>;

inline Texts split(const std::string& text, char separator) {
    Texts parts;
    for (std::size_t start = 0, end = 0; end < text.size(); start = end + 1) {
        end = text.find(separator, start);
        parts.push_back(text.substr(start, end - start));
    }
    return parts;
}

// Set up before the author's own globals, which may print.
static FILE* const answers = [] {
    FILE* original = fdopen(duplicate(1), "w");
    duplicate_to(2, 1);
    setvbuf(stdout, nullptr, _IOLBF, 0);
    return original;
}();

template <class Choose> void serve(Choose choose) {
    char* line = nullptr;
    std::size_t size = 0;
    for (long length; (length = getline(&line, &size, stdin)) > 0;) {
        Texts field = split(std::string(line, length - 1), '\t');
        Texts board = split(field[4], ','), legal = split(field[5], ',');
        Texts moves = split(field[6], ',');
        Request request{field[0][0], field[1], field[2], int(moves.size()), moves,
                        std::stoi(field[3]), {}};
        for (const std::string& fact : split(field[8], ','))
            request.situation[fact.substr(0, fact.find('='))] = fact.substr(fact.find('=') + 1);
        std::string move = choose(board, legal, request);
        fflush(stdout);
        if (move.empty()) {
            fputs("choose_move returned no move.\n", stderr);
            return;
        }
        fprintf(answers, "%s\n", move.c_str());
        fflush(answers);
    }
}
}  // namespace outflank

#include "bot.cpp"

signed main() {
    outflank::serve([](auto& rows_, auto& legal_, auto& request_) {
        if constexpr (requires { choose_move(rows_, legal_, request_); })
            return choose_move(rows_, legal_, request_);
        else
            return choose_move(rows_, legal_);
    });
}
