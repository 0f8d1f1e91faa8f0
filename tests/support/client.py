"""A command for `simmock run`: answers every line with its first argument.

It runs the datasets that the other arguments name, or else SIMMOCK_DATASET.
"""

import os
import sys

from tests.support.api import Api

if __name__ == "__main__":
    api = Api(os.environ["FI_BASE_URL"], os.environ["FI_API_KEY"])
    for name in sys.argv[2:] or [os.environ["SIMMOCK_DATASET"]]:
        api.run(name, sys.argv[1])
