from collections.abc import Mapping, Sequence

from loopkit.kit import Exchange, View, bars


def growth(runs: Mapping[str, Sequence[Exchange]]) -> View:
    """One bar for each call, split by where its tokens come from."""
    rows = {}
    for name, run in runs.items():
        usages = [exchange.usage for exchange in run if exchange.usage]
        for number, usage in enumerate(usages, start=1):
            opening = usages[0]["input_tokens"]
            rows[f"{name}, call {number}"] = (
                opening,
                usage["input_tokens"] - opening,
                usage["output_tokens"],
            )
    return bars(rows, ["tools and question", "earlier rounds", "output"], "tokens")
