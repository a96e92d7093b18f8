"""What the model says when it calls nothing: it quotes results and facts, or says what it cannot do."""

import re

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.clauses import Clause
from loopkit.simulator.decide.turn import Declined, Turn
from loopkit.simulator.decide.words import clip, content_words, sentences, stems, with_related, words

LONGEST_COUNT = 100_000
MOST_QUOTED = 60
LIMIT = "This is a limit of the simulator, not a bug in your code. A wording that works:"
STATED_FACT = 'state the fact in the words of the question, as "My city is Oslo." for "What is my city?"'
REPEAT = re.compile(
    r"(?i)(?:[^:]*?[.!?] )??(?:please |now )?(?:repeat|echo|say|(?:reply|respond|answer) with)(?!\()"
    r"(?:\b[^:\n\"]{0,60}:\s*|(?: exactly| only| just)? (?=[\"'])| exactly )"
)
COUNT = re.compile(r"(?i)(?:please )?count (?:from (-?\d{1,9}) )?(?:up |down )?to (-?\d{1,9})\b(?! by| in)")
PERSONAL = re.compile(r"(?i)\b(?:my|our|(?:am|do|did|was|have) (?:i|we)|i (?:said|told|live|work|like))\b")
ASKS_FOR_A_FACT = re.compile(r"(?i)wh|how (?!do|can|to)|(?:tell|remind) me|do you (?:remember|know|recall)")
GIVES_A_NAME = re.compile(r"(?i:\bmy name is|\bcall me) |\bI(?: am|['’]m) [A-Z]\w+\b(?<!ian|ish|ese|can)")
CORRECTS = re.compile(r"(?i)\b(?:actually|moved|changed|now|no longer|instead|sorry|meant|make that)\b")
NOT_A_FACT = re.compile(r"(?i)\?|simulator|not been told|I will use|said: |used to|^(?:his|her|he|she|tell) ")
NEXT_FACT = re.compile(r"(?:,| and| but) (?=my |I\b)")
SUBJECT = re.compile(r"(?i)^(?:\w+,? )??(?:my|y?our|the(?: customer)?)\b(.{1,40}?(?= is | are | was )| \w+)")
GRAMMAR = stems(" ".join(lexicon.ASKING | lexicon.DETERMINERS | lexicon.SUBJECTS) + " s m me of in at on new")
GRAMMAR |= stems("for to user again tell told remind remember know ask say said mention earlier give gave")
NUMBERED = re.compile(r"(\w+(?<!ed)) (?:is )?[\w-]*\d\w*\W*$")  # "Room 512" gives a room number.
SOMEONE_ELSE = re.compile(r"(?i)\b(?:he|she|they|his|her|their|my|(?<!it)['’]s)\b|(?-i:\b[A-Z]\w+ \w+ed\b)")
SPEAKERS = {"user": "You", "assistant": "I", "tool": "A tool", "system": "The system prompt"}


def answer_without_tools(question: str) -> str:
    """A count, a text to repeat or a greeting; else nothing."""
    if match := COUNT.match(question):
        first, last = int(match[1] or 1), int(match[2])
        step = 1 if last >= first else -1
        return ", ".join(map(str, range(first, last + step, step)[:LONGEST_COUNT]))
    if match := REPEAT.match(question[:1000]):
        return re.sub(r"""^(["'])([^"]*)\1\.?$""", r"\2", question[match.end() :])
    said = {*words(question[:1000])}
    if said - lexicon.SMALL_TALK - (lexicon.FILLER - lexicon.READ_VERBS) or re.search(r"[\d(]", question):
        return ""
    greeting = "Hello! How can I help?" if said & lexicon.GREETINGS else ""
    return "You are welcome." if said & {"thanks", "thank"} else greeting


