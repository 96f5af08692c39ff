"""Words the YAML parser's errors so that they lead to the fix."""

import re

import yaml

MAX_DEPTH = 64

# By words in the parser's own message.
_HINTS = {
    "nesting depth": f"Keep it within {MAX_DEPTH} levels.",
    "mapping values are not allowed": "Put quotes around text that holds a colon, and check the indentation.",
    "cannot start any token": "Put quotes around text that starts with @, ` or %.",
    "tab character": "Indent with spaces, not tabs.",
    "escape": "Use single quotes around text that holds a backslash.",
    "hexdecimal": "Use single quotes around text that holds a backslash.",
    "quoted scalar": "Close the quote.",
    "flow": "Close the bracket, and put quotes around text that holds any of , ? [ ] { }.",
}
# By the pattern of the line: what pasted text brings along. The parser names these badly, and often a line late.
_PASTING_ERRORS = {
    "```": "This line is a Markdown fence, not YAML. Remove it, and the one at the end.",
    " *\t": "This line is indented with a tab. Indent with spaces, not tabs.",
    r" *(-|[\w -]+:)?\xa0": "This line has a no-break space (U+00A0), as in text from a web page. Type a plain space.",
    "<<<<<<<|=======|>>>>>>>": "This line is left over from a merge conflict. Keep one side, and remove the markers.",
}


class BadYaml(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message


def explain(error: yaml.MarkedYAMLError, text: str) -> BadYaml:
    complaint = " ".join(filter(None, [error.problem, error.context]))
    line = _line_to_fix(error, complaint)
    hint = next((hint for words, hint in _HINTS.items() if words in complaint), "Check the indentation and the quotes.")
    return _pasting_error(text, line) or BadYaml(line, f"This is not valid YAML: {complaint}. {hint}")


def _line_to_fix(error: yaml.MarkedYAMLError, complaint: str) -> int:
    """The parser notices an unclosed bracket or quote far below the line where it was opened."""
    unclosed = any(words in complaint for words in ("flow", "quoted scalar", "simple key"))
    mark = error.problem_mark
    if unclosed and "escape" not in complaint and error.context_mark:
        mark = error.context_mark
    return mark.line + 1 if mark else 1


def _pasting_error(text: str, line: int) -> BadYaml | None:
    """Looks at the line above this one, and then at this one."""
    lines = re.split("\r\n?|\n", text, maxsplit=line)
    first = max(line - 1, 1)
    for number, source in enumerate(lines[first - 1 : line], first):
        for pattern, message in _PASTING_ERRORS.items():
            if re.match(pattern, source):
                return BadYaml(number, message)
    return None
