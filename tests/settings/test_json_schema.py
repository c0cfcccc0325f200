import json

import jsonschema
import pytest
import yaml

from relnotes.resources import PRESETS
from relnotes.settings.json_schema import json_schema
from tests.support.checks import run


def errors(config):
    validator = jsonschema.Draft7Validator(json.loads(json_schema()))
    validator.check_schema(validator.schema)
    return list(validator.iter_errors(yaml.safe_load(config)))


def test_the_shipped_schema_is_current():
    assert run("schema").stdout == json_schema(), "make docs"


@pytest.mark.parametrize("path", sorted(PRESETS.glob("*.yml")), ids=lambda path: path.stem)
def test_it_takes_every_preset(path):
    assert errors(path.read_bytes()) == []


@pytest.mark.parametrize("config", ["sectons: []", "layout: flatt", "sections: [{lables: x}]"])
def test_it_refuses_what_relnotes_refuses(config):
    assert len(errors(config)) == 1
