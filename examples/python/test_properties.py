"""Hypothesis looks for a collision or a shot that breaks a law. Run it with pytest."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

import carom

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

numbers = st.fractions(-100, 100, max_denominator=1000)
vectors = st.tuples(numbers, numbers)
masses = st.fractions(Fraction(1, 100), 100, max_denominator=1000)


@given(vectors, vectors, vectors.filter(any), masses, masses)
def test_an_elastic_impact_keeps_its_energy_exactly(a, b, normal, mass_a, mass_b):
    def energy(a, b):
        return mass_a * (a[0] ** 2 + a[1] ** 2) + mass_b * (b[0] ** 2 + b[1] ** 2)

    assert energy(*carom.collide(a, b, normal, mass_a=mass_a, mass_b=mass_b)) == energy(a, b)


@given(st.floats(-1, 1), st.floats(10, 1000), masses, st.floats(0, 1))
def test_a_shot_keeps_its_momentum_to_the_bit(offset, speed, mass, restitution):
    world = carom.World(
        restitution=restitution,
        disks=[
            {"position": (0, 0), "velocity": (speed, 0), "radius": 1},
            {"position": (5, offset), "radius": 1, "mass": mass},
        ],
    )
    before = world.momentum
    world.step(60)
    assert world.impacts["disk"] >= 1
    assert world.momentum == before
