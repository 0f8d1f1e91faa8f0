"""Holding a client to the contract.

A `plan` says what the server will do. `staging` plays it against the client, `breaches` finds the
rules that the client broke, and `diagnosis` finds which of the plan's `edge_cases` it tripped on.
`runner` does all three for many plans at once. `check` runs the named plans in `cases`; the fuzzer
makes up its own.
"""
