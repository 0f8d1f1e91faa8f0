"""Both platforms and the control API over real HTTP, one request at a time."""

from urllib.parse import quote

import requests


class Api:
    def __init__(self, url, key="test-api-key", secret="test-secret-key", mock=None):
        self.url, self.mock = url, mock
        self.port = int(url.rpartition(":")[2])
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.headers.update({"x-api-key": key, "x-secret-key": secret})

    def as_key(self, key):
        return Api(self.url, key, mock=self.mock)

    def request(self, method, path, body=None, **options):
        options = {"json": body, "allow_redirects": False, "timeout": 30} | options
        return self.http.request(method, self.url + path, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def report(self):
        return self.get("/__mock__/report").json()

    def rules_broken(self):
        return sorted({finding["rule"] for finding in self.report()["findings"]})

    def inject(self, kind, **fields):
        response = self.post("/__mock__/faults", {"kind": kind, **fields})
        assert response.status_code == 201, response.text

    # Future AGI

    def look_up(self, name="plain"):
        return self.get(f"/simulate/run-tests/get-id-by-name/{quote(name, safe='')}/")

    def execute(self, name="plain"):
        run_test = self.look_up(name).json()["result"]["run_test_id"]
        started = self.post(f"/simulate/run-tests/{run_test}/chat-execute/")
        return started.json()["result"]["execution_id"]

    def batch(self, execution):
        return self.post(f"/simulate/test-executions/{execution}/chat/call-executions/batch/")

    def calls(self, name="plain"):
        execution, ids, has_more = self.execute(name), [], True
        while has_more:
            result = self.batch(execution).json()["result"]
            ids, has_more = ids + result["call_execution_ids"], result["has_more"]
        return ids

    def send(self, call, body=None, **options):
        return self.post(f"/simulate/call-executions/{call}/chat/send-message/", body, **options)

    def initiate(self, call):
        return self.send(call, {"initiate_chat": True})

    def say(self, call, text="Hi", **options):
        return self.send(call, {"messages": [{"role": "user", "content": text}]}, **options)

    def set_status(self, call, status):
        return self.request("PATCH", f"/simulate/call-executions/{call}/", {"status": status})

    def chat(self, call, text="Hi"):
        """Initiates, then answers to the end. Returns the bytes of every answer."""
        answers = [self.initiate(call)]
        while not answers[-1].json()["result"]["chat_ended"]:
            answers.append(self.say(call, text))
        return [answer.content for answer in answers]

    def run(self, name="plain", text="Hi"):
        return [self.chat(call, text) for call in self.calls(name)]

    # Netra

    def initialize(self, dataset="plain"):
        body = {"name": "run", "datasetId": dataset}
        data = self.post("/evaluations/test_run/multi-turn/initialize", body).json()["data"]
        return data["id"], [item["testRunItemId"] for item in data["items"]]

    def first_turn(self, run, item):
        return self.post(f"/evaluations/run/{run}/item/{item}/first-turn", {})

    def answer(self, turn_id, text="Hi"):
        body = {"turnId": turn_id, "agentResponse": {"message": text}}
        return self.post("/evaluations/turn/agent-response", body)

    def fail_item(self, run, item, status="failed"):
        path = f"/evaluations/run/{run}/item/{item}/status"
        return self.request("PATCH", path, {"status": status, "failureReason": "It broke."})

    def close_run(self, run, status="completed"):
        return self.post(f"/evaluations/run/{run}/status", {"status": status})

    def netra_chat(self, run, item, text="Hi"):
        """Returns the ids of the turns that it answered."""
        ids = [self.first_turn(run, item).json()["data"]["turnId"]]
        while (data := self.answer(ids[-1], text).json()["data"])["decision"] == "continue":
            ids.append(data["userMessages"][0]["turnId"])
        return ids

    def netra_run(self, dataset="plain", text="Hi"):
        run, items = self.initialize(dataset)
        for item in items:
            self.netra_chat(run, item, text)
        self.close_run(run)
        return run
