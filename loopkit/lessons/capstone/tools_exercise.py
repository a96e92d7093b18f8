from pathlib import Path

from loopkit.kit import Check, Exercise, Trial, expect, expect_equal

TOPICS = ("Yeast", "Butter", "Honey", "Almonds", "Cardamom", "Raisins")


def new_notes(trial: Trial) -> tuple[dict[str, str], list[str]]:
    """Three notes, and four topics: the first stands in two notes, the last in none."""
    topics = trial.random.sample(TOPICS, 4)
    ids = [f"note-{number}" for number in trial.random.sample(range(100, 1000), 3)]
    lines = [(topics[0], "Crates"), (topics[1], f"{topics[0]} too"), (topics[2], "Crates")]
    texts = [f"{title} order\n{body}, in bin {trial.random.randrange(1000, 9999)}." for title, body in lines]
    return dict(zip(ids, texts, strict=True)), topics


def search(trial: Trial, notes: dict[str, str], query: str) -> str:
    found = trial.call("search_notes", notes, query=query)
    expect(isinstance(found, str), "`search_notes` should return a string.", expected="a string", got=found)
    return str(found)


def search_finds(trial: Trial) -> None:
    notes, topics = new_notes(trial)
    queries = {
        "order": (3, "List the id of every match among the `notes` that you are given."),
        "bin": (3, "A word counts anywhere in a note, not only in its first line."),
        topics[0].upper(): (2, "Upper and lower case should not matter."),
        f"crates {topics[0]}": (1, "A note matches when it holds every word of the query, in any order."),
    }
    for query, (count, rule) in queries.items():
        found = search(trial, notes, query)
        listed = [note_id for note_id in notes if note_id in found]
        expect_equal(listed, list(notes)[:count], f"These are the ids for the query `{query}`. {rule}")


def search_previews(trial: Trial) -> None:
    notes, topics = new_notes(trial)
    found = search(trial, notes, topics[2])
    first_line, rest = list(notes.values())[2].split("\n")
    expect(first_line in found, "Give each note's first line, its title, so that the model can choose.")
    expect(rest not in found, "You returned the whole note. Every later request would pay for it again.")


def one_line_each(trial: Trial) -> None:
    notes, _ = new_notes(trial)
    found = search(trial, notes, "order")
    expected = [(note_id, text.splitlines()[0]) for note_id, text in notes.items()]
    pairs = [
        [pair for pair in expected if pair[0] in line and pair[1] in line] for line in found.splitlines()
    ]
    expect(
        all([pair] in pairs for pair in expected),
        "Give each note a line of its own, with its id and its title. Join the lines with a line break.",
        expected="\n".join(map(": ".join, expected)),
        got=found,
    )


def nothing_matches(trial: Trial) -> None:
    notes, topics = new_notes(trial)
    attempt = trial.attempt("search_notes", notes, topics[3])
    expect(not attempt.error, "The search worked and found nothing. That is a result, not an error.")
    found = search(trial, notes, topics[3])
    expect(
        any(map(str.isalpha, found.replace(topics[3], ""))) and found != "None",
        "Say in words that nothing matched. The model cannot tell an empty result from a broken tool.",
    )
    expect(not any(note_id in found for note_id in notes), f"No note mentions `{topics[3]}`, so list none.")
    found = search(trial, notes, "redro")
    expect(not any(note_id in found for note_id in notes), "Look for the query's words, not its letters.")


def fetches(trial: Trial) -> None:
    notes, _ = new_notes(trial)
    note_id = trial.random.choice(list(notes))
    expect_equal(trial.call("get_note", notes, note_id=note_id), notes[note_id], "Return the whole note.")


def unknown_id(trial: Trial) -> None:
    notes, topics = new_notes(trial)
    error = trial.attempt("get_note", notes, topics[0]).error
    expect(error, "There is no such id. Raise, so that `call_tool` marks the result as an error.")
    expect(topics[0] in str(error), "The error should name the id.", expected=topics[0], got=str(error))


tools = Exercise(
    name="notes-tools",
    needs=["search_notes", "get_note"],
    checks=[
        Check("A search lists the notes that match", search_finds),
        Check("A search gives only titles", search_previews),
        Check("Each match has a line of its own", one_line_each),
        Check("No match is a normal result", nothing_matches),
        Check("A note is fetched in full", fetches),
        Check("An unknown id is an error that names it", unknown_id),
    ],
    hints=[
        "`query.lower().split()` gives the words. A note matches if `all` of them are in `text.lower()`.",
        "`text.splitlines()[0]` is the title. Give each match a line, like `note-002: Pricing`.",
        'An empty string is false, so `lines or "No note matches."` handles a search that finds nothing.',
    ],
    solution=Path(__file__).with_name("tools_solution.py"),
)
