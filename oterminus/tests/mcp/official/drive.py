"""Takes the official Python client through a whole change, on the revision 2026-07-28."""

import asyncio
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.types import ElicitRequestParams, ElicitResult, Implementation

NAME = "python-check"
REPLACE = "replace notes.txt --text colour --with color"


async def drive(binary: str, home: Path) -> None:
    notes = home / "project" / "notes.txt"
    notes.parent.mkdir()
    notes.write_text("one colour\n")
    questions: list[str] = []

    async def person(_context: object, question: ElicitRequestParams) -> ElicitResult:
        """Says no to the first question, and yes to the rest."""
        questions.append(question.message)
        if len(questions) == 1:
            return ElicitResult(action="decline")
        return ElicitResult(action="accept", content={"confirm": True})

    server = StdioServerParameters(command=binary, args=["mcp"], cwd=notes.parent, env={"HOME": str(home)})
    info = Implementation(name=NAME, version="1")
    async with Client(server, client_info=info, elicitation_callback=person) as client:

        async def call(tool: str, outcome: str, **arguments: object) -> dict[str, Any]:
            result = await client.call_tool(tool, arguments)
            facts: dict[str, Any] = result.structured_content
            assert facts["outcome"] == outcome, result
            assert result.is_error == (outcome not in ("done", "planned")), result
            return facts

        assert client.protocol_version == "2026-07-28", client.protocol_version
        tools = [tool.name for tool in (await client.list_tools()).tools]
        assert tools == ["help", "inspect", "plan", "apply", "undo"], tools
        assert (await call("inspect", "done", request="cat notes.txt"))["stdout"] == "one colour\n"
        await call("inspect", "refused", request=REPLACE)

        for outcome, text in (("declined", "one colour\n"), ("done", "one color\n")):
            plan = await call("plan", "planned", request=REPLACE)
            await call("apply", outcome, handle=plan["handle"])
            assert "+ one color" in questions[-1], questions
            assert notes.read_text() == text

        await call("undo", "done")
        assert len(questions) == 3 and notes.read_text() == "one colour\n"

    records = (home / ".oterminus" / "audit.jsonl").read_text().splitlines()
    assert {json.loads(record)["client"] for record in records} == {NAME}


with tempfile.TemporaryDirectory() as folder:
    asyncio.run(drive(sys.argv[1], Path(folder)))
print("The Python client listed, inspected, planned, confirmed, applied and undid on 2026-07-28.")
