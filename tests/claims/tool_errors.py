from claims import Claim

PREDICTIONS = {"first": "A 400 about the content", "second": "A 400 about the result"}

HELPFUL = """f"No station is called '{city}'. The same name will fail again. Did you mean '{closest}'?\""""

CLAIMS = [
    Claim("a flagged failure is accepted", "flagged", "is_error: The weather service.*Reply 1 200"),
    Claim(
        "the wording decides whether it tries again",
        "wording",
        "gives up ← Error 500 tries again ← .*temporary.* gives up ← .*expired",
        live=False,
    ),
    Claim("a list of blocks is read", "blocks", "23"),
    Claim("the pair goes out as a JSON list", "first-evidence", r'at fault \["23C and raining", false\]'),
    Claim("the error's text is empty", "second", "'content': '', 'is_error': True.*cannot be empty"),
    Claim(
        "only call_tool survives everything",
        "investigate",
        "a dict ✗ 400 ✗ 400 ✓.*None ! sends null.*"
        "a message ✗ crashes ✓ survives ✓.*without one ✗ crashes ✗ 400 ✓",
    ),
    Claim(
        "call_tool names a silent exception",
        "investigate",
        "You send.*TimeoutError.*✓ 200",
        moves={"The tool": "raises without one", "Wrapper": "call_tool"},
    ),
    Claim("a bare failure leads nowhere", "modify", "^(?!.*23C).*is_error: failed"),
    Claim(
        "a helpful one leads to the answer", "modify", "Oslo.*23C and raining", edits={'"failed"': HELPFUL}
    ),
]
