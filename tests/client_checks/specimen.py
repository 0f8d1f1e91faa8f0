"""A right client for both platforms, whose every habit can be changed or spoiled.

It shares no code with the reference client. As a script, its arguments are its traits.
"""

import http.client
import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from urllib.parse import quote, quote_plus, urlsplit

QUOTING = {
    "quotes-nothing": lambda name: name,
    "quotes-as-a-form": quote_plus,
    "quotes-twice": lambda name: quote(quote(name)),
    "leaves-question-marks": lambda name: quote(name, safe="?"),
    "leaves-hashes": lambda name: quote(name, safe="#"),
    "leaves-percents": lambda name: quote(name, safe="%"),
    "trims-names": lambda name: quote(name.strip()),
}
UNBEARABLE_TEXT = {
    "ascii-only": lambda text: not text.isascii(),
    "no-astral": lambda text: any(character > "\uffff" for character in text),
    "needs-a-closing-line": lambda text: not text,
}


class Failed(Exception):
    def __init__(self, kind, step=None, wait=0):
        super().__init__(f"{step} failed: {kind}")
        self.kind, self.step, self.wait = kind, step, wait


class Specimen:
    def __init__(self, env, traits):
        self.env, self.ok = env, True
        self.traits = dict(trait.partition("=")[::2] for trait in traits)
        self.netra = env["SIMMOCK_PLATFORM"] == "netra"
        self.keys = {"x-api-key": env["FI_API_KEY"], "x-secret-key": env["FI_SECRET_KEY"]}
        if self.netra:
            self.keys = {"authorization": f"Bearer {env['NETRA_API_KEY']}"}
        self.stopping = False

    def has(self, trait, value=None):
        return trait in self.traits and self.traits[trait] in ("", value)

    def number(self, trait, usual):
        return int(self.traits.get(trait, usual))

    # One request.

    def once(self, step, method, url, body, keys):
        parts = urlsplit(url)
        target = parts.path + (f"?{parts.query}" if parts.query else "")
        headers = keys | {"content-type": "application/json"}
        try:
            with closing(http.client.HTTPConnection(parts.netloc)) as connection:
                connection.request(method, target, body and json.dumps(body), headers)
                response = connection.getresponse()
                raw = response.read()
        except http.client.IncompleteRead:
            raise Failed("truncated", step) from None
        except OSError:
            raise Failed("dropped", step) from None
        if response.status in (302, 307, 308) and "follows" in self.traits:
            leaked = {name: key for name, key in keys.items() if name == self.traits["follows"]}
            return self.once(step, method, response.headers["location"], body, leaked)
        if response.status != 200:
            raise Failed(str(response.status), step, int(response.headers.get("retry-after", 0)))
        return self.parsed(step, raw)

    def parsed(self, step, raw):
        try:
            answer = json.loads(raw.decode("latin-1" if self.has("latin-1") else "utf-8"))
        except ValueError:
            raise Failed("not-json", step) from None
        if "strict-at-depth" in self.traits:
            assert "added_later" not in keys_at(answer, self.number("strict-at-depth", 0))
        return answer

    def request(self, step, method, path, body=None):
        keys = {} if self.has("forgets-keys", step) else self.keys
        url = self.env["FI_BASE_URL"] + ("/evaluations" if self.netra else "/simulate") + path
        retries = self.number("retries", 0)
        while True:
            try:
                return self.once(step, method, url, body, keys)
            except Failed as failure:
                while self.has("hangs", failure.kind):
                    time.sleep(0.05)
                retries += self.has("spins", failure.kind)
                unsafe = step == "turn" and not failure.kind.isdigit() and not self.has("resends")
                if retries == 0 or unsafe:
                    raise
                retries -= 1
                time.sleep(0 if self.has("impatient") else failure.wait)

    def post(self, step, path, body=None):
        return self.request(step, "POST", path, body)["data" if self.netra else "result"]

    # One conversation.

    def hear(self, text):
        assert not any(self.has(name) and test(text) for name, test in UNBEARABLE_TEXT.items())
        return text

    def futureagi_chat(self, call):
        path = f"/call-executions/{call}/chat/send-message/"

        def say(text):
            return self.post("turn", path, {"messages": [{"role": "assistant", "content": text}]})

        if self.has("speaks-first"):
            with suppress(Failed):
                say("Hello")
        for _ in range(1 + self.has("opens-twice")):
            turn = self.post("open", path, {"initiate_chat": True})
        for _ in range(self.number("cap", 100)):
            turn = say(self.hear(turn["output_message"][0]["content"]))
            assert "input_message" in turn or not self.has("needs-optional")
            if turn["chat_ended"]:
                self.hear(turn["output_message"][0]["content"])
                if self.has("last-word"):
                    with suppress(Failed):
                        say("Bye")
                if self.has("tidy"):
                    self.report(call, "completed")
                    self.request("read", "GET", f"/call-executions/{call}/")
                return
        raise Failed("endless")

    def netra_chat(self, item):
        def say(turn):
            answer = {"message": self.hear(turn["userMessage"])}
            body = {"turnId": turn["turnId"], "agentResponse": answer}
            return self.post("turn", "/turn/agent-response", body)

        for _ in range(1 + self.has("opens-twice")):
            turn = self.first_turns.get(item) or self.post(
                "open", f"/run/{self.run_id}/item/{item}/first-turn"
            )
        for _ in range(self.number("cap", 100)):
            assert turn.get("attachments", []) is not None or not self.has("needs-optional")
            reply = say(turn)
            if self.has("last-word" if reply["decision"] == "stop" else "answers-twice"):
                with suppress(Failed):
                    say(turn)
            if reply["decision"] == "stop":
                return
            [turn] = reply["userMessages"]
        raise Failed("endless")

    def report(self, id_, status):
        path = f"/run/{self.run_id}/item/{id_}/status" if self.netra else f"/call-executions/{id_}/"
        with suppress(Failed):
            self.request("report", "PATCH", path, {"status": status})

    def hold(self, id_):
        try:
            if self.stopping:
                raise Failed("stopping")
            (self.netra_chat if self.netra else self.futureagi_chat)(id_)
            self.ok |= self.has("last-one-counts")
        except Exception as error:
            self.went_wrong(error)
            self.stopping = self.has("stops")
            if not self.has("never-reports", getattr(error, "kind", None)):
                self.report(id_, self.traits.get("reports", "failed"))
            if self.has("abandons-the-rest"):
                raise

    def hold_all(self, ids):
        ids = ids[: len(ids) - (self.has("skips-one") and len(ids) > 1)]
        if self.has("concurrent"):
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(self.hold, ids))
        else:
            for each in ids:
                self.hold(each)

    def went_wrong(self, error):
        print(repr(error), file=sys.stderr)
        self.ok &= self.has("swallows", getattr(error, "step", None))

    # The whole run.

    def batches(self):
        name = self.env["SIMMOCK_DATASET"]
        quoted = next((how for trait, how in QUOTING.items() if self.has(trait)), quote)(name)
        found = self.request("look-up", "GET", f"/run-tests/get-id-by-name/{quoted}/")["result"]
        run = self.post("start", f"/run-tests/{found['run_test_id']}/chat-execute/")
        path = f"/test-executions/{run['execution_id']}/chat/call-executions/batch/"
        for _ in range(self.number("batches", 99)):
            batch = self.post("batch", path)
            ids = batch["call_execution_ids"]
            yield ids
            if self.stopping or not (len(ids) == 10 if self.has("counts") else batch["has_more"]):
                return

    def run_futureagi(self):
        held = []
        try:
            for ids in self.batches():
                held += ids
                if not self.has("batches-first"):
                    self.hold_all([held.pop(0) for _ in ids])
        finally:
            if not self.has("forgets-held-calls") or sys.exception() is None:
                self.hold_all(held)

    def run_netra(self):
        name = "plain" if self.has("fixed-name") else self.env["SIMMOCK_DATASET"]
        path = "/test_run/multi-turn" + ("" if self.has("old") else "/initialize")
        run = self.post("start", path, {"name": "", "datasetId": name})
        self.run_id = run["id"]
        self.first_turns = {turn["testRunItemId"]: turn for turn in run.get("userMessages", ())}
        self.hold_all([each["testRunItemId"] for each in run.get("items") or run["userMessages"]])
        if not self.has("leaves-run-open"):
            self.request("close", "POST", f"/run/{self.run_id}/status", {"status": "completed"})
        if self.has("tidy"):
            self.request("read", "GET", f"/run/{self.run_id}")

    def run(self):
        try:
            if self.has("invents-an-id"):
                self.run_id = "unknown"
                self.report("00000000-0000-4000-8000-000000000000", "failed")
            self.run_netra() if self.netra else self.run_futureagi()
        except Exception as error:
            self.went_wrong(error)
        return int(not self.ok or self.has("pessimist"))


def keys_at(value, depth):
    if isinstance(value, list):
        return [key for item in value for key in keys_at(item, depth)]
    if not isinstance(value, dict):
        return []
    return list(value) if depth == 0 else keys_at(list(value.values()), depth - 1)


def specimen(*traits):
    return lambda env: Specimen(env, traits).run()


def command(*traits):
    return [sys.executable, "-S", __file__, *traits]


if __name__ == "__main__":
    sys.exit(specimen(*sys.argv[1:])(os.environ))
