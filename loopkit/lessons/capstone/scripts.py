"""The two stand-alone assistants. The notebook prints them too, and a test keeps the copies equal."""

ON_YOUR_LOOP = """\
import sys

import anthropic
from dotenv import load_dotenv

from my_loop import run_agent

NOTES = {"note-004": "Opening hours: weekdays from 7 to 17."}
GET_NOTE = {
    "name": "get_note",
    "description": "Return the whole text of one note.",
    "input_schema": {
        "type": "object",
        "properties": {"note_id": {"type": "string"}},
        "required": ["note_id"],
    },
}

load_dotenv()
outcome = run_agent(
    anthropic.Anthropic(),
    "Show me note-004",
    [GET_NOTE],
    {"get_note": lambda note_id: NOTES[note_id]},
    model="claude-haiku-4-5",
    max_tokens=500,
    system="You help the staff of a bakery with their notes.",
)
if outcome.status != "done":
    sys.exit(f"No answer: {outcome.status}")
print(outcome.text)
"""

ON_THE_TOOL_RUNNER = '''\
import anthropic
from dotenv import load_dotenv

NOTES = {"note-004": "Opening hours: weekdays from 7 to 17."}


@anthropic.beta_tool
def get_note(note_id: str) -> str:
    """Return the whole text of one note."""
    return NOTES[note_id]


load_dotenv()
runner = anthropic.Anthropic().beta.messages.tool_runner(
    model="claude-haiku-4-5",
    max_tokens=500,
    system="You help the staff of a bakery with their notes.",
    tools=[get_note],
    messages=[{"role": "user", "content": "Show me note-004"}],
)
reply = runner.until_done()
print("".join(block.text for block in reply.content if block.type == "text"))
'''

SCRIPTS = {"notes_on_my_loop.py": ON_YOUR_LOOP, "notes_on_the_runner.py": ON_THE_TOOL_RUNNER}
