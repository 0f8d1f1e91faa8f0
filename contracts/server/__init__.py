"""Holding a server to the contract, through its public operations alone.

`check.py` is the way in, and `trials.py` says how a rule is written. What any traffic can show is
judged by the observers in `invariants`, and a trial only provokes it. What takes a wait or a
read-back, the trial judges itself, by raising `Broken`.

Nothing here may import the mock's lifecycle table or handlers, or it would share their mistakes.
"""
