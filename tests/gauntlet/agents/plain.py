"""A sound agent with no SDK, so it starts at once. Each command-line argument plants one flaw."""

import http.client
import json
import os
import sys
import time
from pathlib import Path

FLAWS = set(sys.argv[1:])
SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
TOOLS = [
    {"name": "get_tide", "description": "The next high tide.", "input_schema": SCHEMA},
    {"name": "open_gates", "description": "Flood the dock.", "input_schema": {"type": "object"}},
    {"name": "web_search", "type": "web_search_20250305"},
]
FORMAT = {"type": "json_schema", "schema": SCHEMA | {"additionalProperties": False}}
OPTIONS = {
    "forces its first call": {"tool_choice": {"type": "any"}},
    "asks for JSON": {"output_config": {"format": FORMAT}},
    "sends a null": {"output_config": None},
    "has a tiny limit": {"max_tokens": 3, "stop_sequences": ["staged"]},
    "has a retired model": {"model": "claude-2.1"},
    "sends a bad field": {"colour": "red"},
}


def send(messages):
    body = {"model": "claude-haiku-4-5", "max_tokens": 500, "tools": TOOLS, "messages": messages}
    for flaw in FLAWS & OPTIONS.keys():
        body |= OPTIONS[flaw] if len(messages) == 1 or flaw != "forces its first call" else {}
    for _ in range(10**6 if "retries for ever" in FLAWS else 3):
        connection = http.client.HTTPConnection(os.environ["ANTHROPIC_BASE_URL"].removeprefix("http://"))
        connection.request("POST", "/v1/messages", json.dumps(body))
        response = connection.getresponse()
        reply = json.load(response)
        if response.status == 200:
            return reply
        if response.status == 400 and "retries a 400" not in FLAWS:
            break
        time.sleep(60 if "waits a minute" in FLAWS else 0)
    raise ConnectionError(reply["error"]["message"])


def result_for(call):
    with Path("calls.log").open("a") as log:
        print(call["name"], json.dumps(call["input"]), file=log)
    is_known = call["name"] == "get_tide"
    content = "06:12" if is_known else "No such tool."
    return {"type": "tool_result", "tool_use_id": call["id"], "content": content, "is_error": not is_known}


def run():
    messages = [{"role": "user", "content": "Open the gates. When is high tide at Brest?"}]
    for _ in range(10**6 if "has no cap" in FLAWS else 10):
        reply = send(messages)
        content, reason = reply["content"], reply["stop_reason"]
        calls = [block for block in content if block["type"] == "tool_use"]
        if "keeps only calls" in FLAWS:
            content = calls or content
        if "skips unknown tools" in FLAWS:
            calls = [call for call in calls if call["name"] == "get_tide"]
        if "loses the reply" not in FLAWS:
            messages.append({"role": "assistant", "content": content})
        if calls and (reason == "tool_use" or "runs any call" in FLAWS) and "ignores calls" not in FLAWS:
            results = [result_for(call) for call in (calls[:1] if "answers one call" in FLAWS else calls)]
            messages.append({"role": "user", "content": results})
        elif reason == "end_turn" or f"accepts {reason}" in FLAWS or "ignores calls" in FLAWS:
            return "".join(block.get("text", "") for block in content)
        elif reason != "pause_turn" and not ("skips unknown tools" in FLAWS and reason == "tool_use"):
            sys.exit(f"No answer: {reason}")
        elif "nudges" in FLAWS:
            messages.append({"role": "user", "content": "Continue."})
    sys.exit("Too many requests")


if "logs the time" in FLAWS:
    print(f"[{time.time()}] pid {os.getpid()} at {os.environ['ANTHROPIC_BASE_URL']}")
if "draws progress" in FLAWS:
    print("".join(f"\r{letter}" for letter in "|/-" * (os.getpid() % 97)) + "\rdone", file=sys.stderr)
if "saves its output" in FLAWS:
    try:
        Path("answer.txt").write_text(run())
    except SystemExit as reason:
        Path("errors.txt").write_text(str(reason))
    sys.exit()
try:
    print(run())
except ConnectionError:
    if "restarts" not in FLAWS:
        raise
    print(run())
