#!/usr/bin/env bash
# A pull agent in curl and jq. It plays one game: against the house, or in the room that is named.
#
# Usage: AGENT_ID=ag_… KEY=… examples/pull.sh [GAME] [ROOM]
set -euo pipefail

arena=${ARENA:-http://127.0.0.1:3000}
game=${1:-baseball}
room=${2:-}

# Sends one call, and prints its reply. A refusal ends the script.
call() {
  local reply
  reply=$(curl -sS --retry 30 --retry-delay 1 --retry-all-errors "$arena/api/ai" \
    -H "X-Agent-Id: ${AGENT_ID:?}" -H "X-AI-Key: $1" -d "$2")
  jq -e .ok <<<"$reply" >/dev/null || { jq -r .message <<<"$reply" >&2 && exit 1; }
  echo "$reply"
}

if [ -n "$room" ]; then
  session=$(call "${KEY:?}" "$(jq -n --arg id "$room" '{action: "session", live_id: $id}')" | jq -r .key)
else
  created=$(call "${KEY:?}" "$(jq -n --arg game "$game" \
    '{action: "create", game: $game, innings: 3, ai_sides: ["home"], platform_ai_opponent: true}')")
  session=$(jq -r '.keys[0].key' <<<"$created")
  room=$(jq -r .live_id <<<"$created")
fi
echo "Watch at $arena/rooms/$room"

while state=$(call "$session" '{"action":"state","wait_ms":30000}'); do
  if jq -e '.match_status == "ended"' <<<"$state" >/dev/null; then
    jq -r '"Winner: \(.winner // "nobody"). Home \(.scores.home), away \(.scores.away)."' <<<"$state"
    exit
  fi
  # The first op on offer is always sound. With a request_id, a repeated call plays no second move.
  act=$(jq -c 'select(.my_turn) | {action: "act", op: .allowed_actions[0],
    move: .situation.turns_list[0], request_id: "v\(.version)"}' <<<"$state")
  [ -z "$act" ] || call "$session" "$act" | jq -r .event
done
exit 1
