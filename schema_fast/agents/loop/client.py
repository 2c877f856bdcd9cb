"""One LLM, behind its provider's own client."""

import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from urllib.parse import urlsplit

from anyio.from_thread import start_blocking_portal
from msgspec import structs
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import (
    ModelAPIError,
    ModelContextWindowExceededError,
    ModelInvalidResponseError,
    ModelQuotaExceededError,
    UserError,
)
from pydantic_ai.messages import InstructionPart, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from schema_fast.agents.loop.budget import before_request
from schema_fast.agents.loop.clock import Clock
from schema_fast.agents.loop.conversation import Conversation
from schema_fast.agents.loop.errors import (
    LLM_FAILED,
    LLM_UNUSABLE,
    REJECTED,
    ContextFull,
    Failure,
    PicturesRefused,
    Rejection,
    Stop,
)
from schema_fast.agents.loop.keys import without_keys
from schema_fast.agents.loop.messages import messages_of, row_of
from schema_fast.agents.loop.prices import cost_of, has_price
from schema_fast.agents.loop.prompts import Role, role_of
from schema_fast.agents.loop.retries import describe, patiently
from schema_fast.core.errors import InputError
from schema_fast.harness.events import LlmReplied, LlmTold
from schema_fast.harness.profile import Profile
from schema_fast.harness.tools import Tool

# Longer conversations cost more for each step, and are followed less well.
_LONGEST_CONTEXT = 200_000
# How llama.cpp, LM Studio and older Claude models say it, which pydantic-ai does not recognise.
_TOO_LONG = re.compile(r"context[ _](size|length|window|limit)", re.IGNORECASE)
_TOO_LARGE, _RATE_LIMITED = 413, 429
_BAD_REQUEST = (400, 422)
_ABOUT_PICTURES = re.compile(r"image|multimodal|vision\b", re.IGNORECASE)
_ADVICE_TO_PROGRAMMERS = re.compile(r"\s*To try Pydantic AI.*", re.DOTALL)
_CHECK = LlmTold(
    "check", "message", "This is a test of the connection. Reply with one word, and call no tool."
)
_CHECK_PATIENCE = 10.0


