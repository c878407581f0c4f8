"""Rewriting the syntax of Python 3.12 to 3.14 so that 3.11 can read it. Other faults are left as they are."""

import builtins
import re
from types import GenericAlias
from typing import Any, ParamSpec, TypeVar

STRING = re.compile(r"""(?<!\w)(?i:([rbuft]{0,2}))(\"\"\"|'''|"|')""")
COMMENT = re.compile(r"#.*")
MAGIC = re.compile(r"(?m)^[ \t]*[%!].*")
GAP_IN_A_LINE = re.compile(r"(?:[ \t]|\\\n)*")
GAP_IN_BRACKETS = re.compile(r"(?:\s|\\\n|#.*)*")
GENERIC = re.compile(r"(?m)^([ \t]*)((?:async )?def|class|type)[ \t]+(\w+)[ \t]*\[")
ALIAS = re.compile(r"(?m)^([ \t]*)type[ \t]+(\w+)(?=[ \t]*=)")
BARE_EXCEPTIONS = re.compile(r"(?m)^([ \t]*except\*?)[ \t]+([\w.]+(?:[ \t]*,[ \t]*[\w.]+)+)(?=[ \t]*:)")
END_OF_FIELD = re.compile(r"[:}]|!(?!=)|(?<![=!<>])=(?!=)")
CONVERSION = re.compile(r"(![rsa]\s*)?")
CLOSING = re.compile(r"\]")
ESCAPE = re.compile(r"\\N\{[^{}]*\}|\\[^{}]")
RAW_ESCAPE = re.compile(r"\\[^{}]")
DECORATOR = "__labs_generic__"


def rewritten(source: str, python: int) -> str:
    """Code for Python 3.`python`, as code that does the same here."""
    try:
        return _Rewriter(source, python).code()
    except (SyntaxError, RecursionError):  # that Python could not read it either
        return source


class _Rewriter:
    """Reads a text from left to right. Each method takes one construct, and returns what to write for it."""

    def __init__(self, text: str, python: int) -> None:
        self.text, self.python, self.at = text, python, 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def take_text(self, wanted: str) -> bool:
        is_there = self.text.startswith(wanted, self.at)
        self.at += len(wanted) * is_there
        return is_there

    def take_character(self) -> str:
        if self.at == len(self.text):
            raise SyntaxError("a string or a bracket is never closed")
        self.at += 1
        return self.text[self.at - 1]

    def code(self, until: re.Pattern[str] | None = None) -> str:
        """Code up to the first `until` outside any bracket, or else to the end."""
        parts, depth = [], 0
        while until or self.at < len(self.text):
            if until and not depth and until.match(self.text, self.at):
                break
            in_brackets = bool(depth or until)
            if not in_brackets and (start := self.start_of_statement()):
                parts.append(start)
            elif comment := self.take(COMMENT):
                parts.append(comment[0])
            elif STRING.match(self.text, self.at):
                parts.append(self.strings(GAP_IN_BRACKETS if in_brackets else GAP_IN_A_LINE))
            else:
                parts.append(self.take_character())
                depth += (parts[-1] in "([{") - (parts[-1] in ")]}")
        return "".join(parts)

    def start_of_statement(self) -> str:
        if magic := self.take(MAGIC):
            return magic[0]
        if self.python >= 14 and (handler := self.take(BARE_EXCEPTIONS)):
            return f"{handler[1]} ({handler[2]})"
        if alias := self.take(ALIAS):
            return _alias(alias[1], alias[2])
        if generic := self.take(GENERIC):
            return self.without_type_parameters(*generic.groups())
        return ""

    def without_type_parameters(self, indent: str, keyword: str, name: str) -> str:
        """The parameters become built-in names, where annotations find them and they hide no variable."""
        for stars, parameter in re.findall(r"(?:^|,)\s*(\**)(\w+)", self.code(until=CLOSING)):
            variable: Any = ParamSpec(parameter) if stars == "**" else TypeVar(parameter)
            vars(builtins).setdefault(parameter, [variable] if stars == "*" else variable)
        self.take_character()
        if keyword == "type":
            return _alias(indent, name)
        if keyword == "class":
            setattr(builtins, DECORATOR, _subscriptable)
            return f"{indent}@{DECORATOR}\n{indent}class {name}"
        return f"{indent}{keyword} {name}"

    def strings(self, gap: re.Pattern[str]) -> str:
        """Literals that stand side by side. If any is an f-string, they become a sum."""
        start = end = self.at
        terms, any_is_formatted = [], False
        while opening := self.take(STRING):
            prefix, quote = opening[1].lower(), opening[2]
            is_formatted = "f" in prefix or ("t" in prefix and self.python >= 14)
            terms.append(self.f_string(prefix, quote) if is_formatted else self.plain_string(prefix, quote))
            any_is_formatted |= is_formatted
            end = self.at
            self.take(gap)
        self.at = end
        return f"({' + '.join(terms)})" if any_is_formatted else self.text[start:end]

    def plain_string(self, prefix: str, quote: str) -> str:
        start = self.at
        while not self.take_text(quote):
            if self.take_character() == "\\":
                self.take_character()
        return f"{prefix}{quote}{self.text[start : self.at]}"

    def f_string(self, prefix: str, quote: str) -> str:
        """`f"{a:.2f}"` as `"{:.2f}".format((a))`, in which `a` may be any expression."""
        raw = "r" if "r" in prefix else ""
        template: list[str] = []
        values: list[str] = []
        while not self.take_text(quote):
            if escape := self.take(RAW_ESCAPE if raw else ESCAPE):
                template.append(escape[0])
            elif self.take_text("{{"):
                template.append("{{")
            elif self.take_text("}}"):
                template.append("}}")
            elif self.take_text("{"):
                template.append(self.field(values))
            elif self.take_text("}"):
                raise SyntaxError("a single } in an f-string")
            else:
                template.append(self.take_character())
        return f"{raw}{quote}{''.join(template)}{quote}.format({', '.join(values)})"

    def field(self, values: list[str]) -> str:
        """What follows a `{`. Its expressions are added to `values`."""
        start, label = self.at, ""
        expression = self.code(until=END_OF_FIELD)
        if not expression.strip():
            raise SyntaxError("an empty field in an f-string")
        if self.take_text("="):
            self.take(GAP_IN_A_LINE)
            label = "{}"
            values.append(repr(self.text[start : self.at]))
        values.append(f"({expression})")
        found = self.take(CONVERSION)
        conversion, specification = found[0].strip() if found else "", ""
        while not self.take_text("}"):
            specification += self.field(values) if self.take_text("{") else self.take_character()
        if specification[:1] not in ("", ":"):
            raise SyntaxError("a field of an f-string is not closed")
        if label and not conversion and not specification:
            conversion = "!r"
        return f"{label}{{{conversion}{specification}}}"


def _alias(indent: str, name: str) -> str:
    """The start of a `type` statement. Only annotations use its name, and nothing works out its value."""
    return f"{indent}{name} = list\n{indent}if False: {name}"


def _subscriptable(generic: Any) -> Any:
    generic.__class_getitem__ = classmethod(GenericAlias)
    return generic
