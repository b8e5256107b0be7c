"""Short posts on a Dask cluster of two workers on loopback: python -m benchmarks.cluster [POSTS [COMMAND]]"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import grown, real_data

WORDS = 12


@contextmanager
def on_loopback(folder: Path, workers: int = 2) -> Iterator[tuple[str, list[subprocess.Popen[bytes]]]]:
    """Gives the scheduler's address, and the processes: the scheduler first."""
    dask, file = [sys.executable, "-m", "dask"], folder / "scheduler.json"
    common = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", f"--scheduler-file={file}"]
    worker = ["worker", "--nthreads=1", "--no-nanny", "--memory-limit=0", f"--local-directory={folder}"]
    processes = [
        subprocess.Popen([*dask, *role, *common], stderr=subprocess.DEVNULL)
        for role in (["scheduler", "--port=0"], *[worker] * workers)
    ]
    try:
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            if processes[0].poll() is not None:
                raise RuntimeError("The scheduler did not start.")
            time.sleep(0.1)
        yield json.loads(file.read_text())["address"], processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def main() -> None:
    posts = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000
    with tempfile.TemporaryDirectory() as name:
        (parts := (folder := Path(name)) / "posts").mkdir()
        for number, batch in enumerate(grown.batches("world", posts, WORDS)):
            batch.to_parquet(parts / f"{number:04}.parquet", index=False)
        print("import: {:.0f} s, {:,.0f} MB".format(*real_data.run("import", parts, "--name=posts", workspace=folder)))
        with on_loopback(folder) as (address, processes):
            for command in sys.argv[2:] or ("terms", "time"):
                options = (f"--out={folder / 'out.parquet'}", f"--scheduler={address}")
                seconds, mb = real_data.run(command, "posts", *options, workspace=folder)
                others = ", ".join(f"{real_data.peak_mb(process.pid):,.0f}" for process in processes)
                print(f"{command}: {seconds:.0f} s, {mb:,.0f} MB; scheduler and workers so far {others} MB", flush=True)


if __name__ == "__main__":
    main()
