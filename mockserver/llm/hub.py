"""One mock's models and tape, put together from the options, and the account of their calls."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from threading import BoundedSemaphore, Lock

from ..errors import InputError
from ..rules import Finding, Rule
from ..text.masking import KEY_VARIABLES, secrets_in_environment
from .calls import ModelResponse
from .options import ModelOptions
from .providers import OPENAI_URL, PROVIDERS, Upstream, is_model_path
from .tally import TAPE_COMPLETE, TAPE_ORDERED, TAPE_PRUNED, TAPE_USED, ModelUsage
from .tape import Caller, Entry, Origin, Tape

DUMMY_KEY = "simmock-model-key"

_MOST_FINDINGS = 20
_BYPASSED = (
    "The agent made none of the model calls that the tape holds for it, so it may have called a "
    "live model. Its client must take its base URL from the environment, after simmock has set "
    "that. If it needs no model now, record a new tape."
)


class Models:
    """Any thread may use it."""

    def __init__(
        self,
        options: ModelOptions,
        environ: Mapping[str, str],
        test: str,
        mock_keys: Callable[[], Iterable[str]],
        played: Callable[[], Mapping[str, bool]],
    ) -> None:
        """`environ` is as it was before anything pointed it at the mock, with no empty values.

        `played` says of each conversation, as `dataset / scenario`, whether the agent has spoken.
        """
        self.options, self.test = options, test
        self._environ, self._mock_keys, self._played = environ, mock_keys, played
        self.tape = None
        if options.tape is not None:
            self.tape = Tape(Path(options.tape), options.record, options.ignored_patterns())
        self._replays = self.tape is not None and not options.record
        self.upstreams = {
            name: Upstream.of(provider, environ)
            for name, provider in PROVIDERS.items()
            if options.record and provider.has_url(environ)
        }
        """For each provider that the agent calls, and under `roles` for the user and the judge."""
        if options.has_roles and not self._replays:
            self.upstreams["roles"] = _for_roles(options, environ)
        in_urls = (key for each in self.upstreams.values() for key in each.secrets if key)
        self._known_keys = {DUMMY_KEY, *secrets_in_environment(environ), *in_urls}
        self.slots = BoundedSemaphore(options.model_concurrency)
        self.asking: dict[tuple[str, Origin], Lock] = {}
        self.proxy: object = None
        """What answers the agent's calls. It speaks HTTP, so the layer that serves makes it."""
        self._lock = Lock()
        self.reset()

    def reset(self) -> None:
        with self._lock:
            self._usage = ModelUsage()
            self._problems = Counter[tuple[Rule, str]]()
            self._unrecorded: dict[str, str] = {}
            self._served: set[Caller] = set()
            """Those who got some answer that was not an error."""
            self.agent_called = False
        if self.tape:
            self.tape.reset()

    def proxy_for(self, path: str) -> object:
        return self.proxy if is_model_path(path) else None

    def keys(self) -> tuple[str, ...]:
        return (*self._known_keys, *self._mock_keys())

    def environment(self, url: str) -> dict[str, str]:
        """The variables that put a command's own model calls on the tape of the mock at `url`."""
        if self.tape is None:
            return {}
        # An agent may choose its provider by the variables that are set, so few are made up.
        in_use = {"openai", "anthropic"}
        if self._replays:
            in_use.update(name.split("-")[1] for name in self.tape.names() if "-" in name)
        variables: dict[str, str] = {}
        keys = [name for name in KEY_VARIABLES if name in self._environ]
        for name, provider in PROVIDERS.items():
            if name in in_use and self._environ.keys().isdisjoint(provider.key_variables):
                keys += provider.key_variables
            if name in in_use or provider.has_url(self._environ):
                variables |= dict.fromkeys(provider.url_variables, url + provider.prefix)
        return variables | dict.fromkeys(keys, DUMMY_KEY) if self._replays else variables

    def answered(self, caller: Caller, response: ModelResponse, *, replayed: bool) -> None:
        with self._lock:
            count = getattr(self._usage, caller)
            count.calls += 1
            count.input_tokens += response.input_tokens
            count.output_tokens += response.output_tokens
            self._usage.replayed += replayed
            if response.status < 400:
                self._served.add(caller)

    def recorded(self, entry: Entry) -> None:
        with self._lock:
            self._usage.recorded += 1
            self._unrecorded.pop(entry.request.digest, None)  # the client's retry went well

    def not_recorded(self, digest: str, message: str) -> None:
        with self._lock:
            if len(self._unrecorded) < 1000:
                self._unrecorded[digest] = message

    def broke(self, rule: Rule, message: str) -> None:
        with self._lock:
            if (rule, message) not in self._problems and len(self._problems) >= _MOST_FINDINGS:
                message = "More calls failed than are listed here."
            self._problems[rule, message] += 1

    def findings(self) -> list[Finding]:
        with self._lock:
            unrecorded = Counter((TAPE_COMPLETE, each) for each in self._unrecorded.values())
            problems = self._problems + unrecorded
        found = [rule.broken(message, count) for (rule, message), count in problems.items()]
        found.sort(key=lambda each: (each.rule, each.message))
        if self.tape and self.tape.records:
            found += map(TAPE_ORDERED.broken, sorted(self.tape.ambiguities())[:5])
        elif self.tape and not self.agent_called and self._expects_calls(self.tape):
            found.append(TAPE_USED.broken(_BYPASSED))
        return found

    def usage(self) -> ModelUsage:
        unused = self.tape.unused() if self.tape else []
        with self._lock:
            return self._usage.model_copy(update={"unused": unused}, deep=True)

    def prune(self, usage: ModelUsage, is_complete: bool) -> list[Finding]:
        """Delete the tape's unused files and say so in `usage`, or else tell why not."""
        assert self.tape
        if self._unrecorded or not is_complete:
            cause = "the run was not complete, and a complete one may need more of the tape"
        elif idle := sorted({each.caller for each in self.tape.entries()} - self._served):
            cause = (
                f"the tape holds calls of the {' and the '.join(idle)}, and this run got no such "
                "answer from it. If those calls are gone for good, record a new tape"
            )
        else:
            for name in self.tape.unused():
                self.tape.delete(name)
            usage.pruned = True
            return []
        return [TAPE_PRUNED.broken(f"Nothing was pruned, because {cause}.")]

    def _expects_calls(self, tape: Tape) -> bool:
        """Calls that were recorded for other scenarios or tests need not be made."""
        played = self._played()
        if not any(played.values()):
            return False
        for entry in tape.entries():
            known = [played[name] for name, _ in entry.during if name in played]
            is_due = any(known) if known else entry.test in ("", self.test)
            if entry.caller == "agent" and is_due:
                return True
        return False


def _for_roles(options: ModelOptions, environ: Mapping[str, str]) -> Upstream:
    upstream = Upstream.of(PROVIDERS["openai"], environ, options.model_url)
    if str(upstream.url) == OPENAI_URL and not upstream.key_header:
        raise InputError(
            "OPENAI_API_KEY is not set, so OpenAI's models cannot be called. Set it, name another "
            "server with --model-url, or replay a tape with --tape."
        )
    return upstream
