"""Telling a model's thinking and reasoning from its answer."""

import re

_THINKING = re.compile(r"<(think|thinking|thought)>(.*?)(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_THINKING_TAG = re.compile(r"<(/?)(?:think|thinking|thought)>", re.IGNORECASE)
_REASONING = re.compile(r"<reasoning>(.*?)(</reasoning>|\Z)", re.DOTALL | re.IGNORECASE)
_OUTPUT = re.compile(r"<output\b[^<>]*>.*?(?:</output>|\Z)", re.DOTALL | re.IGNORECASE)
_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)


def split_thoughts(text: str) -> tuple[str, str]:
    """The reply without its thinking, and the thinking, which may lack either of its tags."""
    first = _THINKING_TAG.search(text)
    if first and first[1] and text[first.end() : first.end() + 1] not in ("'", '"'):
        return text[first.end() :].lstrip(), text[: first.start()].strip()
    thoughts = []
    # Only at the start: later on, a tag may be a string in a program.
    while found := _THINKING.match(text.lstrip()):
        thoughts.append(found[2].strip())
        text = text.lstrip()[found.end() :].lstrip()
    return text, "\n\n".join(thoughts)


def conclusion(text: str) -> str:
    """What stands outside the reasoning tags, where drafts and quotations do not."""
    return _REASONING.sub(lambda found: "\n" if found[2] else found[1], text)


def tagged(text: str, tag: str) -> str:
    """What stands in the last such tag, on one line."""
    found = re.findall(rf"<{tag}>((?:(?!<{tag}>).)*?)</{tag}>", text, re.DOTALL | re.IGNORECASE)
    return " ".join(found[-1].split()) if found else ""


def reasoning(text: str) -> str:
    """What is in the reasoning tags, or else the prose around the answer."""
    closed = [found[1].strip() for found in _REASONING.finditer(text) if found[2]]
    return "\n\n".join(closed) or _FENCED.sub("", _OUTPUT.sub("", conclusion(text))).strip()
