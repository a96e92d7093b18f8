def search_notes(notes: dict[str, str], query: str) -> str:
    words = query.lower().split()
    hits = [
        f"{note_id}: {text.splitlines()[0]}"
        for note_id, text in notes.items()
        if all(word in text.lower() for word in words)
    ]
    return "\n".join(hits) or f"No note mentions {query}."


def get_note(notes: dict[str, str], note_id: str) -> str:
    if note_id not in notes:
        raise LookupError(f"There is no note {note_id}. Use search_notes to find an id.")
    return notes[note_id]
