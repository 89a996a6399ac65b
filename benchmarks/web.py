"""Simulated students against a practice server that this script starts on loopback.

Each student opens a problem of any family and level, types and checks every part, sometimes errs,
takes a hint, opens the solution with its figures, and asks for another like it. A student acts
about every two seconds, which is many times faster than a person works.
"""

import argparse
import asyncio
import json
import random
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, suppress

import httpx
import psutil

from boostdrill.answer_keys.parts import as_text
from boostdrill.generator.conventions import LEVELS
from boostdrill.generator.engine import catalogue
from boostdrill.generator.engine.question import Question

MOST_STUDENTS, MOST_SECONDS = 500, 120


@contextmanager
def running_server(*options):
    """The real command on a free loopback port. Gives its address and its process."""
    command = [sys.executable, "-P", "-m", "boostdrill.cli", "practice", "--no-browser"]
    with subprocess.Popen([*command, "--port", "0", *options], stdout=subprocess.PIPE) as process:
        try:
            address = process.stdout.readline().decode().strip().rstrip("/")
            if not address.startswith("http://127.0.0.1:"):
                raise RuntimeError("The server did not start.")
            yield address, process
        finally:
            process.terminate()


class Student:
    def __init__(self, client, seed, pause, times):
        self.client, self.dice, self.pause, self.times = client, random.Random(seed), pause, times
        self.errors = self.requests = 0

    async def ask(self, kind, **request):
        started = time.perf_counter()
        reply = await self.client.post("/ask", json={"name": kind, **request})
        self.requests += 1
        self.times[kind].append(time.perf_counter() - started)
        return reply.raise_for_status().json()

    async def think(self):
        await asyncio.sleep(self.dice.uniform(0, 2 * self.pause))

    async def work(self, families):
        again = None
        while True:
            wanted = {"family": self.dice.choice(families), "level": self.dice.choice(LEVELS)}
            try:
                again = await self.solve(again or wanted)
            except (httpx.HTTPError, AssertionError) as error:
                print(f"error: {error!r}", file=sys.stderr)
                self.errors, again = self.errors + 1, None

    async def solve(self, wanted):
        """Work one problem, and return the request for another like it after a mistake."""
        await self.think()
        code = (await self.ask("new", parameters=wanted))["code"]
        question, answers, again = Question.from_code(code), {}, None
        for part in question.parts:
            if part.mistakes and self.dice.random() < 0.25:
                mistake = self.dice.choice(part.mistakes)
                answers[part.name] = as_text(mistake.value)
                assert await self.answer(code, part, answers) != "correct"
                again = {"family": question.family.name, "level": question.level}
                again["trap"] = mistake.name
                if question.words.hints(part):
                    await self.ask("hint", code=code, part=part.name, number=1)
            answers[part.name] = as_text(part.answer)
            assert await self.answer(code, part, answers) == "correct"
        if self.dice.random() < 0.5:
            await self.think()
            await self.ask("solution", code=code)
        return again

    async def answer(self, code, part, answers):
        await self.think()
        if not part.options:
            await self.ask("read", code=code, part=part.name, answers=answers)
        return (await self.ask("check", code=code, part=part.name, answers=answers))["verdict"]


async def _work_for(address, count, seconds, pause):
    times, families = defaultdict(list), catalogue.family_names()
    options = {"follow_redirects": True, "trust_env": False, "verify": False, "timeout": 10}
    clients = [httpx.AsyncClient(base_url=address, **options) for _ in range(count)]
    students = [Student(client, seed, pause, times) for seed, client in enumerate(clients)]
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*(student.work(families) for student in students))
    for client in clients:
        await client.aclose()
    return students, times


def _warm_up(address):
    """Wait for the worker processes, and load what the simulated students themselves need."""
    with httpx.Client(base_url=address, follow_redirects=True, trust_env=False, timeout=60) as web:
        wanted = {"family": "line-search", "trap": "wrong-baseline"}
        web.post("/ask", json={"name": "new", "parameters": wanted}).raise_for_status()
    for name in catalogue.family_names():
        catalogue.family(name)


def _percentiles(seconds):
    ordered = sorted(seconds)
    return {"count": len(ordered)} | {
        f"p{share}_ms": round(1000 * ordered[(len(ordered) * share - 1) // 100], 1)
        for share in (50, 95, 99)
    }


def measure(students=100, seconds=30, pause=2.0):
    """Requests, errors, percentiles by kind of request, and the server's CPU time and memory."""
    if not (0 < students <= MOST_STUDENTS and 0 < seconds <= MOST_SECONDS):
        raise ValueError(f"Up to {MOST_STUDENTS} students for up to {MOST_SECONDS} seconds.")
    with running_server() as (address, process):
        _warm_up(address)
        server = psutil.Process(process.pid)
        processes = [server, *server.children(recursive=True)]

        def cpu_seconds():
            return sum(sum(each.cpu_times()[:2]) for each in processes)

        async def run():
            work, peak = asyncio.ensure_future(_work_for(address, students, seconds, pause)), 0
            while not work.done():
                await asyncio.wait([work], timeout=0.5)
                peak = max(peak, sum(each.memory_info().rss for each in processes))
            return *work.result(), peak

        before = cpu_seconds()
        simulated, times, peak = asyncio.run(run())
        return {
            "students": students,
            "seconds": seconds,
            "requests": sum(student.requests for student in simulated),
            "errors": sum(student.errors for student in simulated),
            "latency": {kind: _percentiles(taken) for kind, taken in times.items()},
            "server_cpu_seconds": round(cpu_seconds() - before, 2),
            "server_peak_megabytes": round(peak / 2**20),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--pause", type=float, default=2.0, help="mean seconds between actions")
    result = measure(**vars(parser.parse_args()))
    print(json.dumps(result, indent=2))
    sys.exit(1 if result["errors"] else 0)
