"""Standing between a client and a real server, and holding both to the contract.

`relay` passes the bytes on, and shows each exchange to the `referee`, which makes the report.
`watching` judges one exchange. It leaves the order of requests to the mock's own `ClientAuditor`,
and what an answer says to `answers`. The `recorder` turns the user's lines into a dataset.
"""
