"""Runs, ready to be filmed."""

from functools import cache

from life3d.engine import presets
from life3d.engine.film.bake import bake_job
from life3d.engine.jobs import finish
from life3d.engine.scenario import Part, Scenario


def bake_of(seed, world, generations, **options):
    return finish(bake_job(Scenario(parts=(Part("Seed", seed),), world=world, generations=generations), **options))


@cache
def preset_bake(name):
    return finish(bake_job(presets.load(name).scenario))
