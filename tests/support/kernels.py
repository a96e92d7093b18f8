"""Starts each kernel as a fork of a process that has done the slow imports, where the system can fork."""

import multiprocessing
import os
import sys
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

from jupyter_client import AsyncKernelManager, LocalProvisioner

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods() and not os.environ.get("PLAIN_KERNELS")


def kernel_manager(folder):
    """`folder` gets the sockets, so that no port is ever contested."""
    if not CAN_FORK:
        return AsyncKernelManager()
    manager = AsyncKernelManager(transport="ipc", ip=str(Path(folder) / "k"), kernel_id=Path(folder).name)
    manager.provisioner = Forker(kernel_id=manager.kernel_id, kernel_spec=manager.kernel_spec, parent=manager)
    return manager


def start_fork_server():
    forkserver.set_forkserver_preload(["support.warm"])
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[1])):
        forkserver.ensure_running()


class Forker(LocalProvisioner):
    async def launch_kernel(self, cmd, **options):
        start_fork_server()
        arguments = (cmd[cmd.index("-f") :], options["env"], options["cwd"])
        self.process = Fork(multiprocessing.get_context("forkserver").Process(target=_kernel, args=arguments))
        self.pid = self.process.pid
        return self.connection_info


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
