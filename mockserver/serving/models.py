"""Giving a mock the models and the tape that the options name."""

import os
from collections.abc import Mapping

from simmock.mockserver.models.options import ModelOptions
from simmock.mockserver.simulation.conversation import rule_based_user
from simmock.mockserver.state.mock import Mock


def use_models(mock: Mock, options: ModelOptions, environ: Mapping[str, str] = os.environ) -> None:
    """Call it once the datasets are loaded. It replaces whatever an earlier call set up."""
    mock.user, mock.judge, mock.slow, mock.models = rule_based_user, None, False, None
    if options.tape is None and not options.has_roles:
        return
    from simmock.mockserver.models.hub import Models

    mock.models = Models(options, environ, mock.settings.token, lambda: _platform_keys(mock))
    mock.slow = options.has_roles


def _platform_keys(mock: Mock) -> list[str]:
    """An agent that fails may say its error, and the error may quote one of these."""
    journals = [each.journal.records for each in list(mock.workspaces.values())]
    return [key for records in journals if records for key in records[-1].credentials]
