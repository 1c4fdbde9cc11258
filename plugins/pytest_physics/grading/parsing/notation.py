"""Bring LaTeX, Unicode and plain text to one notation, so that each reader knows one spelling of each thing."""

import re
import unicodedata
from functools import lru_cache

from pytest_physics.grading.parsing.brackets import closing_brace
from pytest_physics.grading.parsing.rewrites import Rewrites
from pytest_physics.grading.parsing.spellings import (
    BLANK,
    CHARACTERS,
    COMBINING_ACCENTS,
    COMMANDS,
    FUNCTIONS,
    GREEK,
    LETTER,
    THIN_SPACE,
    UPRIGHT,
)
from pytest_physics.grading.parsing.unit_names import CHINESE_UNITS, spell_chinese_units
from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import NUMBERS, POWERS_OF_TEN, UNITS, Role, any_of, pattern

ANNOUNCEMENT = rf"{pattern(Role.ANSWER, Role.FINAL_ANSWER)}[*_ }}]{{0,4}}(?:[:：]|{pattern(Role.ANSWER_VERB)}[:：]?)"

_GAP = rf"[\s{UPRIGHT}]*"
_STYLE = regex(
    r"\\(?:(?P<bold>mathbf|boldsymbol|bm|pmb)|(?P<plain>mathit|underline|emph|mathbb|(?:text)?color ?\{\w+\})"
    r"|(?P<blank>[hv]space|[hv]?phantom|tag|label)|text(?:rm|bf|it|normal|sf|up)?|math(?:rm|sf)|mbox|si|unit)"
    rf"(?![a-zA-Z])\s*(?:(?=\{{)|(?P<letter>{LETTER}))"
)
_ONE_SYMBOL = regex(rf"\s*{UPRIGHT}?({LETTER}|\\hat\s*\{{?\w\}}?)((?:_\{{?\w+\}}?)?'*)\s*")
_FUNCTIONS = "|".join(sorted([*FUNCTIONS.keys() - {"sec", "tg", "lg", "abs"}, "sqrt"], key=len, reverse=True))
_GREEK_NAMES = "|".join(name for name in GREEK if name not in ("psi", "alpha", "beta", "gamma"))
_ARROWS = {"↑": "upward", "↓": "downward", "←": "leftward", "→": "rightward"}
_ARCS = {"'": "arcmin", "''": "arcsec"}
_SMALL_NUMBERS = any_of(word for word, number in NUMBERS.items() if number not in "0∞")
_LIMITS = any_of(word for word, number in NUMBERS.items() if number in "0∞")
_ENGLISH_UNITS = any_of(filter(str.isascii, UNITS))
_SCRIPT = r"(?:\{(?:[^{}]|\{[^{}]*\}){1,40}\}|[^\s\\{(])"
_NUMBERING = r"\((?:\d|[a-hA-E]|i+|iv)\)"
_INSIGNIFICANT = regex(rf"(?<=[^\d\s])\s+|\s+(?=\D)|{UPRIGHT}")
_BRACED_CHARACTER = regex(r"(?<=[_^a-z])\{([^{}])\}(?!\d)")


def _single_backslash(doubled: re.Match[str]) -> str:
    return doubled[0] if re.search(r"(?<!\\)\\[a-zA-Z]", doubled.string) else "\\"


