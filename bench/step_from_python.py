"""step_from_python.py SCENE TICKS prints the CPU seconds per tick, and the final hash."""

import sys
import time

import carom


def main(scene: str, ticks: int) -> None:
    world = carom.World.load(scene)
    start = time.thread_time()
    for _ in range(ticks):
        world.step()
    print((time.thread_time() - start) / ticks, world.hash)


main(sys.argv[1], int(sys.argv[2]))
