-- Plays whole conversations against simmock. Give wrk as many threads as connections, since only
-- a thread has state. Arguments: the run test's id, the number of API keys, and "scripted" to
-- check each answer against the dataset's script.
local threads = {}

function setup(thread)
  table.insert(threads, thread)
  thread:set("number", #threads)
end

local run_test, scripted, headers, execution, has_more, turn
local calls = {}
local AGENT = {
  "I am sorry to hear that. Could you give me your order number?",
  "Thank you. When did you buy it, and what is your email address?",
  "I found the order. Shall I go ahead and refund it?",
  "Your refund has been issued. Is there anything else?",
  "Refunds take five to seven business days.",
}
turns, wrong = 0, 0

function init(args)
  run_test, scripted = args[1], args[3] == "scripted"
  headers = {
    ["content-type"] = "application/json",
    ["x-api-key"] = "key-" .. number % tonumber(args[2]),
    ["x-secret-key"] = "secret",
  }
end

local function post(path, body)
  return wrk.format("POST", "/simulate/" .. path, headers, body)
end

-- No two lines are alike, so no cache can answer, and a crossed turn shows.
local function agent_line()
  return string.format("%s Ticket T%d-%d.", AGENT[(turn - 1) % #AGENT + 1], number, turns)
end

function request()
  if not execution then
    return post("run-tests/" .. run_test .. "/chat-execute/", "{}")
  elseif #calls == 0 then
    return post("test-executions/" .. execution .. "/chat/call-executions/batch/", "{}")
  end
  local body = '{"initiate_chat":true}'
  if turn then
    body = '{"messages":[{"role":"user","content":"' .. agent_line() .. '"}],"metrics":{"latency":9}}'
  end
  return post("call-executions/" .. calls[1] .. "/chat/send-message/", body)
end

local function is_our_next_turn(body)
  local echo = agent_line() .. '"}],"output_message":[{"role":"user","content":"'
  return body:find(scripted and echo .. "Line " .. turn .. '"' or echo, 1, true)
end

function response(status, _, body)
  if status ~= 200 then
    wrong, execution, calls, turn = wrong + 1, nil, {}, nil
  elseif not execution then
    execution = body:match('"execution_id":"(.-)"')
  elseif #calls == 0 then
    for id in body:match('"call_execution_ids":%[(.-)%]'):gmatch('"(.-)"') do
      table.insert(calls, id)
    end
    has_more = body:find('"has_more":true', 1, true)
  elseif not turn then
    turn = 1
  else
    if is_our_next_turn(body) then turns = turns + 1 else wrong = wrong + 1 end
    turn = turn + 1
    if body:find('"chat_ended":true', -30, true) then
      table.remove(calls, 1)
      turn = nil
      if #calls == 0 and not has_more then execution = nil end
    end
  end
end

function done(summary)
  local total, errors = 0, summary.errors.read + summary.errors.write + summary.errors.timeout
  for _, thread in ipairs(threads) do
    total, errors = total + thread:get("turns"), errors + thread:get("wrong")
  end
  print(string.format("\n%d %d %d", total, errors, summary.duration))
end
