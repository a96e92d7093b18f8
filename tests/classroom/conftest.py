import pytest
from classroom.people import Phone

from loopkit.classroom import kernel_client
from loopkit.classroom.server import hosted_class


@pytest.fixture
def join_details(tmp_path):
    with hosted_class(tmp_path, "127.0.0.1", 0):
        yield kernel_client.call("none").join_details


@pytest.fixture
def phone(join_details):
    return Phone(join_details).joined()
