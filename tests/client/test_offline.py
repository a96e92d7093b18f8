import socket
import threading
from concurrent.futures import Future, ThreadPoolExecutor

import pytest
from anthropic import Anthropic
from support.serving import serving

from loopkit.client.offline import NotSent
from loopkit.kit import DEFAULT_MODEL, Check
from loopkit.primm.exercises.checking import run_check


@pytest.fixture(scope="module")
def client():
    with serving() as address, Anthropic(api_key="made-up", base_url=address, max_retries=0) as client:
        yield client


@pytest.fixture(params=["the SDK on an open connection", "a socket"])
def send(request, client):
    def with_sdk():
        client.messages.create(
            model=DEFAULT_MODEL, max_tokens=9, messages=[{"role": "user", "content": "Hi"}]
        )

    def with_socket():
        socket.create_connection((client.base_url.host, client.base_url.port)).close()

    send = with_socket if request.param == "a socket" else with_sdk
    send()
    return send


def in_a_check(work):
    return run_check(Check("", lambda _: work()), {})


def test_a_check_sends_nothing(send):
    assert "or the network" in in_a_check(send).message
    send()


def test_a_thread_that_outlives_its_check_sends_nothing(send):
    check_is_over, error = threading.Event(), Future()

    def late():
        check_is_over.wait(60)
        with ThreadPoolExecutor() as pool:
            error.set_result(pool.submit(send).exception())

    in_a_check(threading.Thread(target=late).start)
    check_is_over.set()
    assert isinstance(error.result(60), NotSent)


def test_a_pool_task_that_outlives_its_check_sends_nothing_but_the_pool_still_can(send):
    check_is_over, tasks = threading.Event(), []
    with ThreadPoolExecutor(1) as pool:
        in_a_check(lambda: tasks.append(pool.submit(lambda: check_is_over.wait(60) and send())))
        check_is_over.set()
        assert isinstance(tasks[0].exception(60), NotSent)
        assert pool.submit(send).exception(60) is None
