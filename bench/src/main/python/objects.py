"""mpi4py's side of TypedRows: `objects.py record` or `objects.py tasks COUNT` prints microseconds."""

import statistics
import sys
from typing import NamedTuple

from mpi4py import MPI
from mpi4py.futures import MPIPoolExecutor

BATCHES = 9
ROUND_TRIPS = 5_000


class Particle(NamedTuple):
    id: int
    kind: str
    x: float
    y: float
    z: float


def time_round_trips() -> None:
    world = MPI.COMM_WORLD
    sent = Particle(7, "argon", 0.5, 1.5, 2.5)
    seconds = []
    for _ in range(BATCHES):
        start = MPI.Wtime()
        if world.rank == 0:
            for _ in range(ROUND_TRIPS):
                world.send(sent, 1)
                world.recv(source=1)
        else:
            for _ in range(ROUND_TRIPS):
                world.send(world.recv(source=0), 0)
        seconds.append(MPI.Wtime() - start)
    if world.rank == 0:
        print(statistics.median(seconds) / ROUND_TRIPS * 1e6)


def nothing() -> int:
    return 0


def time_tasks(count: int) -> None:
    with MPIPoolExecutor() as pool:
        pool.submit(nothing).result()
        start = MPI.Wtime()
        for future in [pool.submit(nothing) for _ in range(count)]:
            future.result()
        print((MPI.Wtime() - start) / count * 1e6)


if __name__ == "__main__":
    if sys.argv[1] == "record":
        time_round_trips()
    else:
        time_tasks(int(sys.argv[2]))
