"""Standing between a client and a real server, and holding both to the contract.

Each exchange is shown to the `referee`, which makes the report. `watching` judges one exchange. It
leaves the order of requests to the mock's own `ClientAuditor`, and the answers to the observers in
`invariants`. The `recorder` turns the user's lines into a dataset.
"""
