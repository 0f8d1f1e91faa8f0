"""The wire alone: this model is too small to play either part well."""

import re

from tests.llm.llama import llama_server
from tests.llm.test_roles import dataset, play

FITS_THE_SCHEMA = re.compile("held no text|not numbers of entries|cited nothing")
"""The faults that an answer can have after the server has held it to our schema."""


def test_llama_cpp_takes_both_roles_calls_and_keeps_to_their_schemas(tmp_path):
    said = "Your refund has been issued."
    with llama_server(tmp_path) as url:
        played = play(dataset(max_turns=1), said, user_model="m", model_url=url)
        judged = play(dataset(max_turns=1), said, judge_model="m", model_url=url)
    for report, usage in ((played, played.models.user), (judged, judged.models.judge)):
        assert [each for each in report.findings if not FITS_THE_SCHEMA.search(each.message)] == []
        assert usage.input_tokens > usage.output_tokens > 0
