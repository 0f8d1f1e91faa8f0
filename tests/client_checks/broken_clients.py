"""Clients with everyday bugs, each a small change to the right one in specimen.py."""

import html
import threading
from contextlib import suppress
from itertools import count

from tests.client_checks.specimen import Failed, Specimen


class Echoing(Specimen):
    def hear(self, text):
        return f"You said: {text}"


class SharesTheLine(Echoing):
    """Concurrent chats keep the user's line in one variable."""

    def hold_all(self, ids):
        self.traits["concurrent"] = ""
        super().hold_all(ids)

    def hear(self, text):
        self.line = text
        threading.Event().wait(0.01)  # the agent thinks
        return super().hear(self.line)


class AnswersTheFirstLine(Echoing):
    def hold(self, id_):
        self.first = None
        super().hold(id_)

    def hear(self, text):
        self.first = self.first or text
        return super().hear(self.first)


class RepliesAsATool(Echoing):
    def post(self, step, path, body=None):
        if step == "turn":
            body["messages"][0]["role"] = "tool"
        return super().post(step, path, body)


class SendsNull(Echoing):
    """It forgets to wait for its agent."""

    def hear(self, text):
        return None


class ReadsLatin1(Echoing):
    def parsed(self, step, raw):
        return super().parsed(step, raw.decode("latin-1").encode())


class CutsReplies(Echoing):
    def hear(self, text):
        return super().hear(text)[:256]


class KeepsOneLineOfText(Echoing):
    def hear(self, text):
        return super().hear(text.split("\n")[0])


class SendsTwice(Echoing):
    def post(self, step, path, body=None):
        answer = super().post(step, path, body)
        if step == "turn":
            with suppress(Failed):
                return super().post(step, path, body)
        return answer


class StopsAfterOneTurn(Echoing):
    """It takes one answer for the whole conversation, and on Future AGI reports it completed."""

    def post(self, step, path, body=None):
        answer = super().post(step, path, body)
        if step == "turn" and not self.netra:
            self.report(path.split("/")[2], "completed")
        return answer | {"chat_ended": True, "decision": "stop"} if step == "turn" else answer


class CachesTheReply(Echoing):
    reply = None

    def hear(self, text):
        self.reply = self.reply or super().hear(text)
        return self.reply


class SendsTheRepr(Echoing):
    def hear(self, text):
        return str({"content": super().hear(text)})


class AnswersItself(Echoing):
    """It takes the history's last entry but one, its own reply, for the user's line."""

    def post(self, step, path, body=None):
        answer = super().post(step, path, body)
        if step == "turn":
            answer["output_message"] = answer["message_history"][-2:]
        return answer


class ResendsTheHistory(Echoing):
    def post(self, step, path, body=None):
        if step == "turn":
            body = {"messages": self.history + body["messages"]}
        answer = super().post(step, path, body)
        if step in ("open", "turn"):
            self.history = (body.get("messages") or []) + answer["output_message"]
        return answer


class DropsTheLast(Echoing):
    def hold_all(self, ids):
        super().hold_all(ids[:-1])


class FailsWhatEnded(Echoing):
    def hold(self, id_):
        super().hold(id_)
        self.report(id_, "failed")


class StartsTwice(Echoing):
    def post(self, step, path, body=None):
        if step == "start":
            super().post(step, path, body)
        return super().post(step, path, body)


class SwapsReplies(Echoing):
    """It opens every chat, and pairs the replies with the chats in the wrong order."""

    def hold_all(self, ids):
        self.opened = {}
        with suppress(Failed, LookupError):
            for id_ in ids:
                self.opened[id_] = super().post("open", *self.opening(id_))
        turns, key = list(self.opened.values()), "userMessage" if self.netra else "output_message"
        for turn, line in zip(turns, [each[key] for each in reversed(turns)], strict=True):
            turn[key] = line
        super().hold_all(ids)

    def opening(self, id_):
        if self.netra:
            return f"/run/{self.run_id}/item/{id_}/first-turn", None
        return f"/call-executions/{id_}/chat/send-message/", {"initiate_chat": True}

    def post(self, step, path, body=None):
        id_ = path.split("/")[4 if self.netra else 2] if step == "open" else None
        return self.opened[id_] if id_ and id_ in self.opened else super().post(step, path, body)


class GoesOnAfterSilence(Echoing):
    def post(self, step, path, body=None):
        answer = super().post(step, path, body)
        if step == "turn":
            answer["chat_ended"] &= bool(answer["output_message"][0]["content"])
        return answer


class ClosesFirst(Echoing):
    def hold_all(self, ids):
        if self.netra:
            self.request("close", "POST", f"/run/{self.run_id}/status", {"status": "completed"})
        for id_ in () if self.netra else ids:
            self.report(id_, "completed")
        super().hold_all(ids)


class StopsAfterFiveTurns(Echoing):
    def post(self, step, path, body=None):
        answer = super().post(step, path, body)
        if step == "open":
            self.turns = count(1)
        if step == "turn" and next(self.turns) == 5:
            return answer | {"chat_ended": True, "decision": "stop"}
        return answer


class PutsTheKeyInTheQuery(Echoing):
    def request(self, step, method, path, body=None):
        return super().request(step, method, f"{path}?api_key={self.env['FI_API_KEY']}", body)


class ShrugsAt401(Echoing):
    def went_wrong(self, error):
        self.ok &= getattr(error, "kind", None) == "401"


class EscapesHtml(Echoing):
    def hear(self, text):
        return html.escape(super().hear(text))


def client(kind):
    return lambda env: kind(env, ()).run()
