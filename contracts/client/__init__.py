"""Holding a client to the contract.

A `plan` says what the server will do. `staging` plays it against the client, `judging` reads the
rules off what arrived, and `diagnosis` finds which part of a plan the client tripped on. `runner`
does all three for many plans at once. `check` runs the named plans in `cases`; the fuzzer makes up
its own.
"""
