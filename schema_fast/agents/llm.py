"""The thin loop: ask an LLM, run the tools that it calls, and tell it what they said. Slow to import."""

import os
from importlib.resources import files

from pydantic_ai.direct import model_request_sync
from pydantic_ai.exceptions import AgentRunError, UserError
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    SystemPromptPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters, infer_model
from pydantic_ai.tools import ToolDefinition

from schema_fast.core.errors import InputError
from schema_fast.harness.events import LlmReplied
from schema_fast.harness.run import Run
from schema_fast.harness.tools import TOOLS, call_tool

OPENING = "Begin by observing. If actions have been taken already, read your notes and your model as well."
NUDGE = "The game is not won yet. Carry on by calling a tool."
MAX_IDLE_REPLIES = 3
SHORTEST_KEY = 8


class LlmPlayer:
    """Makes its first request at once, so that a bad key or name is found before a game starts."""

    def __init__(self, name: str, max_requests: int) -> None:
        self._max_requests = max_requests
        self._requests = 0
        self._messages: list[ModelMessage] = []
        self._parameters = ModelRequestParameters(
            function_tools=[
                ToolDefinition(
                    name=tool.name, description=tool.description(), parameters_json_schema=tool.parameters()
                )
                for tool in TOOLS.values()
            ]
        )
        prompt = files("schema_fast.agents").joinpath("prompt.md").read_text(encoding="utf-8")
        try:
            self._model = infer_model(name)
            self._first_reply = self._ask([SystemPromptPart(prompt), UserPromptPart(OPENING)])
        except (UserError, AgentRunError, ImportError) as error:
            raise InputError(f"cannot use the LLM {name}: {_without_keys(error)}") from None

    def __call__(self, run: Run) -> str:
        """Returns why play stopped."""
        reply, idle = self._first_reply, 0
        while True:
            run.log.append(LlmReplied(reply.text or "", reply.usage.input_tokens, reply.usage.output_tokens))
            answers = [_answer(run, call) for call in reply.tool_calls if not run.gate.closed]
            idle = 0 if answers else idle + 1
            if run.gate.closed:
                return run.gate.closed
            if idle == MAX_IDLE_REPLIES:
                return f"the LLM called no tool in {idle} replies in a row"
            if self._requests >= self._max_requests:
                return f"the limit of {self._max_requests} requests to the LLM is reached"
            try:
                reply = self._ask(answers or [UserPromptPart(NUDGE)])
            except AgentRunError as error:
                return f"the LLM failed: {_without_keys(error)}"

    def _ask(self, parts: list[ModelRequestPart]) -> ModelResponse:
        self._requests += 1
        self._messages.append(ModelRequest(parts))
        reply = model_request_sync(
            self._model,
            self._messages,
            model_settings={"cache": True},
            model_request_parameters=self._parameters,
        )
        self._messages.append(reply)
        return reply


def _answer(run: Run, call: ToolCallPart) -> ModelRequestPart:
    answer = call_tool(run, call.tool_name, call.args_as_dict(), call.tool_call_id)
    return ToolReturnPart(
        call.tool_name, answer.output, call.tool_call_id, outcome="failed" if answer.is_error else "success"
    )


def _without_keys(error: Exception) -> str:
    """A server that rejects a key may quote it."""
    text = str(error)
    for variable, key in os.environ.items():
        if variable.endswith("_API_KEY") and len(key) >= SHORTEST_KEY:
            text = text.replace(key, f"${variable}")
    return text
