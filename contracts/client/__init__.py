"""Holding a client to the contract.

A `plan` says what the server will do. `staging` plays it against the client, which gives
`observations`, and `trial` finds the `rules` that they break. `check` does that for many plans at
once: the named or saved `cases`, or those that `fuzzing` draws from `strategies`.
"""
