import math
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pygame
import pytest

import carom


def test_equal_masses_swap_head_on():
    assert carom.collide((3, 0), [-1, 0]) == ((-1, 0), (3, 0))
    assert carom.collide_on_line(3, -1) == (-1, 3)


def test_separating_disks_are_left_alone():
    assert carom.collide((-1, 2), (0, 0)) == ((-1, 2), (0, 0))


def test_each_argument_reaches_its_place():
    assert carom.collide((4, 1), (0, 2), mass_a=1, mass_b=3, restitution=0.5) == ((-0.5, 1), (1.5, 2))
    assert carom.collide_on_line(4, 0, mass_a=1, mass_b=3, restitution=0.5) == (-0.5, 1.5)
    assert carom.collide_at_angle((4, 0), (0, 0), mass_a=3, mass_b=1, restitution=0.5) == ((2.5, 0), (4.5, 0))
    assert carom.collide((2, 0), (0, 0), (1, 1), flip_y=True) == ((1, 1), (1, -1))
    assert carom.reflect((3, -4), (0, 7), restitution=0.5) == (3, 2)


def test_a_glancing_hit_parts_at_a_right_angle():
    (speed_a, heading_a), (speed_b, heading_b) = carom.collide_at_angle((2, 0), (0, 0), math.pi / 6)
    assert (speed_a, speed_b) == pytest.approx((1, math.sqrt(3)), abs=1e-8)
    assert heading_b - heading_a == pytest.approx(math.pi / 2, abs=1e-8)


def test_pygame_vectors_come_back_as_such():
    a, b = carom.collide(pygame.Vector2(2, 0), pygame.Vector2(), pygame.Vector2(1, 1))
    assert type(a) is type(b) is pygame.Vector2
    assert (a, b) == ((1, -1), (1, 1))


def test_fractions_are_exact():
    assert carom.collide((F(1), 0), (0, 0), mass_b=2) == ((F(-1, 3), 0), (F(2, 3), 0))
    assert carom.collide_on_line(0.1, 0, mass_b=2, exact=True) == (F(-1, 30), F(1, 15))
    assert carom.reflect((F(1, 7), -(10**30)), (0, 1)) == (F(1, 7), 10**30)


def test_arrays_give_what_single_calls_do():
    random = np.random.default_rng(1)
    a, b, normal = random.normal(size=(3, 200, 2))
    mass = random.uniform(0.1, 9, 200)
    after_a, after_b = carom.collide(a, b, normal, mass_a=mass, restitution=0.7)
    singles = [
        carom.collide(tuple(a[i]), tuple(b[i]), tuple(normal[i]), mass_a=mass[i], restitution=0.7)
        for i in range(200)
    ]
    assert np.array_equal(np.stack([after_a, after_b], axis=1), singles)
    assert not np.allclose(after_a, a)


def test_arrays_broadcast():
    assert carom.collide((1, 0), (0, 0), restitution=np.array([0, 1]))[1].tolist() == [[0.5, 0], [1, 0]]
    assert carom.collide_on_line(np.float32([1, 2]), 0)[1].tolist() == [1, 2]
    assert carom.collide(np.empty((0, 2)), (0, 0))[0].shape == (0, 2)
    assert carom.collide_at_angle(np.ones((4, 3, 2)), (0, 0))[0].shape == (4, 3, 2)


@pytest.mark.parametrize(
    "given, stored",
    [
        (0.1, 0.1),
        (1.4e-9, 1e-9),
        (-1.6e-9, -2e-9),
        (2**-10, 0.000976563),
        (-(2**-10), -0.000976563),
        (Decimal("2.5e-9"), 3e-9),
        (Decimal("-2.4999999999999999999999e-9"), -2e-9),
        (np.float32(0.1), 0.100000001),
        (np.int8(3), 3),
    ],
)
def test_numbers_round_to_the_nearest_and_halves_away_from_zero(given, stored):
    assert carom.reflect((given, 0), (0, 1))[0] == stored


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"velocity_a": (math.nan, 0)}, "velocity_a"),
        ({"velocity_a": (math.nan, 0), "exact": True}, "velocity_a"),
        ({"mass_b": math.inf}, "mass_b"),
        ({"mass_b": 10**40}, "mass_b"),
        ({"mass_a": "2"}, "mass_a: must be a number"),
        ({"restitution": 1.5}, "restitution"),
        ({"normal": (0, 0)}, "normal"),
        ({"velocity_b": (1, 2, 3)}, "velocity_b: must be a pair"),
        ({"velocity_a": np.array([[1, 0], [np.nan, 0]])}, "row 1: velocity_a"),
        ({"velocity_a": np.ones((3, 2)), "mass_a": np.ones(4)}, "shapes"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, message):
    with pytest.raises(carom.Error, match=message):
        carom.collide(**{"velocity_a": (1, 0), "velocity_b": (0, 0), **arguments})
