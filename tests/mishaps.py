"""Run a command again and again, with a mishap at each of its file operations in turn.

    python mishaps.py MISHAP FOLDER ARGUMENT...

Each run is a fork of this process in a copy of FOLDER, and prints a line of JSON. The first has
no mishap. MISHAP is the name of a signal, `error`, `size-limit` or `read-only`.
"""

import errno
import json
import os
import resource
import shutil
import signal
import sys
import tempfile
import traceback
from itertools import count
from pathlib import Path

from boostdrill import cli

NOBODY = 65534


def at_operation(number, action):
    """Act before each change to the disk from the `number`th on, counted from 0."""
    counter, process = count(-number), os.getpid()

    def hook(event, arguments):
        changes = event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir")
        changes |= event == "open" and bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if changes and os.getpid() == process and (since := next(counter)) >= 0:
            action(since)

    sys.addaudithook(hook)


def prepare(mishap, number, happened):
    def strike(since):
        os.write(happened, b"!")
        if mishap != "error":  # Again and again, as an impatient user does.
            os.kill(os.getpid(), signal.Signals[mishap])
        elif since == 0:
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    if mishap == "size-limit":
        resource.setrlimit(resource.RLIMIT_FSIZE, (400 * 2**number,) * 2)
    elif mishap == "read-only":
        for path in [Path(), *Path().rglob("*")]:
            path.chmod(0o555)
        if os.getuid() == 0:
            os.setuid(NOBODY)
    else:
        at_operation(number, strike)


def run(folder, arguments, mishap, number):
    (messages, stderr), (struck, happened) = os.pipe(), os.pipe()
    if not (child := os.fork()):
        try:
            os.dup2(stderr, 2)
            os.chdir(folder)
            prepare(mishap, number, happened)
            cli.commands(arguments)
        except SystemExit as leaving:
            os._exit(leaving.code)
        finally:
            traceback.print_exc()
            os._exit(1)
    os.close(stderr)
    os.close(happened)
    with open(messages) as text, open(struck) as marks:
        said, was_struck = text.read(), bool(marks.read())
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), said, was_struck


def main(mishap, start, *arguments):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.

    def copy(name):
        return shutil.copytree(start, f"{start}-{name}")

    os.chdir(copy("whole"))
    cli.commands(arguments, standalone_mode=False)  # This also does the imports, once for all.
    print(json.dumps({"folder": os.getcwd()}), flush=True)
    for number in count():
        with tempfile.TemporaryDirectory() as scratch:
            os.chmod(scratch, 0o777)
            tempfile.tempdir = scratch
            folder = copy(number)
            status, said, was_struck = run(folder, arguments, mishap, number)
            tempfile.tempdir = None
            if status == 0 and not was_struck:
                return
            outcome = {"folder": folder, "status": status, "said": said}
            print(json.dumps(outcome | {"scratch": os.listdir(scratch)}), flush=True)
        if mishap == "read-only":
            return


if __name__ == "__main__":
    main(*sys.argv[1:])
