from loopkit.kit import Card, PredictionSpec
from loopkit.lessons.parallel_calls.predictions import SOURCES
from loopkit.lessons.the_loop.predictions import calls_until_the_answer

first_prediction = PredictionSpec(
    question="Three independent lookups took two model calls. With the flag set they take:",
    options={"2 calls": 2, "3 calls": 3, "4 calls": 4, "6 calls": 6},
    topic="11.1",
    rests_on=["API"],
    judge=calls_until_the_answer,
    explanation=(
        "The flag restricts what the model writes: no reply may hold a second call. So each city becomes a "
        "round of its own, and three rounds take four calls, as in notebook 7.\n\n"
        "Your thread pool never had two things to run. You paid for that with twice the model calls, each "
        "carrying the tools and the history again."
    ),
    misconceptions={
        2: "The API has no say in how you run tools. All that it can change is what a reply asks for.",
        3: "The third call asks for Accra. Another has to read that result and write the answer.",
        6: "The call that reads one result also asks for the next city, so rounds share their calls.",
    },
    sources=SOURCES,
)

second_prediction = PredictionSpec(
    question="With the flag set, you say hello under `auto`, then under `any`. The replies hold:",
    options={
        "One call, then one call": (1, 1),
        "No call, then one call": (0, 1),
        "No call, then no call": (0, 0),
    },
    topic="11.2",
    rests_on=["API"],
    explanation=(
        "The two settings answer different questions. The mode says whether a call is required, and the "
        "flag says that there may not be a second.\n\n"
        "So `auto` with the flag means at most one call, and plain text is still allowed, which is how a "
        "loop gets to finish. `any` or `tool` with the flag means exactly one, which suits extracting a "
        "single record."
    ),
    misconceptions={
        (1, 1): "The flag is only a ceiling. Under `auto` nothing obliges the model to call a tool.",
        (0, 0): "The flag disables batches, not tools. Forbidding tools is the job of the mode `none`.",
    },
    sources=SOURCES,
)


CARDS = [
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
]
