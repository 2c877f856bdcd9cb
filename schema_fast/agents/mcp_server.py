"""Serves a run's tools over the Model Context Protocol, on standard input and output. Slow to import."""

from base64 import b64encode
from importlib.metadata import version
from typing import Any

import anyio
from anyio.to_thread import run_sync
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from schema_fast.agents.guide import guide
from schema_fast.agents.serving import Served
from schema_fast.harness.tools import tools_of

GUIDE_NAME = "guide.md"


def serve(served: Served) -> None:
    """Returns when the client has gone."""
    # Some clients cut a server's instructions short, and the contract comes last.
    served.run.workspace.write(GUIDE_NAME, guide(served.run.settings))
    anyio.run(_serve, served)


async def _serve(served: Served) -> None:
    one_at_a_time = anyio.CapacityLimiter(1)
    offered = tools_of(served.run.settings)
    pointer = f"Before you play, read all of {GUIDE_NAME} with read_file. It says:\n\n"

    async def list_tools(context: Any, request: Any) -> types.ListToolsResult:
        tools = [
            types.Tool(name=name, description=tool.description(), input_schema=tool.parameters())
            for name, tool in offered.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        answer = await run_sync(served.call, request.name, request.arguments or {}, limiter=one_at_a_time)
        content: list[types.ContentBlock] = [types.TextContent(text=answer.output)]
        if answer.png:
            content.append(types.ImageContent(data=b64encode(answer.png).decode(), mime_type="image/png"))
        return types.CallToolResult(content=content, is_error=answer.is_error)

    server = Server(
        "schema-fast",
        version=version("schema-fast"),
        instructions=pointer * ("read_file" in offered) + guide(served.run.settings),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())
