"""The rule-based user, which speaks when no rule or script does.

`agenda` reads the goal into items, with `grammar` and `phrasing`. On each turn `wishes` notes where
they stand, `answers` and `choices` meet the agent's questions, `simulated_user` decides on the
moves, and `voice` puts them into words.
"""
