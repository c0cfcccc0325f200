"""Puts each preset into the wheel parsed too, so that a run need not wait for PyYAML."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ParsePresets(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        sys.path.insert(0, self.root)
        from relnotes.files import read_text
        from relnotes.settings.parsed import ENDING, dump_parsed
        from relnotes.settings.yaml_source import read_yaml

        self._scratch = tempfile.TemporaryDirectory()
        for preset in Path(self.root, "config").glob("*.yml"):
            text, parsed = read_text(preset), Path(self._scratch.name, preset.stem + ENDING)
            root = read_yaml(text, preset.name, is_ours=True)
            parsed.write_text(dump_parsed(text, root), "ascii")
            build_data["force_include"][str(parsed)] = f"relnotes/_data/config/{parsed.name}"
