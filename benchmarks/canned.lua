-- Sends one unchanging turn, which is all that a stateless mock needs. Argument: the body.
function init(args)
  wrk.method, wrk.body = "POST", args[1]
  wrk.headers["content-type"] = "application/json"
  wrk.headers["x-api-key"], wrk.headers["x-secret-key"] = "key-0", "secret"
end

function done(summary)
  local failed = summary.errors.status
  print(string.format("\n%d %d %d", summary.requests - failed, failed, summary.duration))
end
