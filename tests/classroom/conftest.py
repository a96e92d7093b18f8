import pytest
from classroom.people import Phone

from loopkit.classroom import kernel_client
from loopkit.classroom.server import hosted_class


@pytest.fixture
def invitation(tmp_path):
    with hosted_class(tmp_path, "127.0.0.1", 0):
        yield kernel_client.call("none").invitation


@pytest.fixture
def phone(invitation):
    return Phone(invitation).joined()
