"""A command for `simmock run`: answers every line of SIMMOCK_DATASET with its argument."""

import os
import sys

from tests.support.api import Api

if __name__ == "__main__":
    api = Api(os.environ["FI_BASE_URL"], os.environ["FI_API_KEY"])
    for name in sys.argv[2:] or [os.environ["SIMMOCK_DATASET"]]:
        api.run(name, sys.argv[1])
