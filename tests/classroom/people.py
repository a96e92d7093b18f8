"""An instructor and a phone, as the servers see them."""

import json
from contextlib import closing
from http.client import HTTPConnection

from loopkit.classroom import kernel_client
from loopkit.classroom.events import Open, PollQuestion, Reveal

QUESTION = PollQuestion(text="Which?", options=("one", "two", "three"), topic="01.1")
KEY = QUESTION.key
ANSWER = Reveal(question=QUESTION, happened=1, misconceptions={0: "Too few.", 2: "Too many."})


def instruct(*commands):
    return [kernel_client.call(KEY, command) for command in commands][-1]


def open_round(number=1):
    return instruct(Open(question=QUESTION, round=number, inherits_votes=True))


def tally(key=KEY):
    return [[count.votes for count in counts] for counts in kernel_client.call(key).tally]


class Phone:
    def __init__(self, join_details):
        self.join_details, self.address, self.headers = join_details, join_details.address, {}

    def request(self, path, body=None, method=None):
        """The status. The rest of the response is left in `reply` and `response`."""
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        with closing(HTTPConnection(self.address, timeout=30)) as connection:
            connection.request(method or ("GET" if body is None else "POST"), path, content, self.headers)
            self.response = connection.getresponse()
            self.reply = self.response.read().decode()
        if cookie := self.response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.split(";")[0]
        return self.response.status

    def joined(self):
        assert self.request("/join", {"code": self.join_details.code}) == 200
        return self

    def state(self, seen=""):
        assert self.request(f"/state?seen={seen}") == 200
        return json.loads(self.reply)

    def vote(self, option, confidence=3, round=1, key=KEY):
        return self.request("/vote", {"key": key, "round": round, "option": option, "confidence": confidence})
