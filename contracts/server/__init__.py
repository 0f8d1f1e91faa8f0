"""Holding a server to the contract, through its public operations alone.

`check.py` is the way in. Each rule is a function that drives a platform's `Driver` and raises
`Broken`. Three kinds share that form: requests that Schemathesis generates, named rules, and a
Hypothesis state machine.

Nothing here may import the mock's lifecycle table or handlers, or it would share their mistakes.
"""
