"""`.github/release-drafter.yml`, with `labels` on its categories or with `when`."""

import re
from dataclasses import dataclass
from typing import get_args

from relnotes.messages import Message
from relnotes.settings.convert.drafter_looks import convert_looks
from relnotes.settings.convert.reader import Config, Conversion, Reader, filled, id_for
from relnotes.settings.inherit import OTHER
from relnotes.settings.schema import CATCH_ALL, Level, Match

_KINDS = ("changelog", "pre-include", "pre-exclude", "version-resolver")
_LEVELS = get_args(Level)


@dataclass(frozen=True)
class _Increment:
    """What a category says of the next version."""

    kind: str
    level: str
    conditions: list[Config]


def convert_drafter(root: Reader, conversion: Conversion) -> None:
    """Fill the conversion from the file's top mapping."""
    by_kind: dict[str, list[Config]] = {kind: [] for kind in _KINDS}
    increments = []
    with root:
        for category in root.children("categories"):
            with category:
                kind = category.choice("type", _KINDS) or "changelog"
                conditions = _conditions(category)
                level = category.choice("semver-increment", _LEVELS) or "patch"
                if kind == "version-resolver" or (kind == "changelog" and level != "patch"):
                    increments.append(_Increment(kind, level, conditions))
                if kind == "changelog":
                    by_kind[kind].append(_section(category, conditions))
                else:
                    by_kind[kind] += conditions
        exclude = filled(
            labels=root.texts("exclude-labels"),
            when=[*by_kind["pre-exclude"], *_paths_condition(root, "exclude-paths")],
            unless=[*by_kind["pre-include"], *_included(root)],
        )
        more = {
            **convert_looks(root, conversion),
            "oldest_first": root.choice("sort-direction", ("ascending", "descending"))
            == "ascending",
            "tag_prefix": root.text("tag-prefix"),
            "credit": filled(bots=root.texts("exclude-contributors")),
            "bump": _bump(_version_resolver(root), increments, conversion),
        }
    sections = by_kind["changelog"]
    if len(sections) > 1:
        conversion.remarks.append(Message("a PR stands only in the first category that matches"))
    if "body" in more and not any(section.get("in_place") for section in sections):
        sections = [_uncategorized(sections), *sections]
        more["body"]["untitled"] = sections[0]["id"]
    conversion.finish(sections, exclude=exclude, **more)


def _uncategorized(sections: list[Config]) -> Config:
    """What matches no category comes first. Only a changelog and other formats print its title."""
    taken = [id_for(section["title"]) for section in sections]
    return {
        "id": "uncategorized" if OTHER in taken else OTHER,
        "title": {"zh": "其他", "en": "Other"},
        "labels": [CATCH_ALL],
        "in_place": True,
    }


def _bump(bump: Config, increments: list[_Increment], conversion: Conversion) -> Config:
    """Add the categories' increments to the resolver's."""
    is_whole = True
    # The resolver's default gives way to its own rules, but not to a listed category's.
    for increment in sorted(increments, key=lambda one: one.kind == "changelog"):
        if increment.kind == "version-resolver" and not increment.conditions:
            bump["fallback"] = increment.level
            continue
        is_below_default = increment.level == "minor" and bump.get("fallback") == "major"
        if increment.kind == "changelog" and is_below_default:
            if bump["patch"]:  # Only beside one of these labels could it count.
                conversion.unused.append(Message("semver-increment, where it is below the default"))
            continue
        by_labels = [one for one in increment.conditions if _test_only_labels([one])]
        bump[increment.level] += _labels(by_labels)
        if not by_labels or by_labels != increment.conditions:
            conversion.unused.append(Message("semver-increment, where it is not for labels alone"))
            is_whole = False
    bump = filled(**bump)
    # Where a rule is lost, our own for features and breaking changes stand in.
    if bump and is_whole:
        bump["labels_only"] = True
    return bump


def _test_only_labels(conditions: list[Config]) -> bool:
    return all(set(condition) == {"labels"} for condition in conditions)


def _labels(conditions: list[Config]) -> list[str]:
    labels = []
    for condition in conditions:
        labels += condition.get("labels", ())
    return labels


def _section(category: Reader, conditions: list[Config]) -> Config:
    title = category.text("title")
    collapse = category.take("collapse-after")
    category.take("exclusive")  # Every section of ours is.
    if not title:
        raise category.node.error(Message("this category has no 'title'", hint="add one"))
    limit = str(collapse.value or "-1")
    if not re.fullmatch(r"-?\d{1,9}", limit):
        raise collapse.error(
            Message("collapse-after: cannot be '{text}'", hint="use a whole number", text=limit)
        )
    if not conditions:
        category.refuse_the_rest()
        section: Config = {"title": title, "labels": [CATCH_ALL], "in_place": True}
    elif _test_only_labels(conditions):
        section = {"title": title, "labels": _labels(conditions)}
    else:
        section = {"title": title, "when": conditions}
    if int(limit) >= 0:
        section["collapse_after"] = int(limit)
    return section


def _conditions(category: Reader) -> list[Config]:
    own = category.texts("label", "labels")
    conditions = []
    for when in category.children("when"):
        condition = filled(
            labels=[*own, *when.texts("label", "labels")],
            labels_mode=when.choice("labels-mode", get_args(Match)),
            paths=_globs(when.texts("path", "paths")),
            paths_mode=when.choice("paths-mode", get_args(Match)),
            **_conventional(when),
        )
        when.refuse_the_rest()
        if condition:
            conditions.append(condition)
    if own and not conditions:
        return [{"labels": own}]
    return conditions


def _conventional(when: Reader) -> Config:
    node = when.take("conventional")
    if not node.is_mapping:
        return {"title": r"^\w+(\(.*\))?!?: "} if str(node.value).lower() == "true" else {}
    rule = when.within("conventional", node)
    types = "|".join(map(re.escape, rule.texts("type", "types")))
    scopes = "|".join(map(re.escape, rule.texts("scope", "scopes")))
    breaking = rule.choice("breaking", ("true", "false"))
    rule.refuse_the_rest()
    start = f"({types})" if types else r"\w+"
    scope = rf"\(({scopes})\)" if scopes else r"(\(.*\))?"
    return {"title": f"^{start}{scope}!?: ", "breaking": breaking and breaking == "true"}


def _globs(patterns: list[str]) -> list[str]:
    """In .gitignore's rules, a pattern with no `/` before its end matches in every folder."""
    return [p.strip("/") if "/" in p.rstrip("/") else f"**/{p.strip('/')}" for p in patterns]


def _paths_condition(root: Reader, key: str) -> list[Config]:
    paths = _globs(root.texts(key))
    return [{"paths": paths}] if paths else []


def _included(root: Reader) -> list[Config]:
    condition = filled(
        labels=root.texts("include-labels"), paths=_globs(root.texts("include-paths"))
    )
    return [condition] if condition else []


def _version_resolver(root: Reader) -> Config:
    with root.child("version-resolver") as resolver:
        bump = filled(fallback=resolver.choice("default", _LEVELS))
        for level in _LEVELS:
            with resolver.child(level) as rule:
                bump[level] = rule.texts("labels")
    return bump
