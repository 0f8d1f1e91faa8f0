"""Holding a client to the contract.

A `plan` says what the server will do. `staging` plays it against the client, `breaches` finds the
rules that the client broke, and `trial` finds what in the plan it tripped on. `runner` does all
three for many plans at once. `check` runs the named `cases`, and `fuzz` makes up its own.
"""
