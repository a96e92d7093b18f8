from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

SOURCES = {"Prompt caching": DOCS + "build-with-claude/prompt-caching"}


def largest_input_count(seen: Observation) -> str:
    usage = seen.exchanges[-1].usage
    counts = {
        "read": usage["cache_read_input_tokens"],
        "written": usage["cache_creation_input_tokens"],
        "plain": usage["input_tokens"],
    }
    largest = max(counts, key=counts.__getitem__)
    return largest if counts[largest] > 0.75 * sum(counts.values()) else "mixed"


time_in_the_system_prompt = PredictionSpec(
    question="Compared with no caching at all, the input of request 2 costs about:",
    options={
        "A tenth as much": "read",
        "Half as much": "mixed",
        "The same amount": "plain",
        "A quarter more": "written",
    },
    topic="caching.1",
    rests_on=["API"],
    judge=largest_input_count,
    explanation=(
        "Request 1 stored one entry, which ends at its mark and includes the time. Request 2 gives a "
        "different time, so it matches no entry. It writes its whole input to the cache again, at 1.25 "
        "times the normal price.\n\n"
        "The same happens in every request, so you pay more than with no caching. No error tells you. Put "
        "the text that stays the same first, and the text that changes last. The time belongs in the newest "
        "question."
    ),
    misconceptions={
        "read": (
            "The handbook is the same, but no entry ends where the handbook ends. Entries are stored only "
            "at marks."
        ),
        "mixed": "An entry matches exactly or not at all. A similar prompt gets no discount.",
        "plain": (
            "No entry matches, but the request still has a mark. So the API writes a new entry, and you pay "
            "for that write."
        ),
    },
    evidence=(
        "Recordings of larger models show these rules. No recording shows a cache read on a Haiku model."
    ),
    sources=SOURCES,
)


def changes_that_still_read(seen: Observation) -> tuple[bool, ...]:
    return tuple(exchange.usage["cache_read_input_tokens"] > 0 for exchange in seen.exchanges[1:])


two_small_changes = PredictionSpec(
    question="The handbook has its own mark. After which change is the handbook still read from the cache?",
    options={
        "The new `max_tokens` only": (True, False),
        "The new tool order only": (False, True),
        "Each of the two changes": (True, True),
        "Neither of the changes": (False, False),
    },
    topic="caching.2",
    rests_on=["API"],
    judge=changes_that_still_read,
    explanation=(
        "An entry holds everything up to its mark, and `tools` comes before `system`. A different order of "
        "the tools makes a different prefix, so the handbook is written to the cache again. `max_tokens` is "
        "not a part of the prefix.\n\n"
        "The order can change although you edit no code. For example, your tools may come from a Python set "
        "or from several servers. Sort the tools by name.\n\n"
        "In each request, about 300 tokens are not cached. Most are instructions about tools, which the API "
        "adds after the mark."
    ),
    misconceptions={
        (False, True): (
            "The cache compares the input in order, so the order of the tools matters. `max_tokens` only "
            "limits the output."
        ),
        (True, True): (
            "An entry holds more than the marked block. It also holds the tools, which come before that "
            "block."
        ),
        (False, False): "Only the input up to the mark must match. The rest of the request can change.",
    },
    sources=SOURCES,
)


CARDS = [
    Card(
        ["caching.1"],
        "You turn on caching, and the bill rises by a quarter. What do you look for?",
        "Text that comes before the mark and changes in every request, such as the time. Each request then "
        "writes a new entry and reads none.",
    ),
    Card(
        ["caching.1"],
        "A request has a cache mark, and both cache counts are 0. Why?",
        "The prefix is shorter than the model's minimum, which is 4,096 tokens on Haiku 4.5. No error says "
        "so.",
    ),
    Card(
        ["caching.2"],
        "In what order does the cache read a request, and which entries stop matching after a change?",
        "`tools`, `system`, `messages`. Every entry that includes the changed part stops matching. The "
        "tools come first, so after a new tool order no entry matches.",
    ),
]
