"""Giving a mock the models and the tape that the options name."""

import os
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from ...datasets.criteria import EvaluatorChoice
from ...errors import InputError
from ...llm.options import FROM_DATASET, ModelOptions
from ...llm.tally import MODEL_NAMED
from ...state.mock import Mock
from ...user.conversation import Conversation, User, rule_based_user

if TYPE_CHECKING:
    from ...judge.finished import FinishedConversation
    from ...judge.verdict import Verdict
    from ...llm.hub import Models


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

    _check_named(mock, options)
    environ = {name: value for name, value in {**os.environ, **(displaced or {})}.items() if value}
    mock.models = Models(options, environ, test, mock.latest_keys, partial(_played, mock))
    if mock.models.tape:
        mock.models.proxy = TapeProxy(mock, mock.models, mock.models.tape)
    if options.has_roles:
        mock.user, mock.judge = partial(_user, mock.models), partial(_judge, mock.models)
        mock.slow = True


def _user(models: "Models", conversation: Conversation) -> User:
    from ...llm.client import ModelClient
    from ...user.model_user import ModelUser

    given, scenario = models.options.user_model, conversation.scenario
    if model := scenario.model if given == FROM_DATASET else given:
        return ModelUser(conversation, ModelClient(models, scenario.name, conversation.seed), model)
    if given:
        models.broke(MODEL_NAMED, "A scenario has no `model`, so the rules played its user.")
    return rule_based_user(conversation)


def _judge(models: "Models", conversation: "FinishedConversation") -> "Verdict":
    from ...judge.model_judge import ModelJudge
    from ...llm.client import ModelClient

    def model_for(choice: EvaluatorChoice) -> str | None:
        if models.options.judge_model != FROM_DATASET:
            return models.options.judge_model
        if not choice.model and choice.use in ("goal_fulfillment", "guideline_adherence"):
            models.broke(MODEL_NAMED, f"{choice.use} has no `model`, so only the rules judged it.")
        return choice.model

    client = ModelClient(models, conversation.scenario.name, conversation.seed)
    return ModelJudge(client, model_for)(conversation)


def _check_named(mock: Mock, options: ModelOptions) -> None:
    datasets = [listing.dataset for listing in mock.catalog]
    scenarios = (each for dataset in datasets for each in dataset.scenarios)
    evaluators = (each for dataset in datasets for each in dataset.evaluators or ())
    for option, given, noun, parts in (
        ("--user-model", options.user_model, "scenario", scenarios),
        ("--judge-model", options.judge_model, "evaluator", evaluators),
    ):
        if given == FROM_DATASET and datasets and not any(each.model for each in parts):
            raise InputError(f"{option} dataset: no {noun} has a `model`. Add one, or give a name.")


def _played(mock: Mock) -> dict[str, bool]:
    with mock.lock:
        datasets = [listing.dataset for listing in mock.catalog]
        chats = (chat for each in mock.all_workspaces for chat in each.chats.values())
        played = [chat.label for chat in chats if chat.conversation and chat.conversation.turns]
    loaded = (f"{data.name} / {each.name}" for data in datasets for each in data.scenarios)
    return dict.fromkeys(loaded, False) | dict.fromkeys(played, True)
