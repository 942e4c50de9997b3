-- For wrk: asks for the paths in a file in turn, and prints the outcome as JSON.

local paths, requests, sent, run = {}, {}, 0, os.time()

function init(args)
  for path in io.lines(args[1]) do
    paths[#paths + 1] = path
    requests[#requests + 1] = wrk.format("GET", path)
  end
end

function request()
  sent = sent + 1
  local turn = sent % #requests + 1
  if paths[turn]:sub(-6) == "fresh=" then
    return wrk.format("GET", paths[turn] .. run .. "-" .. sent)
  end
  return requests[turn]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests":%d,"micros":%d,"bytes":%d,"p99":%d,"errors":%d}',
    summary.requests, summary.duration, summary.bytes, latency:percentile(99),
    errors.connect + errors.read + errors.write + errors.status + errors.timeout
  ))
end
