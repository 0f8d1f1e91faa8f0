"""Giving a mock the models and the tape that the options name."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...datasets.evaluator import EvaluatorChoice
from ...datasets.model import Dataset, Scenario
from ...errors import InputError
from ...llm.options import FROM_DATASET, ModelOptions
from ...state.mock import Mock
from ...user.conversation import Conversation, User, rule_based_user

if TYPE_CHECKING:
    from ...judge.finished import FinishedConversation
    from ...judge.verdict import Verdict
    from ...llm.client import ModelClient


def use_models(
    mock: Mock,
    options: ModelOptions,
    displaced: Mapping[str, str | None] | None = None,
    test: str = "",
) -> None:
    """It replaces whatever an earlier call set up.

    If this process's variables already point at the mock, `displaced` holds their earlier values.
    """
    mock.user, mock.judge, mock.slow, mock.models = rule_based_user, None, False, None
    if options.tape is None and not options.has_roles:
        return
    from ...llm.hub import Models
    from .taping import TapeProxy

    _check_named(options, [listing.dataset for listing in mock.catalog])
    environ = {name: value for name, value in {**os.environ, **(displaced or {})}.items() if value}
    mock.models = Models(options, environ, mock.settings.token, _Stage(mock), test)
    if tape := mock.models.tape:
        mock.models.proxy = TapeProxy(mock.models, tape, mock.settings.token)
    if options.has_roles:
        cast = _Cast(options, mock.models.client)
        mock.user, mock.judge, mock.slow = cast.user, cast.judge, True


class _Cast:
    """Which model plays which part. Where `dataset` finds none, the rules do, with a warning."""

    def __init__(self, options: ModelOptions, client: "ModelClient") -> None:
        self._options = options
        self._client = client

    def user(self, conversation: Conversation) -> User:
        from ...user.model_user import ModelUser

        if model := self._user_model(conversation.scenario):
            client = self._client.during(conversation.scenario.name, conversation.seed)
            return ModelUser(conversation, client, model)
        if self._options.user_model:
            self._client.warn_unnamed("A scenario has no `model`, so the rules played its user.")
        return rule_based_user(conversation)

    def judge(self, conversation: "FinishedConversation") -> "Verdict":
        from ...judge.model_judge import ModelJudge

        client = self._client.during(conversation.scenario.name, conversation.seed)
        return ModelJudge(client, self.judge_model)(conversation)

    def judge_model(self, choice: EvaluatorChoice) -> str | None:
        if self._options.judge_model != FROM_DATASET:
            return self._options.judge_model
        if not choice.model and choice.use in ("goal_fulfillment", "guideline_adherence"):
            self._client.warn_unnamed(f"{choice.use} has no `model`, so only the rules judged it.")
        return choice.model

    def _user_model(self, scenario: Scenario) -> str | None:
        given = self._options.user_model
        return scenario.model if given == FROM_DATASET else given


def _check_named(options: ModelOptions, datasets: list[Dataset]) -> None:
    scenarios = (each for dataset in datasets for each in dataset.scenarios)
    evaluators = (each for dataset in datasets for each in dataset.evaluators or ())
    for option, given, noun, parts in (
        ("--user-model", options.user_model, "scenario", scenarios),
        ("--judge-model", options.judge_model, "evaluator", evaluators),
    ):
        if given == FROM_DATASET and datasets and not any(each.model for each in parts):
            raise InputError(f"{option} dataset: no {noun} has a `model`. Add one, or give a name.")


class _Stage:
    def __init__(self, mock: Mock) -> None:
        self._mock = mock

    def waiting(self) -> dict[tuple[str, int], str]:
        with self._mock.lock:
            return {
                (chat.label, chat.conversation.seed): chat.conversation.line
                for workspace in self._mock.workspaces.values()
                for chat in workspace.talking
                if chat.conversation and not chat.user_done
            }

    def seed(self) -> int:
        return self._mock.seed_of(self._mock.selection.repeats[0])

    def played(self) -> set[str]:
        with self._mock.lock:
            chats = (chat for each in self._mock.all_workspaces for chat in each.chats.values())
            return {chat.label for chat in chats if chat.conversation and chat.conversation.turns}

    def loaded(self) -> set[str]:
        with self._mock.lock:
            datasets = [listing.dataset for listing in self._mock.catalog]
        return {
            f"{each.name} / {scenario.name}" for each in datasets for scenario in each.scenarios
        }

    def keys(self) -> list[str]:
        """An agent that fails may say its error, and the error may quote one of these."""
        journals = [each.journal.records for each in list(self._mock.workspaces.values())]
        return [key for records in journals if records for key in records[-1].credentials]
