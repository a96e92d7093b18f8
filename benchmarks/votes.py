"""500 phones vote within two seconds, on loopback, at a real `loopkit lab --phones` shown in Chromium."""

import asyncio
import json
import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import expect
from tornado.httpclient import AsyncHTTPClient

from loopkit.classroom.journal import class_file, read_room

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.browser import cell, chromium, command, running_lab

NOTE_EACH_COUNT = """board => {
    window.countSeenAt = {};
    const note = () => countSeenAt[board.querySelector('.lk-count b')?.textContent] ??= Date.now() / 1000;
    new MutationObserver(note).observe(board, {subtree: true, childList: true});
}"""


async def crowd(address, code, voters, seconds):
    """Each phone's (option, latency, time of reply). Every tenth then votes again, as a retry would."""
    client = AsyncHTTPClient(force_instance=True, max_clients=3 * voters)

    async def join():
        reply = await client.fetch(f"{address}/join", method="POST", body=json.dumps({"code": code}))
        headers = {"Cookie": reply.headers["Set-Cookie"].split(";")[0]}
        state = json.loads((await client.fetch(f"{address}/state", headers=headers)).body)
        # Like the page, keep one request waiting for news.
        waiting = client.fetch(f"{address}/state?seen={state['revision']}", headers=headers)
        return headers, state, waiting

    async def vote(number, headers, state, due):
        option = number % len(state["options"])
        body = json.dumps({"key": state["key"], "round": 1, "option": option, "confidence": 3})
        await asyncio.sleep(due - time.time())
        await client.fetch(f"{address}/vote", method="POST", body=body, headers=headers)
        answered = time.time()
        if number % 10 == 0:
            await client.fetch(f"{address}/vote", method="POST", body=body, headers=headers)
        return option, answered - due, answered  # From when it was due, so that a queue counts as latency.

    phones = await asyncio.gather(*(join() for _ in range(voters)))
    start = time.time() + 1
    votes = await asyncio.gather(
        *(
            vote(n, headers, state, start + seconds * n / voters)
            for n, (headers, state, _) in enumerate(phones)
        )
    )
    await asyncio.gather(*(waiting for *_, waiting in phones))
    return votes


def measure(voters=500, seconds=2.0):
    options = ["--phones", "--host", "127.0.0.1", "--phone-port", "0"]
    with tempfile.TemporaryDirectory() as folder, running_lab(folder, *options) as lab, chromium() as browser:
        address, code = re.search(r"join at (\S+) with the room code (\w+)", lab.log.read_text()).groups()
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        lab.open(page, "01-conversations.ipynb")
        command(page, "notebook:run-all-cells")
        board = cell(page, "first").locator(".lk-board")
        board.get_by_role("button", name="Open the vote").click()
        expect(board.locator(".lk-count")).to_have_text("0 votes")
        board.evaluate(NOTE_EACH_COUNT)
        with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop.
            voting = pool.submit(asyncio.run, crowd(address, code, voters, seconds))
            expect(board.locator(".lk-count")).to_have_text(f"{voters} votes")
            page.wait_for_timeout(500)
            board.get_by_role("button", name="Close the vote").click()
            votes = voting.result()
        right_at = page.evaluate("countSeenAt")[str(voters)]
        (poll,) = read_room(class_file(Path(folder)))[0].polls.values()

    sent = [option for option, *_ in votes]
    surplus = [count.votes - sent.count(option) for option, count in enumerate(poll.spread()[0])]
    latencies = sorted(latency for _, latency, _ in votes)
    return {
        "voters": voters,
        "lost": sum(-each for each in surplus if each < 0),
        "counted_twice": sum(each for each in surplus if each > 0),
        "median_ms": 1000 * latencies[voters // 2],
        "p95_ms": 1000 * latencies[int(0.95 * voters)],
        "count_right_after_ms": 1000 * (right_at - max(answered for *_, answered in votes)),
    }


def main():
    figures = measure()
    for name, value in figures.items():
        print(f"{name:22}{round(value, 1):g}")
    is_exact = figures["lost"] == figures["counted_twice"] == 0
    return 0 if is_exact and figures["p95_ms"] < 100 and figures["count_right_after_ms"] < 1000 else 1


if __name__ == "__main__":
    sys.exit(main())
