"""Standing between a client and a real server, and holding both to the contract.

The `relay` passes each exchange on, and `watching` judges it. That leaves the order of requests to
the mock's own `ClientAuditor`, and the answers to the observers in `invariants`. The `referee`
keeps the score and makes the report, and the `recorder` turns the user's lines into a dataset.
"""
