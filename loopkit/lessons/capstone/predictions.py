from anthropic import BadRequestError

from loopkit.kit import Notes, Observation
from loopkit.lessons import DOCS

RESULTS = {"Handling tool calls": DOCS + "agents-and-tools/tool-use/handle-tool-calls"}
STOP_REASONS = {"Handling stop reasons": DOCS + "build-with-claude/handling-stop-reasons"}


def how_loud(seen: Observation) -> str | None:
    if isinstance(seen.error, BadRequestError):
        return "rejected"
    if isinstance(seen.error, RuntimeError):
        return "raised"
    return "returned" if seen.error is None and seen.exchanges else None


def sabotage(
    number: int, explanation: str, sources: dict[str, str], differs: str = "", **wrong: str
) -> Notes:
    return Notes(
        topic=f"capstone.{number}",
        rests_on=["API"],
        judge=how_loud,
        explanation=explanation,
        misconceptions=wrong,
        sources=sources,
        differs=differs,
    )


sabotage_notes = {
    1: sabotage(
        1,
        "The result names a call that is nowhere in the request, and the API keeps no record of its own. "
        "The error says so on the first run, with the place and the id.",
        RESULTS,
        raised="The loop would reach its cap only if the requests went through.",
        returned="The server does not remember the call, so it has nothing to match the result with.",
    ),
    2: sabotage(
        2,
        "Every call needs its result in the very next message. The error names the id that you skipped. It "
        "is loud, but only once a reply holds two calls, which a quick test may never provoke.",
        RESULTS,
        raised="The model never gets to ask again. The request is checked before the model reads it.",
        returned="A result is never optional. The API does not let the model answer from half of them.",
    ),
    3: sabotage(
        3,
        "Text after the results is allowed, so nothing warns you. Read the stop reason and the output "
        "tokens. The documentation says that such a note can lead to an `end_turn` of two or three tokens "
        "with no answer in it. That is occasional, and the simulator does it only when staged.",
        STOP_REASONS,
        differs="It expects the tiny reply. You can count on the request being accepted, and no more.",
        rejected="Text before the results is a 400. Text after them is allowed.",
        raised="The model still ends its turn, so the loop sees a normal ending, whatever the reply holds.",
    ),
    4: sabotage(
        4,
        "The one call went on asking for the tool, so none was left for reading its result. This is loud "
        "only because the loop raises at its cap. With a `return` on that line it would be quiet.",
        RESULTS,
        rejected="The cap is in your code. The API saw one good request.",
        returned="An answer takes a second model call, and the cap allows one.",
    ),
    5: sabotage(
        5,
        "A cut-off reply is a 200 with text in it. Only `stop_reason` tells it from a short answer, and this "
        "loop treats everything but `tool_use` as the end.",
        STOP_REASONS,
        rejected="The API cannot know the length in advance. It writes until the limit and stops.",
        raised="This loop has no branch for `max_tokens`, so the reply takes the exit meant for answers.",
    ),
}


def nearest_multiple(seen: Observation) -> float | None:
    return next((multiple for multiple in (2.5, 3, 4, 6) if abs(seen.value / multiple - 1) < 0.08), None)


cost_notes = Notes(
    topic="capstone.6",
    rests_on=["API"],
    judge=nearest_multiple,
    explanation=(
        "Five calls against two is 2.5 times as many, and each call is larger than the one before, because "
        "it carries every earlier round again.\n\n"
        "With notes this short, most of each request is still the tools. Let a tool return a few pages, or "
        "let the run go on for twenty rounds, and the history becomes most of the bill."
    ),
    misconceptions={
        2.5: "That is the ratio of the calls. It would hold if every request had the same size.",
        4: "That counts rounds. You pay by the call, and the answer adds one call to each run.",
        6: "The square law needs the history to outweigh the rest. Here the tools are most of each request.",
    },
    sources={"Pricing": DOCS + "about-claude/pricing"},
)
