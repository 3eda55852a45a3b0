"""For python -m mpi4py.futures, which calls MPI from a thread of its own."""
from mpi4py.futures import MPIPoolExecutor

if __name__ == "__main__":
    with MPIPoolExecutor(2) as pool:
        print(list(pool.map(pow, range(10), [2] * 10)))
