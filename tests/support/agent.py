"""A command for `simmock run` that runs every dataset, and whose agent varies as it is told.

Its arguments are a platform and the conversations to get wrong, counted from 1 as they come.
"""

import os
import sys
from itertools import count

from tests.support.api import Api

RIGHT, WRONG = "The fee is $3. What is your order number?", "The fee is $30."

if __name__ == "__main__":
    platform, *wrong = sys.argv[1:]
    api = Api(os.environ["FI_BASE_URL"], os.environ["FI_API_KEY"])
    replies = (WRONG if str(number) in wrong else RIGHT for number in count(1))
    for name in os.environ["SIMMOCK_DATASETS"].split("\n"):
        if platform == "netra":
            run, items = api.initialize(name)
            for item in items:
                api.netra_chat(run, item, next(replies))
            api.close_run(run)
        else:
            for call in api.calls(name):
                api.chat(call, next(replies))
