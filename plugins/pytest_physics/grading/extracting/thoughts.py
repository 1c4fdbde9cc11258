"""Tell a model's thinking from what it says."""

import re

from pytest_physics.grading.patterns import regex

_NAME = r"(?:\w{1,12}:)?(?:think|thinking|thoughts?|reasoning|scratchpad|inner_monologue)"
_OPENING = (
    rf"<{_NAME}>|◁think▷|\[think(?:ing)?\]|<\|(?:think|begin_of_thought|start_thinking)\|>"
    r"|<\|channel\|>analysis|<\|channel>thought"
)
_CLOSING = (
    rf"</{_NAME}>|◁/think▷|\[/think(?:ing)?\]|<\|(?:/think|end_of_thought|end_thinking)\|>"
    r"|<\|channel\|>final(?:<\|message\|>)?|<channel\|>"
)
_TAG = regex(rf"(?=[<◁\[])(?:(?P<opening>{_OPENING})|{_CLOSING})", re.IGNORECASE)
_CONTROL_TOKEN = regex(r"<\|(?!begin_of_box|end_of_box)[a-zA-Z_]{2,24}\|>|</s>|<eos>|<end_of_turn>|<｜\w[\w▁]{2,24}｜>")
_FENCED = regex(r"\A\s*```think(?:ing)?\n.*?(?:\n```|\Z)", re.DOTALL)


def strip_thoughts(text: str) -> str:
    """The reply without its thinking.

    A lone closing tag drops all before it, since chat templates often write the opening one themselves.
    An opening tag that is never closed drops all after it.
    """
    if text.startswith("analysis"):  # Harmony channels, from a server that dropped the special tokens.
        text = text.rpartition("assistantfinal")[2]
    text = _FENCED.sub("", text)
    if not any(sign in text for sign in ("<", "◁", "[T", "[t", "[/")):
        return text.strip()
    said: list[str] = []
    start, thinking = 0, False
    for tag in _TAG.finditer(text):
        if not tag["opening"]:
            if not thinking:
                said.clear()
            start, thinking = tag.end(), False
        elif not thinking:
            said.append(text[start : tag.start()])
            thinking = True
    if not thinking:
        said.append(text[start:])
    return _CONTROL_TOKEN.sub("", "".join(said)).strip()
