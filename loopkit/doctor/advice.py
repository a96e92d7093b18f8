"""What the doctor says. For each rule: its notebook, the problem, the usual bug behind it, and the fix."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Advice:
    rules: str  # Their names, separated by spaces.
    notebook: str
    problem: str
    bug: str
    fix: str
    when: str = ""  # A pattern in the API's error. A rule's narrower entries come before its general one.


def advice_for(rule: str, error: str) -> Advice:
    return next(each for each in ADVICE if rule in each.rules.split() and re.search(each.when, error))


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
    "unchecked": "These parts of the request could not be checked here: {parts}.",
    "no_tools": "The history holds calls but the request declares no tools, so the model can make no more.",
    "no_description": "The tool {name!r} has no description, which is what the model chooses a tool by.",
}

STRIP_THINKING = "After any edit of the history, remove its thinking blocks too: newer models reject them."

ADVICE = (
    Advice(
        "unanswered_call",
        "06-returning-results",
        "A call has no result.",
        "The loop stored the reply and then stopped short: a cancel, an exception, or a cap on rounds.",
        "Answer every `tool_use` in the next message. If you did not run it, say why and set `is_error`.",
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
        "Start the next user message with all the `tool_result` blocks. Put any text after them.",
    ),
    Advice(
        "unexpected_result",
        "15-truncation",
        "The history opens with a result whose call is gone.",
        "The history was trimmed between a call and its result, or only the results were sent.",
        f"Send the whole history, or cut just before a user message that holds no results. {STRIP_THINKING}",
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
        "Append `reply.content` whole as the assistant turn, then each result with its own call's `id`.",
    ),
    Advice(
        "duplicate_call duplicate_result stored_twice",
        "06-returning-results",
        "A turn, a call or a result is stored twice.",
        "The append is inside the loop over the calls or inside a retry, or two places do it.",
        "Append the reply once, then one list with one result for each call id.",
    ),
    Advice(
        "block_in_wrong_role unexpected_role",
        "06-returning-results",
        "A message has the wrong role for its content, or a role that this API does not know.",
        "The roles were swapped when the turn was stored, or the history is in another vendor's format.",
        "Calls and thinking go in `assistant` messages. Results, images and documents go in `user` messages.",
    ),
    Advice(
        "misplaced_system_turn",
        "01-conversations",
        "A `system` message is followed by a user message.",
        "The assistant turn after it was removed, or it was added before the user's message.",
        "Put it after the user message: it must end the history or come just before an assistant turn.",
        when="must precede",
    ),
    Advice(
        "misplaced_system_turn",
        "01-conversations",
        "A `system` message stands where it may not.",
        "The system prompt was put in `messages`, as other vendors have it.",
        "Pass the first one as the top-level `system`. Put a later instruction in the next user turn.",
    ),
    Advice(
        "empty_user_turn no_messages",
        "07-the-loop",
        "A user turn is empty, or there is none.",
        "The loop appended an empty list of results after a reply with no calls, or sent blank input.",
        "Send results only when `stop_reason` is `tool_use`. Skip blank input, and send at least one "
        "message.",
    ),
    Advice(
        "empty_text empty_turn",
        "09-wrong-endings",
        "A turn or a text block is blank.",
        "An empty reply was stored, or a call with no words before it was rebuilt with a blank text block.",
        "Store `reply.content` as it came, and store nothing when it is empty.",
    ),
    Advice(
        "empty_system_text",
        "01-conversations",
        "The system prompt, or one of its blocks, is blank.",
        "A template for the system prompt came out empty.",
        "Leave out the blank block, or `system` itself.",
    ),
    Advice(
        "bad_cache_marks bad_result_content malformed_field",
        "07-the-loop",
        "A cache mark is in the wrong place, or there are more than four.",
        "Marks are placed by position, or old marks stay in the history. The automatic mark counts too.",
        "Use one top-level `cache_control`. If you mark blocks yourself, put one-hour marks first, and "
        "mark no thinking block, empty text, deferred tool or block inside a result.",
        when="cache_control",
    ),
    Advice(
        "bad_image malformed_field",
        "03-content-blocks",
        "An image or a document is not of the type that it declares, or is not plain base64.",
        "The block type or the media type is fixed in the code, or the data still starts with `data:`.",
        "Send JPEG, PNG, GIF and WebP as `image`, and a PDF as `document`, each with its true media type.",
        when=r"media.type|base64 data|\.(image|document)\.source[.\w]*: (Field|Input|Extra|image cannot)",
    ),
    Advice(
        "bad_image",
        "03-content-blocks",
        "An image is too large.",
        "A screenshot or a photo was sent at its full size. Over 20 images in a request lower the limit.",
        "Scale or compress it to the limit that the error names, before it enters the history.",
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
        "An error result says nothing, or a result holds an empty text block.",
        "The content is `str(error)`, which is empty for some exceptions, or the tool printed nothing.",
        "Say in words what happened. For an error, include the exception's type.",
    ),
    Advice(
        "abandoned_server_call server_tool_dropped unexpected_server_result",
        "13-pause-turn",
        "A server tool's call has lost its result or its tool, or a result has lost its call.",
        "After `pause_turn` the loop added text, changed `tools`, or dropped blocks of the reply.",
        "Append every paused reply whole. Send the history again with the same `tools` and no new text.",
    ),
    Advice(
        "container_missing",
        "13-pause-turn",
        "Code on the server is waiting for these results, and the request does not name its container.",
        "The loop stores `reply.content` and ignores `reply.container`.",
        "Pass `container=reply.container.id` with the results.",
    ),
    Advice(
        "unknown_tool_reference all_tools_deferred",
        "05-tool-definitions",
        "The model needs a tool that this request does not declare, or declares only as deferred.",
        "`tools` is rebuilt for each request and a source has gone, or every tool has `defer_loading`.",
        "Keep declaring each tool that the history refers to, and leave the search tool not deferred.",
    ),
    Advice(
        "misbound_thinking",
        "03-content-blocks",
        "Something before this thinking block has changed since the model wrote it.",
        "The history was trimmed or edited, `system` or `tools` changed, or a thinking block was left out.",
        "Only append. After any other change, remove every thinking block, or use `drop_block`.",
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
        "unsigned_thinking thinking_out_of_order thinking_dropped reply_not_whole malformed_field",
        "03-content-blocks",
        "The stored turn is not the reply that arrived: a block or a signature is lost, or the order "
        "changed.",
        "The turn was rebuilt by hand, or from a stream without its `signature_delta`.",
        "Append `reply.content` whole. For a stream, take it from `get_final_message()`.",
        when=r"^$|`thinking`|\.(redacted_)?thinking[.:]",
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
        "The history ends on the assistant, and this model or these settings do not allow that.",
        "The loop went round again after a finished or cut-off reply with nothing new to say.",
        "End on a user message: the results, the next question, or a request to go on.",
    ),
    Advice(
        "request_too_large prompt_too_long",
        "15-truncation",
        "The request is over 32 MB, or is too long for the context window by the simulator's estimate.",
        "Every turn, large result and attachment is resent with each request.",
        f"Shorten results before you first send them. If you trim, keep each call with its result. "
        f"{STRIP_THINKING}",
    ),
    Advice(
        "half_a_character",
        "12-tool-errors",
        "Some text holds half of an emoji.",
        "A result was cut to a length in UTF-16 units, or decoded with the wrong encoding.",
        "Cut at a character boundary, or replace what cannot be encoded before you send it.",
    ),
    Advice(
        "max_tokens_too_high thinking_budget_too_high",
        "15-truncation",
        "`max_tokens` is more than this model can write, or leaves no room after the thinking budget.",
        "It is raised after each cut-off with no ceiling, or was taken to count only the visible reply.",
        "Keep it within the model's limit, and well above `budget_tokens`.",
    ),
    Advice(
        "thinking_unsupported effort_unsupported sampling_parameter conflicting_features",
        "02-whole-response",
        "This model does not take this setting, or not together with another one in the request.",
        "The model or another setting changed, and this one did not.",
        "Leave out the setting that the error names, or give it a value that the model has.",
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
        "A schema is not one that the API takes.",
        "It uses Python's type names, a union at the top level or an odd key.",
        "Write one JSON Schema of type `object`, and change what the error names.",
    ),
    Advice(
        "unenforceable_schema schemas_too_large",
        "10-tool-choice",
        "A strict tool or an output format has a schema that the API cannot enforce.",
        "It has bounds, `oneOf`, recursion or an open object, or too many tools or parameters are strict.",
        "Pass the schema through `anthropic.transform_schema`, and check bounds in your own code. Remove "
        "recursion, and keep `strict` for the tools whose arguments must be exact.",
    ),
    Advice(
        "duplicate_tool_name",
        "05-tool-definitions",
        "Two tools share a name.",
        "Tools are appended on every round, or two sources each bring the same name.",
        "Build the list once, and give each tool its own name.",
    ),
    Advice(
        "forced_tool_missing",
        "10-tool-choice",
        "`tool_choice` forces a tool that is not declared.",
        "The tool was renamed, or `tools` was left off this request.",
        "Declare the tool, or leave `tool_choice` out.",
    ),
    Advice(
        "forced_tool_unsupported forced_tool_with_thinking",
        "10-tool-choice",
        "A tool cannot be forced on this model, or while budget thinking is on.",
        "The code was written for another model or another `thinking` setting.",
        "Use `auto`, ask for the tool in the prompt, and check that the call came. For data, use an "
        "output format.",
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
        "A call has a null field that the SDK would leave out.",
        "The blocks went through `model_dump()` or `vars()`. If that was only for this log, it is harmless.",
        "Convert blocks with `to_dict()`, which keeps only the fields that arrived.",
        when=r"tool_use\.caller: Input should be an object",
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
        "A message's content is malformed.",
        "Blocks were rebuilt by hand or from stream events, lost or gained a field, or are not in a list.",
        "Content is a string or a list of typed blocks. For a reply, append `reply.content` as it is.",
        when=r"^messages\.\d+\.content",
    ),
    Advice(
        "malformed_field",
        "02-whole-response",
        "A message is not just a role and its content.",
        "The whole response or a list was appended as a message, or the format is another vendor's.",
        'Append `{"role": "assistant", "content": reply.content}`.',
        when="^messages",
    ),
    Advice(
        "malformed_field",
        "10-tool-choice",
        "`tool_choice` is malformed.",
        "It is a bare string, uses another vendor's words, or its option is at the top level.",
        "Send an object whose `type` is `auto`, `any`, `none`, or `tool` with a `name`. "
        "`disable_parallel_tool_use` goes inside it.",
        when="^(tool_choice|disable_parallel_tool_use)",
    ),
    Advice(
        "malformed_field",
        "05-tool-definitions",
        "A tool definition is malformed.",
        "It is in another vendor's format, lacks its schema or has extra fields, or `tools` is `None`.",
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
        "A result looks like a failure, but is not marked as one.",
        "The `except` branch returns the message as if it were the tool's output.",
        "Set `is_error` to true, so that the model does not treat it as data.",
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
        "The append is inside the loop over the calls. This can teach the model to stop making parallel "
        "calls.",
        "Collect the results in a list, and append one user message.",
    ),
    Advice(
        "filler_after_results",
        "06-returning-results",
        "The loop adds text after its results.",
        "A reminder is appended each round. The model can learn to wait for it, and reply with nothing.",
        "Send the results alone. Put standing instructions in `system`, from the first request on.",
    ),
    Advice(
        "same_call_again",
        "09-wrong-endings",
        "The same call got the same result three times for one question.",
        "The result does not tell the model what to do next, and the loop does not notice the repeat.",
        "Make empty and failed results say so, and stop the run when a call repeats.",
    ),
    Advice(
        "incomplete_call_run unfinished_call_run",
        "15-truncation",
        "A call was answered although its arguments are missing or its reply did not finish.",
        "The reply was cut off, or the pieces of a streamed call's JSON were lost or parsed one at a time.",
        "Run calls only when `stop_reason` is `tool_use`. Join a stream's `partial_json` pieces before "
        "you parse them, or use `get_final_message()`.",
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
        f"Shorten the result before you first send it, or cache it. {STRIP_THINKING}",
    ),
    Advice(
        "blocks_as_text",
        "06-returning-results",
        "Blocks were turned into text.",
        "A reply went through `str()`, or a result was sent as prose. The model sees no call and no result.",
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
        "The reply and its results are not appended. In a log without responses, retries look the same.",
        "Append the assistant turn and the results before the next request.",
    ),
    Advice(
        "rejected_request_retried",
        "17-errors-and-retries",
        "A request that got a 400 is sent again unchanged.",
        "The retry catches every error. A 400 is about the request itself, so it fails again.",
        "Retry only connection errors, 408, 409, 429 and 5xx. The SDK does this for you.",
    ),
    Advice(
        "refusal_stored cut_off_reply_stored",
        "04-stop-reason",
        "A refused, failed or cut-off reply is stored as the answer.",
        "Every reply without a call is treated as an answer.",
        "Check `stop_reason`, and tell the caller. Keep a refused or failed reply out of the history.",
    ),
    Advice(
        "history_restarts",
        "17-errors-and-retries",
        "The history goes back to a point before tools had run.",
        "A retry wraps the whole agent, so its tools, and their side effects, run again.",
        "Retry the one failed request, with the history as it stands.",
    ),
    Advice(
        "reply_not_stored history_not_sent",
        "01-conversations",
        "Earlier questions or replies are missing from the request, so the model cannot see them.",
        "Replies are never appended, or each question starts a new list. The API remembers nothing.",
        "Keep one list for the conversation. Append every question and reply, and send all of it each time.",
    ),
)
