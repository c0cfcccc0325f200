"""A run does not check the presets' patterns, so this does."""

import pytest

from relnotes.resources import PRESETS
from relnotes.settings.loading import Source, load_settings, preset_names


@pytest.mark.parametrize("name", preset_names())
def test_a_preset_passes_the_checks_of_a_users_config(name):
    path = PRESETS / f"{name}.yml"
    load_settings(Source(path.read_text("utf-8"), path, PRESETS))
