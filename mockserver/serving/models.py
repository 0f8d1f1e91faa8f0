"""Giving a mock the models and the tape that the options name."""

import os
from collections.abc import Mapping

from simmock.mockserver.models.options import ModelOptions
from simmock.mockserver.simulation.conversation import rule_based_user
from simmock.mockserver.state.mock import Mock


def use_models(
    mock: Mock, options: ModelOptions, displaced: Mapping[str, str | None] | None = None
) -> None:
    """It replaces whatever an earlier call set up.

    If this process's variables already point at the mock, `displaced` holds their earlier values.
    """
    mock.user, mock.judge, mock.slow, mock.models = rule_based_user, None, False, None
    if options.tape is None and not options.has_roles:
        return
    from simmock.mockserver.models.hub import Models

    environ = {name: value for name, value in {**os.environ, **(displaced or {})}.items() if value}
    mock.models = Models(options, environ, mock.settings.token, lambda: _platform_keys(mock))
    mock.slow = options.has_roles


def _platform_keys(mock: Mock) -> list[str]:
    """An agent that fails may say its error, and the error may quote one of these."""
    journals = [each.journal.records for each in list(mock.workspaces.values())]
    return [key for records in journals if records for key in records[-1].credentials]
