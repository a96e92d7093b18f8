"""Starts each kernel as a fork of a process that has done the slow imports, where the system can fork."""

import multiprocessing
import os
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from queue import Empty
from unittest.mock import patch

import zmq
from jupyter_client import AsyncKernelClient, AsyncKernelManager, LocalProvisioner

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
ONE_AT_A_TIME = threading.Lock()


def kernel_manager(folder):
    """`folder` gets the sockets, so that no port is ever contested."""
    if not CAN_FORK or os.environ.get("PLAIN_KERNELS"):
        return AsyncKernelManager()
    manager = AsyncKernelManager(transport="ipc", ip=str(Path(folder) / "k"), kernel_id=Path(folder).name)
    manager.provisioner = Forker(kernel_id=manager.kernel_id, kernel_spec=manager.kernel_spec, parent=manager)
    manager.client_factory = PromptClient
    return manager


@cache
def start_fork_server():
    forkserver.set_forkserver_preload(["support.warm"])
    with patch.dict(
        os.environ, PYTHONPATH=str(Path(__file__).parents[1]), PYDEVD_DISABLE_FILE_VALIDATION="1"
    ):
        forkserver.ensure_running()


class Forker(LocalProvisioner):
    async def launch_kernel(self, cmd, **options):
        with ONE_AT_A_TIME:
            start_fork_server()
        arguments = (cmd[cmd.index("-f") :], options["env"], options["cwd"])
        self.process = Fork(multiprocessing.get_context("forkserver").Process(target=_kernel, args=arguments))
        self.pid = self.process.pid
        return self.connection_info

    async def kill(self, restart=False):
        """Returns once it is dead, as the manager would only look again after 0.1 s."""
        if self.process:
            self.process.kill()
            self.process.wait()


class PromptClient(AsyncKernelClient):
    """Without the fixed waits that take longer than a forked kernel needs to start."""

    def start_channels(self, *arguments, **options):
        self.context.setsockopt(zmq.RECONNECT_IVL, 5)
        super().start_channels(*arguments, **options)

    async def wait_for_ready(self, timeout):
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            asked = self.kernel_info()
            await self.get_shell_msg(timeout=timeout)
            with suppress(Empty):
                while (await self.get_iopub_msg(timeout=0.02))["parent_header"].get("msg_id") != asked:
                    pass
                return
        raise TimeoutError("the kernel did not start")


class Fork:
    """As much of Popen as the provisioner uses."""

    stdin = stdout = stderr = None

    def __init__(self, process):
        process.start()
        self.process, self.pid = process, process.pid
        self.wait, self.kill, self.terminate = process.join, process.kill, process.terminate

    def poll(self):
        return self.process.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)


def _kernel(arguments, environment, folder):
    from ipykernel.kernelapp import IPKernelApp

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.argv = ["ipykernel", *arguments, "--IPKernelApp.parent_handle=" + str(os.getppid())]
    IPKernelApp.launch_instance()
