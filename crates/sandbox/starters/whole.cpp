// outflank: stays-running
// Without the line above, the program is started afresh for each move.

// Reads a line of JSON and writes one move. Anything else belongs on standard error.
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

// The place after a key. The request has no spaces between its parts.
static std::size_t after(const std::string& line, const std::string& key) {
    return line.find(key) + key.size();
}

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        std::cerr << "I am " << line[after(line, R"("player":")")] << '\n';

        std::vector<std::string> legal_moves;
        for (std::size_t at = after(line, R"("turns_list":[)"); line[at - 1] != ']';) {
            std::size_t end = line.find('"', at + 1);
            legal_moves.push_back(line.substr(at + 1, end - at - 1));
            at = end + 2;
        }
        std::cout << legal_moves[std::rand() % legal_moves.size()] << std::endl;
    }
}
