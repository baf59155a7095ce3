"""Finds the best of 200 breaks and plays it in a pygame window: pool_break.py scenes/pool.json"""

import argparse

import numpy as np
import pygame

import carom

PIXELS_PER_METRE = 380
MARGIN = 0.16
COLOURS = ["ivory", "gold", "blue", "red", "purple", "orange", "darkgreen", "brown", "black"]


def best_break(world: carom.World) -> tuple[float, float]:
    """The direction that sinks the most balls and keeps the cue ball on the table."""
    angles = np.linspace(-0.03, 0.03, 200)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    sunk = world.try_shots("cue", directions, speeds=9).pockets >= 0
    x, y = directions[np.argmax(sunk[:, 1:].sum(axis=1) - 16 * sunk[:, 0])]
    return x, y


def pixel(point: tuple[float, float]) -> tuple[float, float]:
    return (point[0] + MARGIN) * PIXELS_PER_METRE, (1.27 + MARGIN - point[1]) * PIXELS_PER_METRE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("--speed", type=int, default=1, help="times real time")
    options = parser.parse_args()

    world = carom.World.load(options.scene)
    table = world.scene()
    world.strike("cue", best_break(world), speed=9)

    screen = pygame.display.set_mode(pixel((2.54 + MARGIN, -MARGIN)))
    clock = pygame.time.Clock()
    while not world.at_rest and not pygame.event.get(pygame.QUIT):
        world.step(options.speed * world.tick_rate // 60)
        screen.fill("saddlebrown")
        pygame.draw.polygon(screen, "seagreen", [pixel(point) for point in table["walls"][0]["points"]])
        for pocket in table["pockets"]:
            pygame.draw.circle(
                screen, "black", pixel(pocket["position"]), pocket["radius"] * PIXELS_PER_METRE
            )
        for ball, position, radius in zip(world.ids, world.positions, world.radii * PIXELS_PER_METRE):
            pygame.draw.circle(screen, COLOURS[ball - 8 * (ball > 8)], pixel(position), radius)
            if ball > 8:
                pygame.draw.circle(screen, "ivory", pixel(position), radius / 2)
        pygame.display.flip()
        clock.tick(60)
    print(f"sank {16 - world.disk_count}, hash {world.hash:016x}")


if __name__ == "__main__":
    main()
