"""A Dask scheduler and two workers on loopback."""

from contextlib import ExitStack, contextmanager

from tests.support.processes import free_ports, python

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def dask_cluster(homes, preload=None):
    """Yield the scheduler's address and the workers. `homes` maps their folders to environments."""
    (port,) = free_ports(1)
    address = f"tcp://127.0.0.1:{port}"
    worker = ["-m", "dask", "worker", address, "--nthreads", "1", "--no-nanny", *_LOOPBACK]
    worker += ["--preload", preload] if preload else []
    with ExitStack() as stack:
        serving = ("-m", "dask", "scheduler", "--port", str(port), *_LOOPBACK)
        scheduler = stack.enter_context(python(*serving, cwd=next(iter(homes))))
        workers = [
            # Dask's nanny would set this; it is left out to save two processes.
            stack.enter_context(python(*worker, env={"OPENBLAS_NUM_THREADS": "1", **env}, cwd=home))
            for home, env in homes.items()
        ]
        scheduler.wait_for(lambda: scheduler.output.count("Register worker") == len(homes))
        yield address, workers
