// A client for both platforms that keeps the contract. It needs Node 18 and no packages.
//
//   simmock check-client --strict -- node client.mjs
//   simmock check-client --strict --platform netra -- node client.mjs

import { setTimeout as sleep } from "node:timers/promises";

const env = process.env;
const MAX_TURNS = 100; // a conversation may take 50
const MAX_ATTEMPTS = 3;
const LONGEST_WAIT = 30;
const AT_ONCE = 4;

const agent = (line) => `You said: ${line}`;

function api(base, keys) {
  return async function request(method, path, body, attempt = 1) {
    const response = await fetch(base + path, {
      method,
      headers: { ...keys, "content-type": "application/json" },
      body: body && JSON.stringify(body),
      redirect: "error", // fetch would take the keys along
      signal: AbortSignal.timeout(120_000),
    });
    const text = await response.text();
    // Only these two say that nothing was applied. A turn that is sent twice is two turns.
    const mayRetry = [429, 503].includes(response.status) && attempt < MAX_ATTEMPTS;
    const wait = Number(response.headers.get("retry-after") ?? 0.05 * attempt);
    if (mayRetry && wait <= LONGEST_WAIT) {
      await sleep(wait * 1000);
      return request(method, path, body, attempt + 1);
    }
    if (!response.ok) throw new Error(`${method} ${path} got ${response.status}: ${text}`);
    return JSON.parse(text);
  };
}

function fail(error) {
  console.error(String(error));
  process.exitCode = 1;
}

// Each conversation is finished or reported, whatever becomes of the others.
async function holdAll(ids, converse, report) {
  const queue = [...ids];
  async function work() {
    for (let id; (id = queue.shift()); ) {
      try {
        await converse(id);
      } catch (error) {
        fail(error);
        await report(id, error.name).catch(fail);
      }
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

async function futureagi(name) {
  const keys = { "x-api-key": env.FI_API_KEY, "x-secret-key": env.FI_SECRET_KEY };
  const request = api(`${env.FI_BASE_URL}/simulate`, keys);
  const post = async (path, body = {}) => (await request("POST", path, body)).result;

  async function converse(id) {
    const path = `/call-executions/${id}/chat/send-message/`;
    let turn = await post(path, { initiate_chat: true });
    for (let turns = 0; !turn.chat_ended; turns++) {
      if (turns === MAX_TURNS) throw new RangeError("The conversation does not end.");
      const line = turn.output_message.map((message) => message.content).join("\n");
      turn = await post(path, { messages: [{ role: "user", content: agent(line) }] });
    }
  }
  const report = (id, reason) =>
    request("PATCH", `/call-executions/${id}/`, { status: "failed", ended_reason: reason });

  const found = await request("GET", `/run-tests/get-id-by-name/${encodeURIComponent(name)}/`);
  const { execution_id } = await post(`/run-tests/${found.result.run_test_id}/chat-execute/`);
  for (let batch = { has_more: true }; batch.has_more; ) {
    batch = await post(`/test-executions/${execution_id}/chat/call-executions/batch/`);
    await holdAll(batch.call_execution_ids, converse, report);
  }
}

async function netra(name) {
  const base = env.NETRA_OTLP_ENDPOINT.replace(/\/telemetry$/, "");
  const request = api(`${base}/evaluations`, { "x-api-key": env.NETRA_API_KEY });
  const post = async (path, body = {}) => (await request("POST", path, body)).data;

  const run = await post("/test_run/multi-turn/initialize", { name, datasetId: name });
  const runPath = `/run/${encodeURIComponent(run.id)}`;
  const items = run.items.map((item) => `${runPath}/item/${encodeURIComponent(item.testRunItemId)}`);

  async function converse(item) {
    let turn = await post(`${item}/first-turn`);
    for (let turns = 0; turns < MAX_TURNS; turns++) {
      const agentResponse = { message: agent(turn.userMessage) };
      const reply = await post("/turn/agent-response", { turnId: turn.turnId, agentResponse });
      if (reply.decision === "stop") return;
      [turn] = reply.userMessages;
    }
    throw new RangeError("The conversation does not end.");
  }
  const report = (item, reason) =>
    request("PATCH", `${item}/status`, { status: "failed", failureReason: reason });

  await holdAll(items, converse, report);
  await request("POST", `${runPath}/status`, { status: "completed" });
}

const platform = process.argv[2] ?? env.SIMMOCK_PLATFORM ?? "futureagi";
await { futureagi, netra }[platform](env.SIMMOCK_DATASET).catch(fail);
