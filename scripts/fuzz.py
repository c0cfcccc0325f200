"""Look for inputs that break a parser, or make it slow. It is not part of CI.

usage: python -m scripts.fuzz [SECONDS [PARSER...]]    each parser for that long, with atheris
       python -m scripts.fuzz growth [PARSER...]       repeats of each word, at two lengths

The corpus and the findings go to .fuzz/.
"""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_FOLDER = Path(".fuzz")
_SHORT, _LONG = 2_000, 16_000
_SUSPECT_RATIO, _SUSPECT_SECONDS = 24, 0.05  # Linear is 8, and quadratic 64.
_OPENINGS = ("", "[", "fix(", "bump ", "Revert ", "cherry-pick ", "x\n", "x\n### Release note\n")


def fuzz(name: str, seconds: str) -> None:
    import atheris

    with atheris.instrument_imports(include=["relnotes"]):
        from tests.support.parsers import PARSERS, WORDS

    corpus, words = _FOLDER / name, _FOLDER / "words.dict"
    corpus.mkdir(parents=True, exist_ok=True)
    quoted = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    words.write_text("".join(f'"{word}"\n' for word in quoted))
    options = [f"-max_total_time={seconds}", "-max_len=300", "-len_control=0", f"-dict={words}"]
    options += [f"-artifact_prefix={_FOLDER}/{name}-", "-verbosity=0", "-print_final_stats=1"]
    atheris.ProjectContext(
        [name, *options, str(corpus)], lambda data: PARSERS[name](data.decode(errors="replace"))
    )
    atheris.Fuzz()


def growth(names: Sequence[str]) -> bool:
    from tests.support.parsers import PARSERS, WORDS

    def seconds(name: str, text: str) -> float:
        start = time.process_time()
        with suppress(AssertionError):
            PARSERS[name](text)
        return time.process_time() - start

    is_linear = True
    for name in names or PARSERS:
        seconds(name, "x")  # The first call loads the presets.
        for opening, word in ((opening, word) for word in WORDS for opening in _OPENINGS):
            short, long = (f"{opening}{word * (n // len(word))}x)" for n in (_SHORT, _LONG))
            slow = seconds(name, long)
            if slow > _SUSPECT_SECONDS and slow > _SUSPECT_RATIO * seconds(name, short):
                print(f"{name}: {opening!r} + {word!r} * n takes {slow:.2f} s", flush=True)
                is_linear = False
    return is_linear


def main(seconds: str = "60", *names: str) -> int:
    if seconds == "growth":
        return not growth(names)
    if len(names) == 1:
        fuzz(names[0], seconds)  # It ends the process.
    from tests.support.parsers import PARSERS

    command = [sys.executable, "-m", "scripts.fuzz", seconds]
    failed = [name for name in names or PARSERS if subprocess.call([*command, name])]
    print(f"findings in: {', '.join(failed) or 'none'}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