def answer(turn: Turn, refusals: dict[Clause, Declined]) -> str:
    """Each result beside its own call, then each fact that was asked for, then what was not understood."""
    tools, calls, lines, limits = turn.tools, turn.calls[-MOST_QUOTED:], [], []
    for call in calls:
        given = ", ".join(clip(str(value), 60) for value in call.input.values())
        result = clip(call.result.strip(), 1_000) or "no text"
        lines.append(f"{call.name}({given}) {'failed' if call.failed else 'returned'}: {result}")
    asked = {clause: why for clause, why in refusals.items() if clause.mood not in ("statement", "negation")}
    for clause, why in asked.items():
        is_personal = PERSONAL.search(clause.text) and re.match(r"(?i)wh|how|tell|remind|do you", clause.text)
        # After results, a remark on how to answer needs no reply, nor does a question that they speak to.
        is_met = clause.verb in lexicon.REMARK_VERBS or clause.stems & content_words(" ".join(lines))
        if (is_personal or not calls) and (fact := recall(clause, turn)):
            lines.append(fact)
        elif is_personal and not (turn.start or turn.system or asked != refusals):
            lines.append("I have not been told that in this conversation, so I do not know.")
            limits += ["If a tool knows it, I cannot tell how to ask."] if tools and not calls else []
        elif not calls or (turn.done and (why.reason or not is_met)):
            limits.append(f'I cannot do "{clip(clause.text, 80)}". {why.reason}'.strip(" .") + ".")
    if not lines and not limits:
        lines.append("Noted.")
        is_chat = re.fullmatch(r"(?i)(?:my \w+ is|i (?:like|live in|am)) \w+\W*", turn.question[:80])
        limits += [] if is_chat or not tools else ["I act only on a plain question or order."]
    if limits:
        said, meant = stems(clip(turn.question)), [why.tool for why in asked.values() if why.tool]
        by_safety = sorted(tools, key=lambda tool: tool.has_side_effects)  # In a tie, suggest a lookup.
        tool = meant[0] if meant else max(by_safety, key=lambda tool: tool.relevance(said), default=None)
        wording = (
            STATED_FACT if any(PERSONAL.search(each.text) for each in asked) else "Repeat exactly: any text"
        )
        wording = tool.example_call() if tool else wording
        lines.append(" ".join([*limits[:2], LIMIT, wording]))
    return "\n".join(lines)


def recall(clause: Clause, turn: Turn) -> str:
    """The newest sentence that holds every word of the question and has the same subject; else nothing."""
    asked = stems("name" if re.search(r"(?i)who (?:am i|i am)", clause.text) else clause.text) - GRAMMAR
    # In "What city do I live in?", an answer need not say "city".
    said_too = stems(re.sub(r"(?i).*\b(?:do|did|am) i\b", "", clause.text)) & asked
    needed = [with_related(frozenset([each])) for each in said_too or asked]
    if re.fullmatch(r"(?i)what did i (?:just )?(?:say|ask)", clause.text):
        return next((f'You said: "{clip(text, 500)}"' for role, text in turn.said() if role == "user"), "")
    if not needed or not ASKS_FOR_A_FACT.match(clause.text):
        return ""
    is_mine, is_yours, correction = PERSONAL.search(clause.text), {"you", "your"} & {*clause.words}, ""
    history = turn.said() if is_mine or not is_yours else ()
    for role, text in [("user", turn.question[: clause.tokens[0].start]), *history, ("system", turn.system)]:
        owner = stems("i my me we our remember" if role == "user" else "you your")
        stated = [each for each in reversed(sentences(text)) if not NOT_A_FACT.search(each)]
        for sentence, fact in ((each, fact) for each in stated for fact in NEXT_FACT.split(each)):
            said, subject = stems(fact), stems("".join(SUBJECT.findall(fact))) - GRAMMAR
            is_met = all(each & said for each in needed)
            is_met |= any(stems(f"{noun} number") == asked for noun in NUMBERED.findall(fact))
            is_background = role in ("tool", "system") and not re.match(r"(?i)you |your name", fact)
            is_background |= subject == asked and fact[:4].lower() == "the " and not SOMEONE_ELSE.search(text)
            is_its_owner = not is_mine or is_background or (role != "system" and said & owner)
            is_new = said - asked - GRAMMAR or re.search(r"\d", fact)
            fits = is_met and is_its_owner and is_new and subject <= with_related(asked)
            if GIVES_A_NAME.search(fact) if is_mine and role == "user" and asked == stems("name") else fits:
                return f'{SPEAKERS.get(role, "It")} said: "{clip(sentence, 500)}"{correction}'
            if role == "user" and not correction and CORRECTS.search(fact):
                correction = f' Later you said: "{clip(sentence, 500)}"'
    return ""
