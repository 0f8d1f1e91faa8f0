"""One mock's models and tape, put together from the options."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from simmock.mockserver.errors import InputError
from simmock.mockserver.masking import model_keys
from simmock.mockserver.models.client import ModelClient
from simmock.mockserver.models.options import ModelOptions
from simmock.mockserver.models.proxy import TapeProxy
from simmock.mockserver.models.requests import Api
from simmock.mockserver.models.tally import CallTally, ModelUsage
from simmock.mockserver.models.tape import Tape
from simmock.mockserver.models.upstream import ANTHROPIC_URL, OPENAI_URL, Upstream
from simmock.mockserver.rules import Finding

DUMMY_KEY = "simmock-model-key"
_DUMMY_KEYS = {"OPENAI_API_KEY": DUMMY_KEY, "ANTHROPIC_API_KEY": DUMMY_KEY}


class Models:
    def __init__(
        self,
        options: ModelOptions,
        environ: Mapping[str, str],
        token: str | None,
        other_keys: Callable[[], Iterable[str]],
    ) -> None:
        """`environ` is the environment as it was before anything pointed it at the mock."""
        self._tally = CallTally()
        self._tape = None
        if options.tape is not None:
            self._tape = Tape(Path(options.tape), options.record, options.ignored_patterns())
        self._replays = self._tape is not None and not options.record
        upstreams: dict[Api, Upstream] = {}
        if options.record:
            upstreams["openai"] = _upstream(environ, "OPENAI", OPENAI_URL)
            upstreams["anthropic"] = _upstream(environ, "ANTHROPIC", ANTHROPIC_URL)
        ours = _for_roles(options, environ) if options.has_roles and not self._replays else None

        known = {DUMMY_KEY, token, *model_keys(environ)}
        known.update(key for each in (*upstreams.values(), ours) if each for key in each.secrets)
        fixed = tuple(filter(None, known))

        def keys() -> tuple[str, ...]:
            return (*fixed, *other_keys())

        self.client = ModelClient(options, ours, self._tape, self._tally, keys)
        self.proxy = self._tape and TapeProxy(self._tape, upstreams, self._tally, keys, token)

    def environment(self, url: str) -> dict[str, str]:
        """The variables that put a command's own model calls on the tape of the mock at `url`."""
        if self._tape is None:
            return {}
        variables = {
            "OPENAI_BASE_URL": f"{url}/v1",
            "ANTHROPIC_BASE_URL": url,
            # LangChain, LlamaIndex and LiteLLM read these, and some prefer them.
            "OPENAI_API_BASE": f"{url}/v1",
            "ANTHROPIC_API_URL": url,
            "ANTHROPIC_API_BASE": url,
        }
        return variables | _DUMMY_KEYS if self._replays else variables

    def findings(self) -> list[Finding]:
        return self._tally.findings()

    def usage(self) -> ModelUsage:
        usage = self._tally.usage()
        usage.unused = self._tape.unused() if self._tape else []
        return usage

    def prune(self, usage: ModelUsage) -> None:
        """Delete the tape's unused entries, and say so in `usage`."""
        if self._tape:
            usage.unused, usage.pruned = self._tape.prune(), True

    def reset(self) -> None:
        self._tally.reset()
        if self._tape:
            self._tape.reset()


def _upstream(environ: Mapping[str, str], vendor: str, default: str) -> Upstream:
    names = (f"{vendor}_{suffix}" for suffix in ("BASE_URL", "API_BASE", "API_URL"))
    name = next((name for name in names if environ.get(name)), "")
    return Upstream.parse(environ.get(name, default), name, _key(environ, vendor))


def _key(environ: Mapping[str, str], vendor: str) -> str | None:
    return environ.get(f"{vendor}_API_KEY", "").strip() or None


def _for_roles(options: ModelOptions, environ: Mapping[str, str]) -> Upstream:
    if options.model_url:
        upstream = Upstream.parse(options.model_url, "--model-url", _key(environ, "OPENAI"))
    else:
        upstream = _upstream(environ, "OPENAI", OPENAI_URL)
    if upstream.url == OPENAI_URL and not upstream.key:
        raise InputError(
            "OPENAI_API_KEY is not set, so OpenAI's models cannot be called. Set it, name another "
            "server with --model-url, or replay a tape with --tape."
        )
    return upstream
