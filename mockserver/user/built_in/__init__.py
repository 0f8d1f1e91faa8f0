"""The user that rules play: good at giving data, and candid about the rest.

A goal is put in the `first_person` and read into an `agenda`. On each turn the `speaker` takes its
`answers` to what was asked, or else takes the lead, and the `voice` puts that into words.
"""
