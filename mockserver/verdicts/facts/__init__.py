"""Whether the agent stated each of a scenario's facts.

A `fact` is a list of claims. A message is cut into tokens once, as a `passage`. Each claim looks
there for its value (`typed`) or its words (`worded`), and then asks three things of each match:
what it is said of (`subjects`), whether it holds now and for real (`caveats`), and whether a word
nearby changes it (`qualifiers`). The weightiest of the `findings` goes into the `ledger`.
"""
