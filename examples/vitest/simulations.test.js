// Each scenario is a vitest test of its own. In this folder: npm install && npm test
//
// It speaks Netra's protocol with plain fetch. `simmock run` sets the variables.

import { afterAll, expect, test } from "vitest";
import { reply } from "./agent.js";

const { NETRA_OTLP_ENDPOINT, NETRA_API_KEY, SIMMOCK_DATASET } = process.env;
if (!SIMMOCK_DATASET) throw new Error("Start these tests under `simmock run`, as `npm test` does.");

async function request(method, path, body) {
  const response = await fetch(`${NETRA_OTLP_ENDPOINT}/evaluations${path}`, {
    method,
    headers: { "x-api-key": NETRA_API_KEY, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path} got ${response.status}: ${await response.text()}`);
  return (await response.json()).data;
}

const run = await request("POST", "/test_run/multi-turn/initialize", {
  name: "vitest",
  datasetId: SIMMOCK_DATASET,
});
const items = async () => (await request("GET", `/run/${run.id}`)).items;

async function converse(itemId) {
  let turn = await request("POST", `/run/${run.id}/item/${itemId}/first-turn`, {});
  while (turn) {
    const agentResponse = { message: await reply(turn.userMessage) };
    const next = await request("POST", "/turn/agent-response", { turnId: turn.turnId, agentResponse });
    turn = next.decision === "continue" && next.userMessages[0];
  }
}

for (const { scenarioName, testRunItemId } of await items()) {
  test(scenarioName, { timeout: 120_000 }, async () => {
    await converse(testRunItemId);
    const result = (await items()).find((item) => item.testRunItemId === testRunItemId);
    const failed = result.evaluations.filter((each) => each.counts && each.passed === false);
    expect(result.passed, failed.map((each) => each.reason).join("\n")).toBe(true);
  });
}

afterAll(() => request("POST", `/run/${run.id}/status`, { status: "completed" }));
