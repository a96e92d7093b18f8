"""What the doctor says. For each rule: its notebook, the problem, the usual bug behind it, and the fix."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Advice:
    rule: str
    notebook: str
    problem: str
    bug: str
    fix: str
    when: str = ""  # A pattern in the API's error. A rule's narrower entries come before its general one.


def advice_for(rule: str, error: str) -> Advice:
    return next(advice for advice in ADVICE if advice.rule == rule and re.search(advice.when, error))


VERDICTS = {
    "rejected": "Rejected: the API would answer with an error.",
    "harmful": "Harmful: the API would accept this, but it shows a bug in the loop.",
    "fine": "Fine: no known rule is broken, and no known loop bug shows.",
}

REMARKS = {
    "bare": "Only the messages were given, so the model, tools and other parameters were not checked.",
    "unknown_model": "The model {model!r} is not known here, so its limits were not checked. It may be new. "
    "If it is misspelt or retired, the API answers 404.",
    "sampling": "API version 2026-10-21, which the SDK sends, rejects {names}. Older versions do not.",
    "no_tools": "The history holds calls but the request declares no tools, so the model can make no more.",
    "no_description": "The tool {name!r} has no description, which is what the model chooses a tool by.",
}

ADVICE = (
    Advice(
        "unanswered_call",
        "06-returning-results",
        "A call has no result.",
        "The loop stored the reply and then stopped short: a cancel, an exception, or a cap on rounds.",
        "Answer every `tool_use` in the very next message. A call that you did not run gets a result "
        "with `is_error` true that says why.",
    ),
    Advice(
        "batch_partly_answered",
        "08-parallel-calls",
        "A reply made several calls, and only some have a result.",
        "The loop takes only the first call, or skips those that failed or found nothing.",
        "Go through every `tool_use` block of the reply, and send one result for each, all in one message.",
    ),
    Advice(
        "result_not_first",
        "06-returning-results",
        "A call's result is there, but something else comes before it.",
        "A note, some context or another message was slipped in between the call and its result.",
        "Open the next user message with all the `tool_result` blocks. Put standing context in `system`.",
    ),
    Advice(
        "unexpected_result",
        "15-truncation",
        "The history opens with a result whose call is gone.",
        "The history was trimmed to its last few messages, and the cut fell between a call and its "
        "result. Or only the results were sent.",
        "Send the whole history. If you must trim, cut only just before a user message that holds no "
        "results.",
        when=r"^messages\.0\.content\.0:",
    ),
    Advice(
        "unexpected_result",
        "13-pause-turn",
        "A result answers a server tool's call.",
        "The loop treats `server_tool_use` as one of its own calls.",
        "Answer `tool_use` blocks only. After `pause_turn`, append the reply and send the history again.",
        when="srvtoolu_",
    ),
    Advice(
        "unexpected_result",
        "06-returning-results",
        "A result has no call in the message before it.",
        "The assistant turn was not stored, only its text was, or the result carries the wrong id.",
        "Append `reply.content` whole as the assistant turn, then the results, each with its own "
        "call's `id`.",
    ),
    Advice(
        "duplicate_call",
        "06-returning-results",
        "One turn holds the same call id twice.",
        "The reply was appended twice, or once for each call in it.",
        "Append the reply once, outside the loop over its calls.",
    ),
    Advice(
        "duplicate_result",
        "06-returning-results",
        "One call has two results.",
        "Results were saved twice, as when a chat resumes or a tool is retried, or the list of "
        "results is appended as it grows.",
        "Keep one result for each call id, and append the list once.",
    ),
    Advice(
        "block_in_wrong_role",
        "06-returning-results",
        "A block is in the wrong speaker's message.",
        "The roles were swapped when the turn was stored.",
        "Calls and thinking go in `assistant` messages. Results and images go in `user` messages.",
    ),
    Advice(
        "unexpected_role",
        "06-returning-results",
        "A message has a role that this API does not know.",
        "The history is in another vendor's format.",
        "Use `user` and `assistant`. A tool's output is a `tool_result` block in a `user` message.",
    ),
    Advice(
        "misplaced_system_turn",
        "01-conversations",
        "A `system` message stands where it may not.",
        "The system prompt was put in `messages`, as other vendors have it.",
        "Pass it as the top-level `system` parameter.",
    ),
    Advice(
        "no_messages",
        "01-conversations",
        "There are no messages.",
        "The request went out before the question was appended, or trimming removed everything.",
        "Send at least one user message.",
    ),
    Advice(
        "empty_user_turn",
        "07-the-loop",
        "A user turn is empty.",
        "The loop appended an empty list of results after a reply with no calls, or sent blank input.",
        "Send results only when `stop_reason` is `tool_use`, and skip blank input.",
    ),
    Advice(
        "empty_text",
        "09-wrong-endings",
        "A text block has no text.",
        "An empty reply, or a call with no words before it, was rebuilt by hand with a blank text block.",
        "Store `reply.content` as it came, and store nothing when it is empty.",
    ),
    Advice(
        "empty_system_text",
        "01-conversations",
        "A system block has no text.",
        "A template for the system prompt came out empty.",
        "Leave out the empty block.",
    ),
    Advice(
        "bad_result_content",
        "12-tool-errors",
        "An error result says nothing.",
        "The content is `str(error)`, which is empty for some exceptions, such as a timeout.",
        "Include the exception's type, and what the model could try instead.",
        when="cannot be empty",
    ),
    Advice(
        "bad_result_content",
        "12-tool-errors",
        "An error result holds more than text.",
        "A failing tool returned a screenshot or a document along with its message.",
        "Send only text when `is_error` is true.",
        when="all content",
    ),
    Advice(
        "bad_result_content",
        "12-tool-errors",
        "A result holds an image or a cache mark that the API does not take.",
        "The tool's blocks were passed on with a fixed media type, or each was marked for caching.",
        "Take the media type from the image itself. Put `cache_control` on the result, not inside it.",
        when="media type|cache_control",
    ),
    Advice(
        "bad_result_content",
        "12-tool-errors",
        "A result holds a text block with no text.",
        "A tool that printed nothing had its output wrapped in a text block.",
        "Say so in words, or leave `content` out.",
    ),
    Advice(
        "mislabelled_image",
        "03-content-blocks",
        "An image is not of the type that it declares.",
        "The media type is fixed in the code, or taken from the file's name.",
        "Take it from the image itself.",
    ),
    Advice(
        "unexpected_server_result",
        "13-pause-turn",
        "A server tool's result has lost its call.",
        "Blocks were filtered or trimmed, or a second pause overwrote the first.",
        "Append every paused reply whole, and keep all of its blocks.",
    ),
    Advice(
        "abandoned_server_call",
        "13-pause-turn",
        "A server tool's call was left open, and then the user spoke.",
        "After `pause_turn` the loop added a nudge, or took the pause for the end.",
        "Append the paused reply and send the history again, with no new text.",
    ),
    Advice(
        "server_tool_dropped",
        "13-pause-turn",
        "A paused call's tool is no longer declared.",
        "The request that resumes the turn has different `tools`.",
        "Send the same `tools` on every request of the run.",
    ),
    Advice(
        "unsigned_thinking",
        "03-content-blocks",
        "A thinking block has an empty signature.",
        "It was rebuilt by hand, or from a stream without its `signature_delta`.",
        "Send thinking blocks back exactly as they came.",
    ),
    Advice(
        "thinking_out_of_order",
        "15-truncation",
        "A turn ends in the middle of thinking.",
        "A reply that was cut off, or stripped of its other blocks, was stored.",
        "Drop that turn, and ask again with a higher `max_tokens`.",
        when="final block",
    ),
    Advice(
        "thinking_out_of_order",
        "03-content-blocks",
        "A turn's thinking does not come first.",
        "The blocks were sorted or rebuilt when the turn was stored.",
        "Append `reply.content` in the order in which it came.",
    ),
    Advice(
        "bad_prefill",
        "15-truncation",
        "The last assistant turn ends in whitespace.",
        "A cut-off reply was sent back as it was, for the model to continue.",
        "Strip the end of its text, or follow it with a user message.",
        when="trailing",
    ),
    Advice(
        "bad_prefill",
        "15-truncation",
        "The history ends on the assistant, and this model does not continue a turn.",
        "The loop went round again after a finished or cut-off reply with nothing new to say.",
        "End on a user message: the results, the next question, or a request to go on.",
    ),
    Advice(
        "request_too_large",
        "15-truncation",
        "The request is over 32 MB.",
        "Images or documents pile up in the history, and all of them go out again with every call.",
        "Drop old attachments from the history, or refer to them by URL or file id.",
    ),
    Advice(
        "prompt_too_long",
        "15-truncation",
        "The history no longer fits the context window, by the simulator's estimate.",
        "Every turn and every large result is resent, and nothing is ever trimmed.",
        "Shorten results, and drop or summarise old turns without splitting a call from its result.",
    ),
    Advice(
        "half_a_character",
        "12-tool-errors",
        "Some text holds half of an emoji.",
        "A result was cut to a length in UTF-16 units, or decoded with the wrong encoding.",
        "Cut at a character boundary, or replace what cannot be encoded before you send it.",
    ),
    Advice(
        "max_tokens_too_high",
        "15-truncation",
        "`max_tokens` is more than this model can write.",
        "It is raised after each cut-off with no ceiling, or was chosen for another model.",
        "Cap it at the limit that the error names.",
    ),
    Advice(
        "sampling_parameter",
        "02-whole-response",
        "A sampling parameter is out of range.",
        "The value comes from another vendor's scale.",
        "Leave it out. The current API version takes none.",
    ),
    Advice(
        "blank_stop_sequence",
        "16-stop-sequences",
        "A stop sequence is only whitespace.",
        "A bare newline is used to get one line.",
        "Use a marker with a visible character, or take the first line yourself.",
    ),
    Advice(
        "invalid_schema",
        "05-tool-definitions",
        "A tool's schema is not one that the API takes.",
        "It uses Python's type names, a union at the top level or an odd key, or it is strict but open.",
        "Write one JSON Schema of type `object`, and change what the error names.",
    ),
    Advice(
        "unenforceable_schema",
        "10-tool-choice",
        "A strict tool or an output format has a schema that the API cannot enforce.",
        "The schema has bounds, `oneOf`, recursion, or an object that allows extra keys.",
        "Set `additionalProperties` to false on every object. Move bounds into `description`, and check "
        "them in your code. `anthropic.transform_schema` does both changes to the schema.",
    ),
    Advice(
        "misbound_thinking",
        "03-content-blocks",
        "Something before this thinking block has changed since the model wrote it.",
        "The history was trimmed or edited, `system` or `tools` changed, or a thinking block was left out.",
        "Only append. After any other change, remove every thinking block from the history.",
    ),
    Advice(
        "effort_unsupported",
        "02-whole-response",
        "This model does not have this effort level, or has it only with thinking on.",
        "The model changed and `output_config.effort` did not.",
        "Leave `effort` out, or use a level that the model has.",
    ),
    Advice(
        "duplicate_tool_name",
        "05-tool-definitions",
        "Two tools share a name.",
        "Tools are appended on every round, or two sources each bring the same name.",
        "Build the list once, and give each tool its own name.",
    ),
    Advice(
        "schemas_too_large",
        "05-tool-definitions",
        "Too many tools are strict.",
        "`strict` is set on every tool by default.",
        "Keep it for the tools whose arguments must be exact.",
    ),
    Advice(
        "forced_tool_missing",
        "10-tool-choice",
        "`tool_choice` forces a tool that is not declared.",
        "The tool was renamed, or `tools` was left off this request.",
        "Declare the tool, or leave `tool_choice` out.",
    ),
    Advice(
        "forced_tool_unsupported",
        "10-tool-choice",
        "This model cannot be forced to call a tool.",
        "The code was written for an older model.",
        "Use `auto`, ask for the tool in the prompt, and check that the call came.",
    ),
    Advice(
        "forced_tool_with_thinking",
        "10-tool-choice",
        "A tool is forced while budget thinking is on.",
        "The two settings were added in different places.",
        "Use `auto`, or turn thinking off for this request.",
    ),
    Advice(
        "thinking_unsupported",
        "03-content-blocks",
        "This model does not have this kind of thinking.",
        "The model changed and the `thinking` setting did not.",
        "Leave `thinking` out, or use a kind that the model has.",
    ),
    Advice(
        "thinking_budget_too_high",
        "15-truncation",
        "The thinking budget leaves no room for an answer.",
        "`max_tokens` was taken to count only the visible reply.",
        "Set `max_tokens` well above `budget_tokens`.",
    ),
    Advice(
        "too_many_cache_marks",
        "07-the-loop",
        "More than four blocks carry `cache_control`.",
        "Each round marks its newest block, and the old marks stay in the history.",
        "Remove the old mark when you add one.",
    ),
    Advice(
        "malformed_field",
        "12-tool-errors",
        "A result's content is neither a string nor a list of blocks.",
        "The tool's return value, such as a dict, a number or a tuple, went in as it was.",
        "Send `json.dumps(value)`. Report a failure with `is_error`, beside the content.",
        when=r"tool_result\.content",
    ),
    Advice(
        "malformed_field",
        "06-returning-results",
        "A result block is malformed.",
        "It was written with another vendor's field names, or a value of the wrong type.",
        "Give it `type`, the call's id as `tool_use_id`, `content`, and `is_error` as true or false.",
        when=r"\.tool_result\.",
    ),
    Advice(
        "malformed_field",
        "03-content-blocks",
        "A call's arguments are not an object.",
        "They were stored as a JSON string, as another vendor has it, or as null.",
        "Keep `input` as the dict that came. A call with no arguments has `{}`.",
        when=r"tool_use\.input",
    ),
    Advice(
        "malformed_field",
        "03-content-blocks",
        "A thinking block is not as it came.",
        "The turn was rebuilt by hand, and the signature was lost on the way.",
        "Append `reply.content` whole.",
        when=r"content\.\d+\.(redacted_)?thinking\.",
    ),
    Advice(
        "malformed_field",
        "03-content-blocks",
        "A message's content is malformed.",
        "Blocks were rebuilt by hand, dumped with fields that the API never sent, or not put in a list.",
        "Content is a string or a list of typed blocks. For a reply, append `reply.content` as it is.",
        when=r"^messages\.\d+\.content",
    ),
    Advice(
        "malformed_field",
        "02-whole-response",
        "A message is not just a role and its content.",
        "The whole response was appended, a list was appended where it should extend, or the format "
        "is another vendor's.",
        'Append `{"role": "assistant", "content": reply.content}`.',
        when="^messages",
    ),
    Advice(
        "malformed_field",
        "11-one-at-a-time",
        "`disable_parallel_tool_use` is at the top level.",
        "It was taken for a parameter of the request.",
        "Put it inside `tool_choice`.",
        when="^disable_parallel_tool_use",
    ),
    Advice(
        "malformed_field",
        "10-tool-choice",
        "`tool_choice` is malformed.",
        "It is a bare string, or uses another vendor's words.",
        "Send an object whose `type` is `auto`, `any`, `none`, or `tool` with a `name`.",
        when="^tool_choice",
    ),
    Advice(
        "malformed_field",
        "05-tool-definitions",
        "A tool definition is malformed.",
        "It is in another vendor's format, lacks its schema, or carries your own fields. `tools=None` "
        "is sent as null.",
        "Send a list, each tool with a `name`, a `description` and an `input_schema` of type `object`.",
        when="^tools",
    ),
    Advice(
        "malformed_field",
        "01-conversations",
        "A parameter is missing, unknown or of the wrong type.",
        "It is misspelt, comes from another vendor's API, or is `None` where it should be left out.",
        "Change what the error names. Every request needs `model`, `max_tokens` and `messages`.",
    ),
    Advice(
        "unflagged_failure",
        "12-tool-errors",
        "A result reads like a failure, but is not marked as one.",
        "The `except` branch returns the message as if it were the tool's output.",
        "Set `is_error` to true, so that the model does not take it for data.",
    ),
    Advice(
        "repr_as_result",
        "12-tool-errors",
        "A result is a printed object, not the data in it.",
        "The return value went through `str()`, or a coroutine was never awaited.",
        "Send plain text or `json.dumps(value)`.",
    ),
    Advice(
        "results_split_up",
        "08-parallel-calls",
        "The results of one batch are in separate messages.",
        "The append sits inside the loop over the calls. The docs warn that this teaches the model to "
        "stop batching.",
        "Collect the results in a list, and append one user message.",
    ),
    Advice(
        "filler_after_results",
        "06-returning-results",
        "The loop adds text after its results.",
        "A note or reminder is appended each round. The model can come to wait for it, and end its "
        "turn with nothing.",
        "Send the results alone. Put standing instructions in `system`.",
    ),
    Advice(
        "same_call_again",
        "09-wrong-endings",
        "The same call got the same result three times for one question.",
        "The result does not tell the model what to do next, and nothing in the loop notices that it "
        "is stuck.",
        "Make empty and failed results say so, and stop the run when a call repeats.",
    ),
    Advice(
        "incomplete_call_run",
        "15-truncation",
        "A call that lacks required arguments was run.",
        "The reply was cut off by `max_tokens`, and the loop looked at its blocks but not at its stop "
        "reason.",
        "Run no calls from a cut-off reply: ask again with more room. Check arguments before you run a tool.",
    ),
    Advice(
        "forced_for_ever",
        "10-tool-choice",
        "A call is still forced after the results are in, and no tool ends the run.",
        "`tool_choice` is set once and sent with every request, so the model can never answer.",
        "Force the first request only, then go back to `auto`.",
    ),
    Advice(
        "large_result_resent",
        "01-conversations",
        "A very large result is resent with every request.",
        "The tool returns all that it found, and you pay for it again each round.",
        "Return only what the model needs, or shorten the result once it has been read.",
    ),
    Advice(
        "thinking_dropped",
        "03-content-blocks",
        "Thinking is on, but the turn in progress has no thinking block.",
        "Only text and calls were kept. The model loses its reasoning, and older models reject the request.",
        "Append `reply.content` whole.",
    ),
    Advice(
        "empty_turn",
        "09-wrong-endings",
        "An empty turn is stored in the history.",
        "Every reply is appended, even one with nothing in it. The API has rejected this at times.",
        "Append a turn only when it has content.",
    ),
    Advice(
        "stored_twice",
        "01-conversations",
        "The same turn is stored twice.",
        "Two places append it, or a retry appends before each attempt.",
        "Append each turn once, outside the retry.",
    ),
    Advice(
        "blocks_as_text",
        "06-returning-results",
        "Blocks were turned into text.",
        "A reply went through `str()`, or a result was sent as prose, so the model sees no call and "
        "no result.",
        "Append `reply.content` as it is, and answer each call with a `tool_result` block.",
    ),
    Advice(
        "promise_without_call",
        "09-wrong-endings",
        "A reply promises to use a tool, and no call is stored with it.",
        "The loop took the first text for the answer, and dropped the call that came after it.",
        "Decide by `stop_reason`, and store the whole reply.",
    ),
    Advice(
        "same_request_again",
        "09-wrong-endings",
        "The same request is sent three times or more in a row.",
        "Neither the reply nor its results are appended, so the model starts afresh each time. "
        "Retries after an error look the same.",
        "Append the assistant turn and the results before the next request.",
    ),
    Advice(
        "history_restarts",
        "17-errors-and-retries",
        "The history goes back to a point before tools had run.",
        "A retry wraps the whole agent, so its tools, and their side effects, run again.",
        "Retry the one failed request, with the history as it stands.",
    ),
    Advice(
        "reply_not_stored",
        "01-conversations",
        "The history grows by user messages only.",
        "The model's replies are never appended, so it cannot see what it said.",
        "Append each reply as an assistant turn.",
    ),
    Advice(
        "history_not_sent",
        "01-conversations",
        "A question leans on an earlier one that is not in the request.",
        "Each question starts a new list, and the API remembers nothing.",
        "Keep one list for the conversation, and send all of it every time.",
    ),
)
