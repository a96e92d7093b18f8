import subprocess
import sys

SCRIPT = """
import loopkit
client = loopkit.connect()
messages = [{"role": "user", "content": "Hi from Brest"}]
client.messages.create(model=loopkit.MODEL, max_tokens=50, messages=messages)
print(loopkit.transcript()._repr_html_())
"""


def test_a_transcript_shows_a_request_sent_before_its_first_use():
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", SCRIPT], capture_output=True, encoding="utf-8")
    assert "Hi from Brest" in done.stdout, done.stderr
