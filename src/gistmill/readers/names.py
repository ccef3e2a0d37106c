"""What a file's name says about it."""

import re

_IGNORED = re.compile(
    r"(^|/)(\.(?!\.?(/|$))|~\$|(__macosx|\$recycle\.bin|system volume information)/"
    r"|(thumbs\.db|ehthumbs\.db|desktop\.ini|_success|icon\r|~[^/]*\.tmp)$)"
)
# Digits alone, as in 2401.00123 or report.2024, are part of the name.
_SUFFIX = re.compile(r"\.(?=\d*[a-z])[a-z\d]{1,10}$")


def is_ignored(name: str) -> bool:
    """Return whether a path under an input is hidden, or a file that a desktop leaves behind."""
    return _IGNORED.search(name.lower()) is not None


def suffix_of(name: str) -> str:
    """Return the last suffix in lower case, with its dot, or "" if there is none."""
    match = _SUFFIX.search(name.lower())
    return match[0] if match else ""
