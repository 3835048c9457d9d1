"""The process in which a method is checked. It says which case is running, so that a hang has a place."""

import faulthandler
import os
import pickle
import signal
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import IO, Any, NamedTuple

from jdebench.contracts.catalog import load_method
from jdebench.contracts.user_code.imports import PREFIX, in_library
from jdebench.contracts.user_code.plugins import forget_plugins
from jdebench.core.errors import JdebenchError
from jdebench.core.messages import Send, answer_parent

#: Makes the worker write where it is, even inside compiled code. Windows has no such signal.
STACK_SIGNAL = getattr(signal, "SIGUSR1", None)


class Order(NamedTuple):
    #: The job, the method, its settings and the job's further arguments. Loading them runs the user's code.
    content: bytes
    folder: str
    search_path: list[str]
    environment: dict[str, str]
    #: The file that takes the stack of a crash or a hang.
    stack_file: str


class Result(NamedTuple):
    value: Any


class Finished(NamedTuple):
    #: A module of the user's that Python itself imported would go stale, so its worker is not used again.
    reusable: bool


class Unloadable(Exception):
    """The method cannot travel to another process."""


def is_users_own(module: ModuleType) -> bool:
    """Whether a module is the user's source, and was imported by Python and not as a plugin."""
    file, name = vars(module).get("__file__"), vars(module).get("__name__", "")
    is_ours = name.partition(".")[0] == "jdebench" or name.startswith(PREFIX)
    return isinstance(file, str) and Path(file).is_absolute() and not is_ours and not in_library(file)


def _carry_out(order: Order, send: Send) -> None:
    os.chdir(order.folder)
    sys.path[:] = order.search_path
    os.environ.clear()
    os.environ.update(order.environment)
    forget_plugins()
    try:
        job, method, settings, arguments = pickle.loads(order.content)
    except Exception as error:
        raise Unloadable(str(error)) from None
    for value in job(load_method(method, **settings), send, *arguments):
        send(Result(value))


def _serve(incoming: IO[bytes], send: Send) -> None:
    while True:
        order, known = pickle.load(incoming), set(sys.modules)
        with Path(order.stack_file).open("w") as stack:
            faulthandler.enable(stack)
            if STACK_SIGNAL:
                faulthandler.register(STACK_SIGNAL, stack)
            try:
                _carry_out(order, send)
            except (JdebenchError, Unloadable, OSError, MemoryError) as error:
                send(error)
            except Exception:
                send(RuntimeError(traceback.format_exc()))
            faulthandler.disable()
        os.chdir(os.sep)  # Frees the user's folder.
        imported = [module for name, module in list(sys.modules.items()) if name not in known]
        send(Finished(not any(isinstance(each, ModuleType) and is_users_own(each) for each in imported)))


def main() -> None:
    answer_parent(_serve)
