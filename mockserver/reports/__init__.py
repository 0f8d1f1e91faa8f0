"""The report of an agent's run.

`building` makes the `model` from a mock's state, and `merging` from the reports of shards. The
`gate`, with its `baseline`, and the `snapshots` decide whether it passes. `terminal`, `junit` and
`markdown` write it.
"""
