from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "A quarter more", "second": "The new `max_tokens` only"}

MISS, HIT = r"read 0 written \d{4} not cached \d+ ?", r"read \d{4} written \d{1,3} not cached \d+ ?"


def chat_that(case, share):
    return Claim(f"a chat that {case}", "investigate", f"costs {share}%", moves={"The chat": case})


CLAIMS = [
    Claim("four requests pay in full", "bill", r"^(read 0 written 0 not cached \d{4} ?){4}$", live=False),
    Claim("one argument makes the later ones read", "cure", f"^{MISS}({HIT}){{3}}$"),
    Claim("input_tokens misses almost all", "true-cost", r"cost [34]\d% .* counts \d\d? of 2\d,\d{3}"),
    Claim("the time makes both requests write", "first", r"(read 0 written [56]\d{3} not cached \d+ ){2}"),
    Claim("two chats share a marked prompt", "own-mark", f"^{MISS}{HIT}$"),
    Claim("some instructions for tools follow the mark", "second", r"not cached 3\d\d", live=False),
    chat_that("has the time in system", 125),
    chat_that("has the time in each question", r"[34]\d"),
    chat_that("reorders its tools", 125),
    chat_that("has half the handbook", 100),
    chat_that("waits six minutes between requests", 125),
    chat_that("only adds messages", r"[34]\d"),
    Claim("one request alone costs more", "investigate", "✗.*125%", moves={"Requests": 1}),
    Claim("two already cost less", "investigate", r"✓.* 6\d%", moves={"Requests": 2}),
    Claim("every customer writes the handbook", "modify", f"^({MISS}){{3}}$"),
    Claim(
        "moving the time is not enough",
        "modify",
        f"^({MISS}){{3}}$",
        edits={'f"The time is {now}.\\n{lesson.HANDBOOK}"': "lesson.HANDBOOK", ": text}": ": now + text}"},
    ),
    Claim("a mark on the handbook is", "modify", f"^{MISS}({HIT}){{2}}$", {"lesson.HANDBOOK": "demo_marked"}),
    Claim(
        "the second run starts with a read",
        "in-the-loop",
        rf"{MISS}({HIT}){{3}}done, \$0\.0\d+ ({HIT}){{4}}done, \$0\.00",
    ),
]

ALSO_RIGHT = """
def cacheable(system, tools, question, now):
    by_name = {tool["name"]: tool for tool in tools}
    hour = dict(type="ephemeral", ttl="1h")
    return dict(
        question=[dict(type="text", text=question), dict(type="text", text="Sent at " + now)],
        system=(dict(type="text", text="Be brief."), dict(type="text", text=system, cache_control=hour)),
        tools=[by_name[name] for name in reversed(sorted(by_name))],
        cache_control=dict(type="ephemeral"),
    )

def run_cost(usage, usd_in, usd_out, read_factor):
    prices = dict(input_tokens=usd_in, output_tokens=usd_out, cache_creation_input_tokens=usd_in * 5 / 4,
                  cache_read_input_tokens=usd_in * read_factor)
    return sum((getattr(u, name) or 0) / 1e6 * price for u in usage for name, price in prices.items())
"""

SORTED = 'sorted(tools, key=lambda tool: tool["name"])'

WRONG = [
    Wrong("drops the time", {"The time is {now}. ": ""}, "not told the time"),
    Wrong(
        "puts the time in a second system block",
        {"The time is {now}. ": "", "mark}]": 'mark}, {"type": "text", "text": now}]'},
        "put it in the question",
    ),
    Wrong("has no top-level mark", {'        "cache_control": mark,\n': ""}, "top-level `cache_control`"),
    Wrong("has no mark on system", {', "cache_control": mark}': "}"}, "its own mark"),
    Wrong("keeps the order", {SORTED: "tools"}, "Sort the tools by name"),
    Wrong("sorts in place", {SORTED: 'tools.sort(key=lambda t: t["name"]) or tools'}, "caller's `tools`"),
    Wrong("misspells the mark", {'"ephemeral"': '"on"'}, "The API rejected"),
    Wrong("misspells a key", {'"cache_control": mark,': '"cache": mark,'}, "could not use your dict"),
    Wrong("prices a write as plain input", {"1.25 * ": ""}, "is written to the cache costs"),
    Wrong("fixes the price of a read", {"read_factor * read": "0.1 * read"}, "is read from the cache costs"),
    Wrong("prices the last reply", {"in usage:": "in usage[-1:]:"}, "every reply"),
    Wrong("fails on None", {" or 0": ""}, "can be `None`"),
]
