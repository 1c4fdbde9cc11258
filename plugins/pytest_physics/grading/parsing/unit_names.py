"""The unit spellings that we accept, and pint's name for each.

The list is ours because pint's own reads nearly any letters as a unit (`Nm` as a yarn count, `AU` as absorbance),
and because knowing a unit when we see one must not cost pint's start-up.
"""

from pytest_physics.grading.patterns import regex
from pytest_physics.grading.vocabulary import NOT_UNITS, POWERS_BEFORE_UNIT, UNITS, any_of

_PREFIXES = dict(zip("afpnμumcdhkMGTP", (-18, -15, -12, -9, -6, -6, -3, -2, -1, 2, 3, 6, 9, 12, 15), strict=True))
_PREFIX_NAMES = "f:femto p:pico n:nano μ:micro m:milli c:centi d:deci h:hecto k:kilo M:mega G:giga T:tera"
_SPELLED_PREFIXES = {"": 0} | {entry[2:]: _PREFIXES[entry[0]] for entry in _PREFIX_NAMES.split()}
_USUAL = "pnμumkMG"

# pint's name: (symbols, the prefixes they take, other words for it)
_UNITS = {
    "meter": ("m", "fpnμumcdkM", "metre"),
    "gram": ("g", "nμumk", "gramme"),
    "second": ("s sec secs", "afpnμum", ""),
    "ampere": ("A", _USUAL, "amp"),
    "kelvin": ("K", "nμmM", ""),
    "mole": ("mol", "μmk", ""),
    "candela": ("cd", "", ""),
    "newton": ("N", _USUAL, ""),
    "joule": ("J", _USUAL + "fTP", ""),
    "watt": ("W", _USUAL + "TP", ""),
    "pascal": ("Pa", "μmhkMG", ""),
    "hertz": ("Hz hz", "mkMGTP", ""),
    "coulomb": ("C", "fpnμumkM", ""),
    "volt": ("V", _USUAL, ""),
    "ohm": ("Ω", _USUAL, ""),
    "farad": ("F", "fpnμum", ""),
    "henry": ("H", "nμum", "henries"),
    "tesla": ("T", "pnμum", ""),
    "weber": ("Wb", "nμm", ""),
    "siemens": ("S", "μm", "mho"),
    "electron_volt": ("eV ev", "nμmkMGTP", "electronvolt"),
    "liter": ("L l", "μm", "litre"),
    "calorie": ("cal", "k", ""),
    "bar": ("bar", "mk", ""),
    "becquerel": ("Bq", "kMG", ""),
    "curie": ("Ci", "μm", ""),
    "gray": ("Gy", "μm", ""),
    "sievert": ("Sv", "μm", ""),
    "lumen": ("lm", "", ""),
    "lux": ("lx", "", ""),
    "radian": ("rad rads", "μm", ""),
    "steradian": ("sr", "", ""),
    "degree": ("° deg", "", ""),
    "arcminute": ("arcmin", "", ""),
    "arcsecond": ("arcsec", "", ""),
    "revolution": ("rev", "", "cycle"),
    "revolutions_per_minute": ("rpm RPM", "", ""),
    "degree_Celsius": ("°C degC", "", "celsius centigrade"),
    "degree_Fahrenheit": ("°F degF", "", "fahrenheit"),
    "percent": ("%", "", ""),
    "minute": ("min mins", "", ""),
    "hour": ("h hr hrs", "", ""),
    "day": ("d", "", ""),
    "week": ("", "", ""),
    "year": ("yr yrs y", "kMG", ""),
    "angstrom": ("Å", "", ""),
    "micron": ("", "", ""),
    "inch": ("in", "", "inches"),
    "foot": ("ft", "", "feet"),
    "yard": ("yd", "", ""),
    "mile": ("mi", "", ""),
    "mile_per_hour": ("mph", "", ""),
    "kilometer_per_hour": ("kph kmh", "", ""),
    "knot": ("", "", ""),
    "astronomical_unit": ("AU au", "", ""),
    "light_year": ("ly", "", "lightyear"),
    "parsec": ("pc", "kMG", ""),
    "barn": ("barn", "pnμm", ""),
    "cubic_centimeter": ("cc", "", ""),
    "metric_ton": ("t", "", "tonne"),
    "pound": ("lb lbs lbm", "", ""),
    "force_pound": ("lbf", "", ""),
    "force_kilogram": ("kgf", "", ""),
    "slug": ("", "", ""),
    "dalton": ("u amu Da", "", ""),
    "dyne": ("dyn", "", ""),
    "erg": ("", "", ""),
    "watt_hour": ("Wh Whr", "kMG", ""),
    "british_thermal_unit": ("Btu BTU", "", ""),
    "horsepower": ("hp HP", "", ""),
    "atmosphere": ("atm", "", ""),
    "torr": ("", "", ""),
    "millimeter_Hg": ("mmHg", "", ""),
    "centimeter_Hg": ("cmHg", "", ""),
    "psi": ("psia", "", ""),
    "debye": ("", "", ""),
    "poise": ("", "", ""),
    "decibel": ("dB", "", ""),
    "speed_of_light": ("c", "", ""),
}

