"""What a word can do in a reply or a question. A language's vocabulary lists its words for each role."""

from enum import IntEnum, auto


class Role(IntEnum):  # It is hashed for every word, and a plain Enum does that slowly.
    # Pieces of text that are not words.
    MATH = auto()
    COMMA = auto()  # Or any other mark that ends a clause.
    COLON = auto()

    # Words that leave a value as it is.
    FILLER = auto()
    THING = auto()  # What physics speaks of: "rope", "elastic".
    THE = auto()
    OF = auto()
    COPULA = auto()
    LINK = auto()  # Leads to a value: "is", "we get".
    ABOUT = auto()
    CONCLUSION = auto()
    AND = auto()
    RESTATEMENT = auto()  # "that is"
    CONDITION = auto()  # Before a condition: "when".
    CONDITION_END = auto()  # After one, as in Chinese.
    PLACE = auto()  # "along"
    DEFINITION = auto()  # "where"
    PREMISE = auto()  # Opens a clause that grounds the answer: "substituting".
    LAW = auto()  # Makes its clause say how the answer is found: "theorem", "conservation".
    EXPLANATION = auto()  # What follows it only explains: "because", "shows".
    RELATIVE = auto()  # "which"
    REFERENCE = auto()  # Points at the answer: "this".
    SPEAKER = auto()
    ANSWER = auto()
    FINAL_ANSWER = auto()
    CHOOSE = auto()  # Before option letters.
    OPTION = auto()
    OTHER_OPTIONS = auto()
    SUMMARY = auto()
    PART = auto()  # "Part (a)"
    PLEASANTRY = auto()
    CONFIRMATION = auto()
    COMMENTARY = auto()  # In a gold, marks what is no part of the answer: "see the solution".
    COUNTED = auto()  # Has no dimension within a unit: "atoms".

    # Words that may change a value, or take it back.
    OR = auto()
    ALSO = auto()  # Adds to the answer: "together with".
    BUT = auto()
    NEGATION = auto()
    MODIFIER = auto()  # Scales or compares: "half", "at least".
    THAN = auto()
    DOUBT = auto()  # Doubts or quotes: "perhaps", "claims".
    IF = auto()
    SUPPOSITION = auto()  # Opens a clause whose value is only tried: "assume".
    WHETHER = auto()
    BOUND = auto()  # A modifier only directly before a value: "below".
    OUTSIDE = auto()  # The same, but before a colon it names a case: "outside:".
    FROM = auto()  # Reverses a direction: "from the east".
    EXAMPLE = auto()  # Opens a sentence about some other case: "for comparison".
    OTHER_CASE = auto()  # Names another quantity, unless the question does too: "average".
    RETRACTION = auto()
    TRUE_VALUE = auto()  # After an answer, sets it apart from the true one.
    HESITATION = auto()  # Opens a second thought, which may end in a confirmation.

    # From here on, a role is searched for where it matters, and does not make a word known.
    TRUE = auto()
    FALSE = auto()
    YES = auto()
    NO = auto()
    ANSWER_VERB = auto()  # Between "the answer" and the answer.
    FORWARD = auto()  # Points ahead at the answer: "the following".
    NEAREST = auto()  # Leads from a result to a coarser answer: "of the order of".
    REDEFINING = auto()
    DEFINING = auto()  # Stands near a symbol that is given a meaning: "denote".
    PROBLEM = auto()  # Heads a problem, before its number or a colon: "Question 2:".
    NEXT_PROBLEM = auto()  # Heads one that was not asked: "related problem".
    PLACEHOLDER = auto()  # The words of an echoed format line: "your answer here".
    NOTE = auto()  # Opens a line that is no part of an answer.
    PADDING = auto()  # Left out when prose is compared.
    ALL = auto()  # Says a thing of several parts: "both".
    ONE_OF_LIST = auto()  # Picks one of several values: "the former".
    SIZE = auto()  # Says no more than "the value": "magnitude".
    MINUS = auto()
    COMPARATIVE = auto()
    COMPARED_WITH = auto()  # Comes before a comparative, as in Chinese.
    AT_LEAST = auto()
    AT_MOST = auto()
    METHOD = auto()  # How the writer worked: "assumed".
    UP_TO = auto()  # Between the ends of a span.
    PAIRING = auto()  # Joins two things whose order matters: "the ratio of A to B".
    BY = auto()  # Before the size of a change.
    CONSTANT = auto()
    INTEGER = auto()
    ROUNDING = auto()  # "s.f."
    PER = auto()
    IN_UNIT = auto()  # May stand before a unit: "in".
    UNIT = auto()  # Surely does: "in units of".

    # Words of a question.
    ASKS = auto()
    ASKS_CHANGE = auto()  # "by how much"
    ASKS_COUNT = auto()
    ASKS_LEAST = auto()
    ASKS_MOST = auto()
    ASKS_ESTIMATE = auto()
    ASKS_APPROXIMATION = auto()
    ASKS_DEPENDENCE = auto()
    ASKS_RANGE = auto()
    ASKS_ROOTS = auto()  # Several values of one unknown.
    ASKS_ORDER = auto()
    ASKS_PERCENT = auto()
    ASKS_SIGNED = auto()  # Says that a symbol may be negative.
