"""The words of a title, in English and in Chinese."""

import re
from functools import lru_cache

from relnotes.text import HAN, has_chinese, normalize

_BRACKETS = r"()（）\[\]【】"
_CHINESE_VERBS = "新增|添加|增加|支持|实现|修复|修正|解决|优化|完善|更新|升级|删除|移除|重构|补充"
_CHINESE_NOUNS = "模块|文档|接口|算子|模型|示例|插件|组件|方法|函数|功能|问题|错误"
_CHINESE_WORD = f"{_CHINESE_VERBS}|{_CHINESE_NOUNS}|的"
# Chinese has no spaces, so it is cut only at words that titles often have.
_WORD = re.compile(
    rf"{_CHINESE_WORD}|(?:(?!{_CHINESE_WORD})[{HAN}])+"
    rf"|(?:`[^`]*`|\(\)|[^\s{HAN}{_BRACKETS}])+|[{_BRACKETS}]"
)
_NAME = re.compile(rf"[{HAN}]+|[^\W{HAN}]+")
_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ing|e[ds]|e|(?<!s)s)$")
_LONGEST_TITLE = 300
_LONGEST_SHORT_NAME = 4
_AREA = re.compile(r"(\S{1,40}): (\S.*)")

_LINKS = """a an the of for in on to with without from by at as into via when if is are be was not
no it its this that or but after before instead than another 的 部分 一些"""
_COMMON = """add added adds new feat feature implement implemented implementation introduce support
supported supports allow enable fix fixed fixes bug bugs bugfix hotfix issue issues error problem
update updated updates improve improved refine optimize enhance better change changed modify make
use using remove removed rm delete drop refactor dev some more minor small code and
功能 问题 错误 调整 修改"""
_GENERAL = """bump upgrade dependency dependencies version cleanup misc various deprecated removal
correct correctly properly wrong incorrect missing avoid only all since while should can do don"""
LINKING_WORDS = frozenset(_LINKS.split())
_EMPTY_WORDS = LINKING_WORDS.union(_COMMON.split(), _CHINESE_VERBS.split("|"))


def words(title: str) -> list[re.Match[str]]:
    """Return the title's words. A code span is never cut."""
    return list(_WORD.finditer(title))


def split_area(title: str) -> tuple[str, str]:
    """Return the area of a title such as `linux: fix a leak`, or "", and the rest."""
    found = _AREA.fullmatch(title)
    return (found[1], found[2]) if found else ("", title)


def mentions(title: str, name: str) -> bool:
    """Return whether the title has this name. A short one is often in a longer word by chance."""
    if len(name) > _LONGEST_SHORT_NAME:
        return normalize(name) in normalize(title)
    return re.search(rf"(?<![a-zA-Z])(?i:{re.escape(name)})s?(?![a-z])", title) is not None


def terms(title: str) -> list[str]:
    """Return what the title is about: its names and their parts, without words such as "fix"."""
    return [term for word in words(title[:_LONGEST_TITLE]) for term in terms_of_word(word[0])]


@lru_cache(maxsize=8192)
def terms_of_word(word: str) -> tuple[str, ...]:
    """Return a word's terms. `DataLoader` has three, and Chinese has each pair of characters."""
    found = []
    for name in _NAME.findall(word):
        if name.lower() in _EMPTY_WORDS:
            continue
        if has_chinese(name):
            found += [name[start : start + 2] for start in range(len(name) - 1)]
            continue
        parts = [part.lower() for part in _PART.findall(name) if name.isascii()]
        if len(parts) != 1:
            found.append(_stem(name.replace("_", "").lower()))
        found += [_stem(part) for part in parts if part not in _EMPTY_WORDS]
    return tuple(term for term in found if len(term) > 1)


def is_subject(term: str) -> bool:
    """Return whether two titles that share only this term may still be about one thing."""
    is_piece_of_version = term.isdigit() and len(term) <= 2
    return not is_piece_of_version and term not in _GENERAL_TERMS


def _stem(word: str) -> str:
    return _ENDING.sub("", word)


_GENERAL_TERMS = frozenset(map(_stem, _GENERAL.split()))
