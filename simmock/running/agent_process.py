"""The process in which `run --agent` calls the function. Its arguments are the name, then ids.

As with a command, a timeout can then end any agent, and the tape's variables are set before the
agent's module is imported.
"""

import os
import sys
from threading import Timer

NOT_LOADED = 86
"""The exit status if there is no such function."""
_GRACE_SECONDS = 3


def main() -> None:
    # `run` reads NOT_LOADED, and must not pay for an HTTP client that only this process uses.
    from simmock.running.agent import as_function, imported, play, users_traceback

    name, *dataset_ids = sys.argv[1:]
    del sys.argv[1:]  # the module may parse them as it is imported
    env = dict(os.environ)  # and it may load a `.env` file
    try:
        agent = as_function(imported(name))
    except (Exception, SystemExit) as error:
        print(users_traceback(error), file=sys.stderr)
        sys.stdout.flush()
        os._exit(NOT_LOADED)
    play(agent, env, dataset_ids)
    sys.stdout.flush()
    # A function has no place to stop its threads, and Python would wait for them for ever.
    timer = Timer(_GRACE_SECONDS, os._exit, [0])
    timer.daemon = True
    timer.start()


if __name__ == "__main__":
    main()
