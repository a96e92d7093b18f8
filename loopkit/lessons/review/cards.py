"""Each front is a situation or an error. "06.1" is the first prediction of notebook 6."""

from loopkit.primm.flashcards import Card

CARDS = [
    Card(
        ["01.1", "review.2"],
        "You give your name in one call and ask for it in the next, on the same client. It does not know. "
        "Why?",
        "The API is stateless, and the client keeps no messages. Send the whole conversation every time.",
    ),
    Card(
        ["01.2"],
        "Your chats double in length, and the input bill roughly quadruples. Where does it go?",
        "Each request resends all the earlier turns, so total input grows with the square of the length.",
    ),
    Card(
        ["02.1"],
        "Replies are about 50 tokens long. You raise `max_tokens` from 200 to 4,000. "
        "What happens to the bill?",
        "Nothing. The limit is a ceiling, and you pay for the tokens that are really read and written.",
    ),
    Card(
        ["02.2"],
        "A 400 says `messages.1.id: Extra inputs are not permitted`. What did the loop append?",
        "The whole response object. Append its role and its `content` only, or use `to_param()`.",
    ),
    Card(
        ["03.1"],
        "`reply.content[0].text` has worked for weeks. Today it raises. What could have arrived?",
        "A call or a thinking block in first place, or no blocks at all. "
        "Pick blocks by `type`, and join all the text.",
    ),
    Card(
        ["03.2"],
        "The SDK sends your history happily, but `json.dumps(messages)` raises `TypeError`. Why?",
        "The assistant turns hold the SDK's block objects. Convert each with `to_dict()` before saving.",
    ),
    Card(
        ["03.2"],
        "After you turn thinking on, a 400 says `thinking.signature: Field required`. What did the loop do?",
        "It rebuilt the blocks from the fields that it knew. Send `reply.content` back as it came.",
    ),
    Card(
        ["04.1"],
        "A loop continues on `tool_use` and returns the text otherwise. What does it pass off as an answer?",
        "Six other endings: the two cut-offs, a pause, a refusal, a stop sequence and a schema failure. "
        "Only `end_turn` means finished.",
    ),
    Card(
        ["04.1"],
        "A reply stops with `schema_enforcement_failed` and holds a call. What do you do with it?",
        "Discard the reply and run nothing. Older material lists seven stop reasons, and this is the eighth.",
    ),
    Card(
        ["04.2"],
        "The API sends a stop reason that is newer than your SDK. What stands between it and your users?",
        "Only your own last branch, so make that raise. The SDK hands over the new string without complaint.",
    ),
    Card(
        ["05.1"],
        "You attach one small tool, and a bare greeting now takes about 600 input tokens. Why so many?",
        "Tools bring a system prompt of their own, 496 tokens on Haiku 4.5. "
        "That and each definition are input on every call, used or not.",
    ),
    Card(
        ["05.2"],
        "A tool takes no arguments, so you gave it only a name and a description. The request is a 400. "
        "What is missing?",
        '`input_schema`, which is always required. `{"type": "object", "properties": {}}` will do.',
    ),
    Card(
        ["05.2"],
        "The model keeps passing a topic to the tool that wants an id. What do you edit first?",
        "The descriptions. Say what each tool does, what it takes, what it returns and when to use the "
        "other one.",
    ),
    Card(
        ["06.1"],
        "A 400 reports an unexpected `tool_use_id` in a `tool_result` block. What did the loop lose?",
        "The assistant turn that made the call. It was never stored, or trimming cut it away.",
    ),
    Card(
        ["06.2", "review.3"],
        "Every result is in the message, behind a short note. A 400 says that they are missing. Why?",
        "Results must open the message. After any other block they do not count.",
    ),
    Card(
        ["06.2", "review.5"],
        "Now and then, the reply to a tool result is an empty `end_turn`. What do you look for?",
        "Text of yours after the results. The API accepts it, but it can cue the model to stop. "
        "Move it to `system`.",
    ),
    Card(
        ["06.1"],
        "A 400 says that each `tool_use` must have a single result. What did the loop do?",
        "It wrote a result twice, often once when it ran the tool and again when it saved or resumed the "
        "chat.",
    ),
    Card(
        ["07.1"],
        "A reply stops with `tool_use`. What do you send next?",
        "The history, that whole reply, and one user message with a result for each call. "
        "Your code runs the tools.",
    ),
    Card(
        ["07.1"],
        "With a cap of one model call, a request to send an email raises. Did the email go?",
        "Quite possibly. The tool ran after call 1, and the cap stopped only the call that would have read "
        "its result.",
    ),
    Card(
        ["07.2"],
        "A question needs three lookups, each depending on the last. How many model calls is that?",
        "Four. The call that reads one result also asks for the next, and one more gives the answer.",
    ),
    Card(
        ["08.1", "review.3"],
        "A 400 says that `tool_use` ids were found without `tool_result` blocks. What are the usual causes?",
        "Only the first of several calls was answered, or a crash or a Cancel came between storing a call "
        "and its result.",
    ),
    Card(
        ["08.2"],
        "Three tools run at once and finish out of order. What must you get right in sending the results?",
        "Each one's `tool_use_id`, and all three in one message. Their order does not matter.",
    ),
    Card(
        ["09.1"],
        "The same call comes back again and again, and the input tokens never change. What is wrong?",
        "Neither the call nor its result is stored, so the same request is sent. "
        "Storing only one of them would be a 400.",
    ),
    Card(
        ["09.2", "review.1"],
        "Your loop runs tools if a reply has a call, and finishes if it has none. Which replies fool it?",
        "Cut-off ones, among others: it runs half a call, or returns half an answer. Go by the stop reason.",
    ),
    Card(
        ["09.2"],
        "A reply stops with `end_turn` and has no blocks. What do you store, and what do you report?",
        "Store nothing, since an empty text block is a 400 later. Tell the caller that the reply was empty.",
    ),
    Card(
        ["10.1"],
        "You set `tool_choice` to `any`, and now every run hits the cap. Why?",
        "It applies to each request that carries it, so the model may never answer. "
        "Force the first one only.",
    ),
    Card(
        ["10.2"],
        "You switch from `auto` to `any`. The preamble vanishes, and the input grows by about 90 tokens. "
        "Why?",
        "Forcing changes the tool prompt (496 to 588 tokens on Haiku 4.5), and starts the reply at the call.",
    ),
    Card(
        ["11.1"],
        "You disable parallel tool use, and a question with three lookups costs much more. Why?",
        "It takes four model calls where it took two, and each resends the history. "
        "Running a batch in order yourself is cheaper.",
    ),
    Card(
        ["11.2"],
        "With `disable_parallel_tool_use` inside `tool_choice`, how many calls can a reply hold?",
        "At most one under `auto`. Exactly one under `any` or a named tool.",
    ),
    Card(
        ["12.1"],
        'Your dispatcher returns `("31C", False)`, and the loop puts that in `content`. What happens?',
        "The SDK sends it as a JSON list, and the API answers 400. "
        "Content is a string or a list of blocks, with `is_error` beside it.",
    ),
    Card(
        ["12.2"],
        "A 400 says that content cannot be empty if `is_error` is true. It happens only on timeouts. Why?",
        "`str(TimeoutError())` is empty. Include the exception's class, and say whether trying again may "
        "help.",
    ),
    Card(
        ["13.1", "review.4"],
        "A reply stops with `pause_turn` and ends on an open search. What do you send next?",
        "The history plus that reply, with the same tools. Add no result and no message of your own.",
    ),
    Card(
        ["13.2", "review.4"],
        "After a pause the agent finishes its research, but has forgotten the rest of the chat. Why?",
        "The loop rebuilt the list from the question and the paused turn. "
        "A pause keeps nothing on the server, so append.",
    ),
    Card(
        ["13.1", "review.6"],
        "One reply holds a `server_tool_use` with its result, and a `tool_use`. Which do you answer?",
        "Only the `tool_use`. The API ran the other. Both go back in the assistant turn.",
    ),
    Card(
        ["14.1", "review.8"],
        "A reply has some text and a call, and stops with `refusal`. What do you do with it?",
        "Show nothing, run nothing and store nothing. It is a 200, and it is billed. "
        "Read `stop_details`, then fall back or escalate.",
    ),
    Card(
        ["14.2", "review.8"],
        "A batch job reports no errors, yet some of its records are empty strings. What do you check?",
        "The stop reasons. A refusal before any output has no blocks, and joining no blocks gives an empty "
        "string.",
    ),
    Card(
        ["15.1"],
        "A reply stops with `max_tokens`, and its last block is a call. What do you send next?",
        "The same request with a higher limit. The call may lack arguments, so neither run it nor store it.",
    ),
    Card(
        ["15.2"],
        "A reply stops with `model_context_window_exceeded`. Will doubling `max_tokens` help?",
        "No. The window is full, so send less. Drop old turns, cutting only where a question begins.",
    ),
    Card(
        ["16.1"],
        "You stop on `END`, and a reply about weekend rates comes back as `WEEK`. What happened?",
        "A marker matches anywhere, even inside a word, and is left out of the text. "
        "`reply.stop_sequence` says which one fired.",
    ),
    Card(
        ["16.2"],
        "You want one line, so you pass a newline as your only stop sequence. What comes back?",
        "A 400. A stop sequence must hold something besides whitespace.",
    ),
    Card(
        ["17.1"],
        "Your code tries three times. During an outage the server counts nine requests. Why?",
        "The SDK makes three attempts for each of yours. "
        "Retry in one place, around one request and never around the whole run.",
    ),
    Card(
        ["17.2"],
        "You catch `APIStatusError`, and a dropped connection still crashes the agent. Why?",
        "No status came back, so it is an `APIConnectionError`, which is a separate class. Catch both.",
    ),
    Card(
        ["review.7"],
        "You move to the Agent SDK, and a long session still gets dearer with each turn. Why?",
        "It runs the same loop for you and brings its own tools. "
        "The history still grows, and is still input.",
    ),
    Card(
        ["04.1", "review.1"],
        "A question in the Claude Certified Architect exam asks what should drive a basic loop. "
        "What does it want?",
        "Continue on `tool_use`, finish on `end_turn`, and treat a cap as a guard. "
        "The exam dwells on those two. Your code needs all eight.",
    ),
]