class Client:
    """`proven` says that the LLM has answered. `context` is how many tokens a conversation may hold."""

    def __init__(self, settings: Profile) -> None:
        self.settings = settings
        try:
            self._model = _model(settings)
        except (UserError, ImportError, ValueError) as error:
            raise self._unusable(_ADVICE_TO_PROGRAMMERS.sub("", str(error))) from None
        if settings.max_cost is not None and not has_price(self._model, settings.prices):
            raise self._unusable("it has no known price, so --max-cost cannot be kept: give --prices IN OUT")
        self.proven, self.clock = False, Clock(settings.max_minutes)
        self.context = settings.context or min(
            self._model.context_window or _LONGEST_CONTEXT, _LONGEST_CONTEXT
        )
        self._takes_pictures = True
        # An event loop in a thread of its own serves any caller, even one that is inside another loop.
        self._stack = ExitStack()
        self._portal = self._stack.enter_context(start_blocking_portal())
        self._stack.enter_context(self._portal.wrap_async_context_manager(self._model))

    def close(self) -> None:
        self._stack.close()

    def explain(self, stop: Stop) -> str:
        """Why play stopped. Raises InputError instead if the LLM has been of no use from the start."""
        if not isinstance(stop, Failure):
            return str(stop)
        host = urlsplit(self._model.base_url or "").netloc.rpartition("@")[2]
        why = f"{stop} (at {host})" + f"; {REJECTED}" * isinstance(stop, Rejection)
        if self.proven:
            return f"{LLM_FAILED}: {why}"
        raise self._unusable(why) from None

    def ask(
        self, conversation: Conversation, notify: Callable[[str], None], role: Role | None = None
    ) -> LlmReplied:
        """With no `role`, it is a player or a sub-agent that is asked. Raises Stop if there is no reply."""
        before_request.get()(has_price(self._model, self.settings.prices))
        try:
            reply = patiently(partial(self._request, conversation, role), self.clock, notify, self.proven)
        except PicturesRefused as refusal:
            notify(f"the LLM takes no pictures, so it gets the text alone: {refusal}")
            self._takes_pictures = False
            return self.ask(conversation, notify, role)
        self.proven = True
        return row_of(reply, conversation.agent, cost_of(reply, self._model, self.settings.prices))

    def check(self) -> LlmReplied:
        """Makes a request like a sub-agent's first, and returns its counts. Raises InputError."""
        request = partial(self._request, Conversation(_CHECK.agent, [_CHECK]))
        try:
            reply = patiently(request, self.clock, lambda _: None, self.proven, _CHECK_PATIENCE)
        except Stop as stop:
            raise InputError(f"{self.explain(stop)} before the LLM has answered") from None
        self.proven = True
        row = row_of(reply, _CHECK.agent, cost_of(reply, self._model, self.settings.prices))
        return structs.replace(row, text="", calls=0, message=None)

    def _unusable(self, reason: object) -> InputError:
        return InputError(without_keys(f"{LLM_UNUSABLE} {self.settings.llm}: {reason}"))

    def _request(self, conversation: Conversation, role: Role | None = None) -> ModelResponse:
        role = role or role_of(conversation.agent, self.settings)
        effort, timeout = self.settings.effort, min(self.settings.llm_timeout, self.clock.seconds_left())
        options = ModelSettings(
            cache=True,
            thinking=effort != "none" and (effort or True),
            max_retries=0,
            timeout=self.settings.llm_timeout,
            request_timeout=timeout,
        )
        parameters = ModelRequestParameters(
            instruction_parts=[InstructionPart(role.prompt)],
            function_tools=_definitions(role.tools.values()),
        )
        messages = self._model.prepare_messages(messages_of(conversation, self._takes_pictures), parameters)
        send = partial(model_request, model_settings=options, model_request_parameters=parameters)
        answer = self._portal.start_task_soon(send, self._model, messages)
        try:
            return answer.result()
        except ModelAPIError as error:
            if kind := _rejection(error, self._takes_pictures and conversation.has_pictures):
                raise kind(describe(error)) from None
            raise
        except (UserError, ValueError) as error:
            raise Rejection(describe(error)) from None
        except (AttributeError, LookupError, TypeError) as error:
            # The clients take a reply's shape on trust.
            raise ModelInvalidResponseError(self._model.model_name, f"a garbled reply: {error}") from None
        finally:
            answer.cancel()  # After Ctrl-C, the request would otherwise go on.


def _rejection(error: ModelAPIError, has_pictures: bool) -> type[Rejection] | None:
    """What the provider has against the request itself, if anything."""
    status, said = getattr(error, "status_code", None), str(error.body)
    is_bad = status in _BAD_REQUEST and not isinstance(error, ModelQuotaExceededError)
    if isinstance(error, ModelContextWindowExceededError) or status == _TOO_LARGE:
        return ContextFull
    if is_bad and _TOO_LONG.search(said):
        return ContextFull
    # llama.cpp says this with a status of 500, which would pass for an outage.
    if has_pictures and status != _RATE_LIMITED and _ABOUT_PICTURES.search(said):
        return PicturesRefused
    return Rejection if is_bad else None


def _model(settings: Profile) -> Model:
    model = infer_model(settings.llm or "")
    if settings.effort is None or model.profile.get("supports_thinking"):
        return model
    # pydantic-ai would drop the effort for a model that it does not know. The server is the better judge.
    rebuild: Callable[..., Model] = type(model)
    return rebuild(model.model_name, provider=model.provider, profile={"supports_thinking": True})


def _definitions(tools: Iterable[type[Tool]]) -> list[ToolDefinition]:
    return [
        ToolDefinition(
            name=tool.name, description=tool.description(), parameters_json_schema=tool.parameters()
        )
        for tool in tools
    ]
