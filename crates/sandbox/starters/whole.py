# outflank: stays-running
# Without the line above, the program is started afresh for each move.

# Reads a line of JSON and writes one move. Anything else belongs on standard error.
import json
import random
import sys

for line in sys.stdin:
    request = json.loads(line)
    print("I am", request["player"], file=sys.stderr)
    print(random.choice(request["turns_list"]), flush=True)
