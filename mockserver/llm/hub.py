"""One mock's models and tape, put together from the options."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from ..errors import InputError
from ..rules import Finding
from ..text.masking import KEY_VARIABLES, secrets_in_environment
from .client import ModelClient
from .entries import Origin
from .options import ModelOptions
from .providers import OPENAI_URL, PROVIDERS, Upstream, is_model_path
from .requests import ModelRequest
from .tally import TAPE_COMPLETE, TAPE_ORDERED, TAPE_PRUNED, TAPE_USED, CallTally, ModelUsage
from .tape import Tape

DUMMY_KEY = "simmock-model-key"


class Stage(Protocol):
    """What the tape must know of the mock. A conversation's name is `dataset / scenario`."""

    def waiting(self) -> Mapping[tuple[str, int], str]:
        """By name and seed, the lines that the agent has yet to answer."""

    def seed(self) -> int: ...

    def played(self) -> set[str]: ...

    def loaded(self) -> set[str]: ...

    def keys(self) -> Sequence[str]: ...


class Models:
    def __init__(
        self,
        options: ModelOptions,
        environ: Mapping[str, str],
        token: str | None,
        stage: Stage,
        test: str,
    ) -> None:
        """`environ` is as it was before anything pointed it at the mock, with no empty values."""
        self._environ, self._stage, self._test = environ, stage, test
        self.tally = CallTally()
        self.tape = None
        if options.tape is not None:
            self.tape = Tape(Path(options.tape), options.record, options.ignored_patterns())
        self.has_tape = self.tape is not None
        self._replays = self.has_tape and not options.record
        self.upstreams = {
            name: Upstream.of(provider, environ)
            for name, provider in PROVIDERS.items()
            if options.record and (provider.default_url or environ.keys() & provider.url_variables)
        }
        ours = _for_roles(options, environ) if options.has_roles and not self._replays else None

        known = {DUMMY_KEY, token, *secrets_in_environment(environ)}
        for upstream in filter(None, (*self.upstreams.values(), ours)):
            known.update(upstream.secrets)
        self._known_keys = tuple(filter(None, known))
        self.client = ModelClient(options, ours, self.tape, self.tally, self.keys, test)
        self.proxy: object = None
        """What answers the agent's calls. It speaks HTTP, so the layer that serves makes it."""

    def proxy_for(self, path: str) -> object:
        return self.proxy if is_model_path(path) else None

    def keys(self) -> tuple[str, ...]:
        return (*self._known_keys, *self._stage.keys())

    def environment(self, url: str) -> dict[str, str]:
        """The variables that put a command's own model calls on the tape of the mock at `url`."""
        if self.tape is None:
            return {}
        # An agent may choose its provider by the variables that are set, so few are made up.
        in_use = {"openai", "anthropic"} | (self.tape.providers() if self._replays else set())
        variables: dict[str, str] = {}
        keys = [name for name in KEY_VARIABLES if name in self._environ]
        for name, provider in PROVIDERS.items():
            if name in in_use:
                keys += [] if set(keys) & set(provider.key_variables) else provider.key_variables
            if (
                name in in_use
                or provider.default_url
                or self._environ.keys() & provider.url_variables
            ):
                variables |= dict.fromkeys(provider.url_variables, url + provider.prefix)
        return variables | dict.fromkeys(keys, DUMMY_KEY) if self._replays else variables

    def findings(self) -> list[Finding]:
        found = self.tally.findings()
        if self.tape and self.tape.records:
            found += map(TAPE_ORDERED.broken, sorted(self.tape.ambiguities())[:5])
        elif self.tape and not self.tally.agent_called:
            found += self._bypass(self.tape)
        return found

    def usage(self) -> ModelUsage:
        usage = self.tally.usage()
        usage.unused = self.tape.unused() if self.tape else []
        return usage

    def prune(self, usage: ModelUsage, is_complete: bool) -> list[Finding]:
        """Delete the tape's unused files and say so in `usage`, or else tell why not."""
        assert self.tape
        idle = sorted({each.origin.caller for each in self.tape.entries()} - self.tally.served)
        if not is_complete or any(each.rule == TAPE_COMPLETE.id for each in self.findings()):
            cause = "the run was not complete, and a complete one may need more of the tape"
        elif idle:
            cause = (
                f"the tape holds calls of the {' and the '.join(idle)}, and this run got no such "
                "answer from it. If those calls are gone for good, record a new tape"
            )
        else:
            self.tape.prune()
            usage.pruned = True
            return []
        return [TAPE_PRUNED.broken(f"Nothing was pruned, because {cause}.")]

    def reset(self) -> None:
        self.tally.reset()
        if self.tape:
            self.tape.reset()

    def origin(self, request: ModelRequest) -> Origin:
        """Most calls quote the line that they answer, which rules other conversations out."""
        waiting = self._stage.waiting()
        quoted = [each for each, line in waiting.items() if request.quotes(line)]
        return Origin(
            "agent", frozenset(quoted or waiting or [("", self._stage.seed())]), self._test
        )

    def _bypass(self, tape: Tape) -> Iterator[Finding]:
        """Calls that were recorded for other scenarios or tests need not be made."""
        played, loaded = self._stage.played(), self._stage.loaded()
        for caller, during, test in (each.origin for each in (tape.entries() if played else ())):
            names = {name for name, _ in during}
            is_for_others = names & loaded or test not in ("", self._test)
            if caller == "agent" and (names & played or not is_for_others):
                yield TAPE_USED.broken(
                    "The agent made none of the model calls that the tape holds for it, so it may "
                    "have called a live model. Its client must take its base URL from the "
                    "environment, after simmock has set that. If it needs no model now, record a "
                    "new tape."
                )
                return


def _for_roles(options: ModelOptions, environ: Mapping[str, str]) -> Upstream:
    upstream = Upstream.of(PROVIDERS["openai"], environ, options.model_url)
    if str(upstream.url) == OPENAI_URL and not upstream.key_header:
        raise InputError(
            "OPENAI_API_KEY is not set, so OpenAI's models cannot be called. Set it, name another "
            "server with --model-url, or replay a tape with --tape."
        )
    return upstream
