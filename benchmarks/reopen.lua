-- Initiates the calls whose ids are its arguments, in turn, for as long as wrk runs.
local requests, sent = {}, 0

function init(args)
  local headers = {
    ["content-type"] = "application/json", ["x-api-key"] = "key-0", ["x-secret-key"] = "secret",
  }
  for number, call in ipairs(args) do
    local path = "/simulate/call-executions/" .. call .. "/chat/send-message/"
    requests[number] = wrk.format("POST", path, headers, '{"initiate_chat":true}')
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary)
  print(string.format("\n%d %d %d", summary.requests, summary.errors.status, summary.duration))
end
