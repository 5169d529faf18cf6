"""Runs many commands in one process, since importing Prefect costs more than a small flow."""

import io
import json
import os
import subprocess
import sys
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from typing import NamedTuple

from tests.support.clock import at
from tests.support.processes import CHECKOUT


class Finished(NamedTuple):
    status: int
    out: str
    err: str


class Console:
    def __init__(self, env, cwd=CHECKOUT):
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__],
            env=os.environ | {"PYTHONPATH": str(CHECKOUT)} | env,
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments, env, status=0, moment=None):
        print(
            json.dumps([list(map(str, arguments)), env, moment]),
            file=self._process.stdin,
            flush=True,
        )
        finished = Finished(*json.loads(self._process.stdout.readline()))
        assert finished.status == status, finished.out + finished.err
        assert "Traceback" not in finished.err
        return finished

    def close(self):
        self._process.communicate(timeout=120)


if __name__ == "__main__":
    from scoreline.cli import main

    usual = dict(os.environ)
    for line in sys.stdin:
        arguments, env, moment = json.loads(line)
        os.environ.update(env)
        clock = at(moment) if moment else nullcontext()
        with clock, redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = main(arguments)
        for name in env:
            del os.environ[name]
        os.environ.update(usual)
        print(json.dumps([status, out.getvalue(), err.getvalue()]), flush=True)
