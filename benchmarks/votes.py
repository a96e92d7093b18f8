"""500 phones vote within two seconds, on loopback, at a real `loopkit lab --phones` shown in Chromium."""

import asyncio
import json
import re
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from measuring import Row, under
from playwright.sync_api import expect
from support.browser import cell, chromium, command, running_lab
from tornado.httpclient import AsyncHTTPClient

from loopkit.classroom.journal import class_file, read_room

VOTERS, SECONDS = 500, 2
NOTE_EACH_COUNT = """board => {
    window.countSeenAt = {};
    const note = () => countSeenAt[board.querySelector('.lk-count b')?.textContent] ??= Date.now() / 1000;
    new MutationObserver(note).observe(board, {subtree: true, childList: true});
}"""


async def crowd(address: str, code: str) -> list[tuple[int, float, float]]:
    """Each phone's (option, latency, time of reply). Every tenth then votes again, as a retry would."""
    client = AsyncHTTPClient(force_instance=True, max_clients=3 * VOTERS)

    async def join() -> tuple[Any, ...]:
        reply = await client.fetch(f"{address}/join", method="POST", body=json.dumps({"code": code}))
        headers = {"Cookie": reply.headers["Set-Cookie"].split(";")[0]}
        state = json.loads((await client.fetch(f"{address}/state", headers=headers)).body)
        # Like the page, keep one request waiting for news.
        waiting = client.fetch(f"{address}/state?seen={state['revision']}", headers=headers)
        return headers, state, waiting

    async def vote(number: int, headers: Any, state: Any, due: float) -> tuple[int, float, float]:
        option = number % len(state["question"]["options"])
        body = json.dumps({"key": state["key"], "round": 1, "option": option, "confidence": 3})
        await asyncio.sleep(due - time.time())
        await client.fetch(f"{address}/vote", method="POST", body=body, headers=headers)
        answered = time.time()
        if number % 10 == 0:
            await client.fetch(f"{address}/vote", method="POST", body=body, headers=headers)
        return option, answered - due, answered  # From when it was due, so that a queue counts as latency.

    phones = await asyncio.gather(*(join() for _ in range(VOTERS)))
    start = time.time() + 1
    votes = await asyncio.gather(
        *(
            vote(n, headers, state, start + SECONDS * n / VOTERS)
            for n, (headers, state, _) in enumerate(phones)
        )
    )
    await asyncio.gather(*(waiting for *_, waiting in phones))
    return votes


def rows() -> Iterator[Row]:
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
            voting = pool.submit(asyncio.run, crowd(address, code))
            expect(board.locator(".lk-count")).to_have_text(f"{VOTERS} votes")
            page.wait_for_timeout(500)
            board.get_by_role("button", name="Close the vote").click()
            votes = voting.result()
        right_at = page.evaluate("countSeenAt")[str(VOTERS)]
        (poll,) = read_room(class_file(Path(folder)))[0].polls.values()

    sent = [option for option, *_ in votes]
    surplus = [count.votes - sent.count(option) for option, count in enumerate(poll.tally()[0])]
    latencies = sorted(latency for _, latency, _ in votes)
    lost, twice = sum(-each for each in surplus if each < 0), sum(each for each in surplus if each > 0)
    measured = f"{lost} lost, {twice} counted twice"
    yield Row(f"{VOTERS} votes within {SECONDS} s", measured, "none", lost == twice == 0)
    yield under("A vote, p95", latencies[int(0.95 * VOTERS)], 0.1)
    last_vote = max(answered for *_, answered in votes)
    yield under("The projector's count is right after", right_at - last_vote, 1)