def _plain_characters(run: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", run[0].translate(CHARACTERS)).translate(CHARACTERS)


def _respell(command: re.Match[str]) -> str:
    if command[1] is None:
        return "\\\\" if command[0].startswith("\\\\") else ""
    if command[1] not in COMMANDS:
        return command[0] + " " if command[1].isalpha() else command[0] if command[1] else ""
    return COMMANDS[command[1]] + (" " if COMMANDS[command[1]].startswith("\\") else "")


def _flatten(environment: re.Match[str]) -> str:
    name, body = environment.groups()
    rows = [row.strip() for row in body.replace("\n", " ").split("\\\\") if row.strip()]
    if name in ("pmatrix", "bmatrix"):
        cells = [row.split("&") for row in rows]
        if len(cells) == 1 or all(len(row) == 1 for row in cells):
            return f"({', '.join(cell for row in cells for cell in row)})"
        return f"({', '.join('(' + ', '.join(row) + ')' for row in cells)})"
    if name.endswith("matrix"):
        return environment[0]
    if name.endswith("cases"):
        return " ; ".join(row if "&=" in row else re.sub(r",?\s*&", " , ", row, count=1) for row in rows)
    return "\n".join(rows)


def _unstyle(whole: re.Match[str]) -> str:
    text = whole[0]
    for style in reversed(list(_STYLE.finditer(text))):  # An inner style must be gone before its outer one is read.
        content, end = style["letter"], style.end()
        if content is None:
            close = closing_brace(text, style.end()) or len(text)
            content, end = text[style.end() + 1 : close], close + 1
        if style["blank"]:
            content = " "
        elif style["bold"] and (symbol := _ONE_SYMBOL.fullmatch(content)):
            content = f"\\bold{{{symbol[1]}}}{symbol[2]}"
        elif not (style["bold"] or style["plain"]):
            words = content.lstrip(f" ~{THIN_SPACE}")
            content = f"{' ' if words != content else ''}{UPRIGHT}{words}" if words else " "
        if text[: style.start()].endswith(("_", "^")):
            content = f"{{{content}}}"
        text = text[: style.start()] + content + text[end:]
    return text


def _decimal_degrees(angle: re.Match[str]) -> str:
    degrees, minutes, seconds = (float(part) for part in angle.groups("0"))
    return f"{degrees + minutes / 60 + seconds / 3600:.4f}°"


def _join_thousands(number: re.Match[str]) -> str:
    before, after = number.string[: number.start()], number.string[number.end() :]
    is_pair = before.endswith(("(", "[")) and after.startswith((")", "]"))
    return number[0] if is_pair else number[0].replace(",", "")


def _mixed_number(number: re.Match[str]) -> str:
    whole, top, bottom = number.groups()
    return rf"({whole}+\frac{{{top}}}{{{bottom}}})" if int(top) < int(bottom) else number[0]


def _join_factor(gap: re.Match[str]) -> str:
    return " " if "=" in gap.string[: gap.start()] else gap[0]


NOTATION = Rewrites(
    # Characters and commands.
    doubled_backslash=(r"\\\\(?=[a-zA-Z]{2}|[,;()])", _single_backslash, "\\"),
    comment_sign=(r"(?m)(?:^|(?<=[{.,]))[ ]*%(?= *$)", "", "%"),
    lost_times=(r"(?<=\d)(?:[ $~]|\\[ ,;:])+(?=10\^)", "×", "^"),
    dash_before_word=(r"[—–] ?(?=[a-z]{4,}[ ,.]|[a-z]{6}|[a-z]{2,3} [a-z]{3})(?<!\w–)", ", ", "—–"),
    superscript=("[⁰¹²³⁴-⁹⁺⁻ⁿ]+", r"^{\g<0>}"),
    subscript=("[₀-₉ₐ-ₜᵢᵣᵥ]+", r"_{\g<0>}"),
    combining_accent=(f"(.)([{''.join(COMBINING_ACCENTS)}])", lambda p: f"\\{COMBINING_ACCENTS[p[2]]}{{{p[1]}}}"),
    character=(r"[^\x00-\x7f\u2009一-鿿]+|[$`]", _plain_characters),
    siunitx=(r"\\(?:SI|qty)\{([^{}]*)\}\{", r"\1 \\text{", "\\"),
    set_of_roots=(
        r"\A(?:\\left)?\\\{([^(;]*,[^(;]*?)(?:\\right)?\\\}\Z",
        lambda found: found[1].replace(",", " or "),
        "\\",
    ),
    span=(rf"(?<=\d)(?<!_\d)\s?(?:\\sim|~|{pattern(Role.UP_TO)}|\\text\{{ ?to ?\}})\s?(?=\d)", "…"),
    bracketed_array=(
        r"(?s)\\left[(\[]\s*\\begin\{array\}\{[lcr]+\}(.*?)\\end\{array\}\s*\\right[)\]]",
        r"\\begin{pmatrix}\1\\end{pmatrix}",
        "\\",
    ),
    ket=(r"\\ket\{((?:[^{}]|\{[^{}]*\}){1,30})\}", r"|\1\\rangle ", "\\"),
    bra=(r"\\bra\{((?:[^{}]|\{[^{}]*\}){1,30})\}", r"\\langle \1|", "\\"),
    average=(r"\\expval\{((?:[^{}]|\{[^{}]*\}){1,30})\}|\\left<([^<>]{1,60})\\right>", r"\\langle \1\2\\rangle ", "\\"),
    named_operator=(r"\\operatorname\*?\{(\w+)\}|\\(?:text|mathrm)\{(Tr|tr|det|Re|Im|Var|Cov|sgn)\}", r"\\\1\2 ", "\\"),
    command=(r"(?s)\\(?:left|right)\.|\\\\(?:\[[\d.]+\w\w\])?|\\([a-zA-Z]+|.|$)", _respell, "\\"),
    environment=(r"(?s)\\begin ?\{(\w+\*?)\}(?:\{[lcr| ]+\})?(.*?)\\end ?\{\1\}", _flatten, "\\"),
    layout=(r"\\\\|&|\\(?:begin|end) ?\{(?!\w*matrix)\w+\*?\}", lambda found: " " if found[0] == "&" else "\n", "\\&"),
    style=(r"(?s)\A.*\\.*", _unstyle, "\\"),
    markdown_bold=(r"(?<![A-Za-z\d)}α-ω])\*\*(?=\S)((?:[^*]|\*(?!\*)){1,300})(?<=\S)\*\*(?![A-Za-z\d])", r"\1", "*"),
    python_power=(r"(?<=[\w)])\s?\*\*\s?(?=[\d(]|-\d)|(?<=[\w)])\*\*(?=\w)", "^", "*"),
    markdown_emphasis=(r"(?<!\S)(_{1,2}|\*)(\w[^_*\n]{0,60}?)(?<=\S)\1(?![\w{\\(])", r"\2", "_*"),
    empty_markup=(r"\*\*|\{\s*\}|(?m:^ *#+ )", "", "*{#"),
    tie=(r"(?:^|(?<=[=:(]))\s*~(?=\s*[\d-])|(~)", lambda tilde: THIN_SPACE if tilde[1] else "≈", "~"),
    two_character_sign=(r"<=|>=|=>|\+/-|:=|!=", lambda sign: COMMANDS[sign[0]], "=/"),
    ellipsis=(r"\.\.\.+", "…"),
    # Symbols and functions.
    raised_degree=(rf"\^\s*(?:\{{\s*{UPRIGHT}?°\s*({UPRIGHT}?[CF])?\s*\}}|°|(?<=\d\^)(?:\{{o\}}|o\b))", r"°\1", "^"),
    raised_prime=(r"\^\s*(?:\{\s*('[' ]*)\}|('))", r"\1\2", "^"),
    superscript_first=(rf"(\^{_SCRIPT}|'+)\s*(_{_SCRIPT})", r"\2\1", "_"),
    derivative_operator=(
        rf"\\frac\s*\{{\s*¤?([d∂])\s*\}}\s*(\{{[^{{}}]*\}})\s*({LETTER}(?:_{_SCRIPT})?)(?=\s*(?:[=+-]|$))",
        r"\\frac{\1 \3}\2",
        "\\",
    ),
    prime_in_exponent=(r"\^\{\s*('+)\s*(?=\d)", r"\1^{", "'"),
    ring_accent=(rf"\\(?:mathring|overset ?\{{°\}})\s*\{{{UPRIGHT}?A\}}", "Å", "\\"),
    braced_degree=(r"\{\s*°\s*\}", "°", "°"),
    zero_vector=(r"\\(?:vec|bold)\s*(?:\{0\}|0)", "0", "\\"),
    leading_j=(r"(?<=[\d\s][+-])\s*j(?=\d)", "j*", "j"),
    letter_o_for_zero=(r"(?<=[εμ])o(?![a-z])", "_0", "εμ"),
    over=(r"\{([^{}]*)\\over(?![a-z])([^{}]*)\}", r"\\frac{\1}{\2}", "\\"),
    bare_function=(rf"(?<![\\a-z])({_FUNCTIONS})(?![a-z]{{2}}|[a-z]\s+[a-z]{{2}}|(?<=cos)t\b|(?<=sin)k\b)", r"\\\1 "),
    joined_function=(r"(?<=[a-z])(sin|cos|tan|cot|ln|sqrt)(?=[α-ω\d(^])", r"\\\1 "),
    greek_name=(rf"(?<![\\a-zA-Z])(?:{_GREEK_NAMES}|hbar)(?![a-zA-Z])", lambda name: COMMANDS[name[0]]),
    greek_name_alone=(r"(?<![\\a-zA-Z])(alpha|beta|gamma)(?![a-zA-Z]|[ -][a-z]{3})", lambda name: GREEK[name[0]]),
    remainder=(rf"\+\s*(?:\\mathcal\s*\{{?O\}}?|{UPRIGHT}?O)\s*\((?!\s*\w\s*\))(?:[^()]|\([^()]*\))*\)", "", "O"),
    constant=(rf"(?<=[=≈]){_GAP}{pattern(Role.CONSTANT)}", " C_{const}", "=≈"),
    arrow_as_direction=(r"\(\s*([↑↓←→])\s*\)", lambda arrow: f" ({_ARROWS[arrow[1]]})", "↑↓←→"),
    # Numbers and units.
    spaced_thousands=(rf"(?<=\d)(?<!\b0)(?:\{{,\}}|[ {THIN_SPACE}])(?<!\^\d.)(?<!_\d.)(?=\d{{3}}(?!\d))", ""),
    comma_thousands=(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!\d|,\d)", _join_thousands, ","),
    braced_decimal_mark=(r"(?<=\d)\{[.,]\}", ".", "{"),
    letter_x_for_times=(r"(?<=\d)\s*[xX]\s*(?=10\s*\^|10-\d)", "×", "xX"),
    lowered_exponent=(r"(?<=×)\s*10- ?(\d{1,2})(?![\d.])", r"10^{-\1}", "×"),
    upright_exponent=(rf"(?<=\d){UPRIGHT}([eE])\{{?([-+]?\d+)\}}?", r"\1\2", "¤"),
    mixed_number=(r"(?<![^\s=≈-])(\d+)\s*\\frac\s*\{(\d{1,3})\}\s*\{(\d{1,3})\}", _mixed_number, "\\"),
    degrees_and_minutes=(r"(\d+)°\s*(\d+)'(?:\s*(\d+)(?:''|\"))?", _decimal_degrees, "°"),
    arc_mark=(r"(?<![^\s=≈])(\d+(?:\.\d+)?)('{1,2})\Z", lambda angle: f"{angle[1]} {UPRIGHT}{_ARCS[angle[2]]}", "'"),
    magnification_sign=(r"(?<=\d)\s*×\s*\Z", "", "×"),
    number_word=(rf"\A{_GAP}({_SMALL_NUMBERS})[\s.]*\Z", lambda word: NUMBERS[word[1].lower()]),
    zero_or_infinity=(rf"{UPRIGHT}?({_LIMITS})(?![ -][a-z]|[一-鿿])", lambda word: NUMBERS[word[1].lower()]),
    power_word=(rf"(?<=\d){_GAP}({any_of(POWERS_OF_TEN)})", lambda name: f"×10^{{{POWERS_OF_TEN[name[1].lower()]}}} "),
    about=(rf"{pattern(Role.ABOUT)}(?={_GAP}[-\d\\])", ""),
    minus_word=(rf"(?<![\d)}}] )(?<![\d)}}]){pattern(Role.MINUS)}{_GAP}(?=\d)", "-"),
    rounding_note=(rf"\({_GAP}(?:SI(?: units)?|[^()\d]{{0,12}}\w ?{pattern(Role.ROUNDING)}[a-z. ]*)\)", "", "("),
    commentary=(rf"\([^()\d]{{0,12}}{pattern(Role.COMMENTARY)}\)", "", "("),
    unit_phrase=(_ENGLISH_UNITS, lambda name: UNITS[name[0].lower()]),
    chinese_unit=(rf"(?<=[\d}}π]){_GAP}({CHINESE_UNITS})", lambda units: f" {UPRIGHT}{spell_chinese_units(units[1])} "),
    series=(
        r"=\s*((?:[±+-]?\s*\d+\s*,\s*){2,}+(?:[±+-]?\s*\d+\s*)?…(?:\s*,\s*\w\b)?|0\s*,\s*1\s*,\s*2(?:\s*,\s*3)?)",
        r"∈ (\1)",
        "=",
    ),
    # Lines.
    announcement=(rf"\A{_GAP}(?:{pattern(Role.THE)} )?{ANNOUNCEMENT}[\s:¤]*(?=\S)", ""),
    bullet=(r"(?m)^ *(?:[*•]|-(?= +[A-Za-z一-鿿¤]{2})|-(?=.*\n\s*- )) +|(?<=\n)- +(?=.*[=:])", "", "*•-"),
    break_before_operator=(r"\n\s*(?=[=≈<>≤≥+×*/,]|-[^=\n]*(?:\n|$))", " ", "\n"),
    break_after_operator=(
        rf"([=≈<>≤≥+×*:{THIN_SPACE}-]|{pattern(Role.ANSWER_VERB, Role.DEFINITION)}) *\n\s*",
        r"\1 ",
        "\n",
    ),
    break_before_factor=(rf"\n(?!\s*{_NUMBERING})\s*(?=[\\(\[{{][^=\n]*(?:\n|$))", _join_factor, "\n"),
)
# A comma between digits more often parts two numbers, so this reading is tried second.
SECOND_READING = Rewrites(decimal_comma=(r"(?<![\d.,(\[])(\d+),(\d+)(?!\d|[.,]\d)", r"\1.\2", ","))


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    """`text` with Greek letters and signs as single characters, and without sizing, styles or delimiters."""
    return NOTATION.apply(text.replace(UPRIGHT, "")).strip().rstrip(f".,;{BLANK}")


@lru_cache(maxsize=4096)
def squeeze(tidied: str) -> str:
    """Drop what cannot change the meaning, so that two spellings can be compared as strings."""
    return _BRACED_CHARACTER.sub(r"\1", _INSIGNIFICANT.sub("", tidied))