# A spelling's power of ten and pint's name. Words are in lower case; symbols keep theirs.
SYMBOLS = {
    prefix + symbol: (_PREFIXES.get(prefix, 0), name)
    for bare in (False, True)  # A bare symbol wins over a prefixed one.
    for name, (symbols, prefixes, _) in _UNITS.items()
    for symbol in symbols.split()
    for prefix in ([""] if bare else prefixes)
} | {
    **dict.fromkeys(["G", "Gs"], (-4, "tesla")),  # pint keeps the gauss in a system of its own.
    "D": (-2, "reciprocal_centimeter"),  # The dioptre, which pint lacks.
    **{f"{prefix}b": (_PREFIXES[prefix], "barn") for prefix in "fpnμm"},
    "Mx": (-8, "weber"),
    "gm": (0, "gram"),
    "Kg": (3, "gram"),
    "Km": (3, "meter"),
    "KJ": (3, "joule"),
    "KW": (3, "watt"),
    "KV": (3, "volt"),
    "KHz": (3, "hertz"),
    "KeV": (3, "electron_volt"),
    "KPa": (3, "pascal"),
    "KΩ": (3, "ohm"),
    "KN": (3, "newton"),
}
WORDS = {
    prefix + word + plural: (power, name)
    for name, (_, prefixes, others) in _UNITS.items()
    for word in (name, *others.split())
    for prefix, power in (_SPELLED_PREFIXES.items() if prefixes else [("", 0)])
    for plural in ("", "s")
} | {
    "gauss": (-4, "tesla"),
    "maxwell": (-8, "weber"),
    "fermi": (-15, "meter"),
    "kohm": (3, "ohm"),
    "megohm": (6, "ohm"),
    **dict.fromkeys(["diopter", "diopters", "dioptre", "dioptres"], (-2, "reciprocal_centimeter")),
}

_CHINESE_UNIT = regex(
    rf"(?!{any_of(NOT_UNITS)})([每/])?\*?({any_of(POWERS_BEFORE_UNIT)})?"
    rf"({any_of(name for name in UNITS if not name.isascii())})(\^\{{?-?\d\}}?)?"
)
CHINESE_UNITS = rf"(?=[一-鿿])(?:{_CHINESE_UNIT.pattern})+"


def spell_chinese_units(names: str) -> str:
    """Symbols for a run of Chinese unit names: `米每秒` becomes `m/s`."""
    spelled = ""
    for per, power, name, exponent in _CHINESE_UNIT.findall(names):
        spelled += (
            ("/" if per else " ") + UNITS[name] + (f"^{POWERS_BEFORE_UNIT[power.lower()]}" if power else exponent)
        )
    return spelled.lstrip()
