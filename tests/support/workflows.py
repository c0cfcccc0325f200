"""How GitHub Actions reads a workflow's tag filter."""

import re

_WILDCARDS = {"**": ".*", "*": "[^/]*", "+": "+", "?": "?"}


def starts(workflow, tag):
    """Whether pushing the tag starts the workflow."""
    patterns = workflow[True]["push"]["tags"]  # YAML reads `on` as true.
    return any(re.fullmatch(_as_regex(pattern), tag) for pattern in patterns)


def _as_regex(pattern):
    regex = ""
    for token in re.findall(r"\\.|\[[^]]*\]|\*\*|.", pattern):
        if token.startswith(("\\", "[")):
            regex += token
        else:
            regex += _WILDCARDS.get(token, re.escape(token))
    return regex
