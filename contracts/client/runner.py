"""Trying plans on one client, several at once."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from math import inf
from queue import SimpleQueue
from threading import Event
from typing import Self

from simmock.mockserver.errors import InputError

from .launching import Client
from .plan import Plan
from .staging import Stage
from .trial import Trial, diagnosed

DEFAULT_TIMEOUT = 60.0
CORES = os.cpu_count() or 1

_AT_WORK = min(max(4, CORES), 16)
_AT_MOST = 32
"""By default. A client that backs off or hangs needs no core, so another starts beside it."""
_WAKE_SECONDS = 0.05


class Runner:
    """Leaving its `with` block stops every client that is still running."""

    def __init__(
        self,
        client: Client,
        timeout: float = DEFAULT_TIMEOUT,
        jobs: int | None = None,
        on_progress: Callable[[str], None] = lambda text: None,
    ) -> None:
        if isinstance(client, str) or not client:
            raise InputError("Give the client as a function, or as a command in a list of words.")
        if not 0 < timeout < inf or (jobs is not None and jobs < 1):
            raise InputError("The timeout and the number of jobs must be finite and above 0.")
        self.client, self.timeout = client, timeout
        self.jobs = jobs or (1 if callable(client) else _AT_MOST)
        self._at_work = jobs or min(_AT_WORK, self.jobs)
        self.progress = ""
        """Is handed to `on_progress` many times a second, whether or not it has changed."""
        self._on_progress = on_progress
        self._pool = ThreadPoolExecutor(self.jobs, thread_name_prefix="simmock-trial")
        self._cancelled = Event()
        self._controls: dict[Plan, Trial] = {}
        self._stages: list[Stage] = []
        self._free_stages: SimpleQueue[Stage] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancelled.set()
        self._pool.shutdown(cancel_futures=True)

    def trial(self, plan: Plan, timeout: float | None = None) -> Trial:
        return diagnosed(self._played(plan, timeout or self.timeout), self._control)

    def each(
        self, plans: Iterable[Plan], work: Callable[[Plan], Trial]
    ) -> Iterator[tuple[int, Trial]]:
        """With their positions, as they finish. A plan is taken only when there is room for it."""
        left = enumerate(plans)
        running: dict[Future[Trial], int] = {}
        while True:
            room = min(self._at_work + sum(stage.waiting for stage in self._stages), self.jobs)
            for position, plan in islice(left, max(room - len(running), 0)):
                if len(self._stages) == len(running):
                    self._stages.append(Stage(self.client, self._cancelled))
                    self._free_stages.put(self._stages[-1])
                running[self._pool.submit(work, plan)] = position
            if not running:
                return
            self._on_progress(self.progress)
            for future in wait(running, _WAKE_SECONDS, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def _played(self, plan: Plan, timeout: float) -> Trial:
        stage = self._free_stages.get()
        try:
            return Trial.of(stage.play(plan, timeout))
        finally:
            self._free_stages.put(stage)

    def _control(self, plan: Plan) -> Trial:
        if plan not in self._controls:
            self._controls.setdefault(plan, self._played(plan, self.timeout))
        return self._controls[plan]
