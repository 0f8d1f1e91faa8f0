"""Calls to a language model, and the tape that records and replays them.

| Module | Job |
|---|---|
| `options` | What the user asked for |
| `requests` | A call in the form that identifies it, and how two such forms differ |
| `responses` | Whether an answer is whole, what it cost, and hiding keys in it |
| `providers` | Their variables and paths, and where a call is sent |
| `entries` | One recorded call, and which of several identical calls it was |
| `tape` | The folder of recorded calls |
| `client` | The calls of the simulated user and the judge |
| `tally` | What was called and what went wrong, for the report |
| `hub` | All of that, put together for one mock |

`http/serving/taping.py` answers the agent's own calls over HTTP.
"""
