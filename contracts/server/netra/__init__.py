"""The trials for Netra's API. Its observer says why so many of its rules are only a SHOULD."""

from ..trials import trials_in
from . import assumed, runs

TRIALS = trials_in(runs, assumed)
