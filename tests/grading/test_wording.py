"""What stands round a right value: its own sentence, and the sentences after it."""

import pytest

from pytest_physics import grade

QUESTION = "A ball is dropped from rest and falls 20 m (g = 10 m/s^2). Find its speed at impact."
DERIVATION = "The potential energy at the start turns into kinetic energy on the way down.\n" * 3


def replies(table):
    """One a line. □ is the boxed gold, ⏎ a line break, and § a derivation."""
    signs = str.maketrans({"□": r"\boxed{20 m/s}", "⏎": "\n", "§": DERIVATION})
    return [line.translate(signs) for line in table.strip().splitlines()]


CHANGED = replies(r"""
§How fast is a cart that goes 40 m in 2 s? Answer: □
$\boxed{20}$, the unit being knots.
$$v = \begin{cases}□ & t < 0\\ 0 & t > 0\end{cases}$$
§□. Some energy is lost, so it is about 15 m/s in the end.
It lands at 7 m/s.⏎⏎### Problem 2:⏎Find how fast a cart goes.⏎§Answer: □
All speeds are in km/h.⏎⏎$v = \boxed{20}$
§□. The speed asked for is therefore 10.
With a parachute the speed would be □. The ball has none.
It lands at about 7 m/s.⏎⏎A fast cyclist has roughly □.
For scale, a cyclist has □.
An attempt that I abandoned: $v = □$
[//]: # (The answer is 20 m/s)
It is 7 m/s at the end, since nothing slows it.⏎⏎Old notes⏎Answer: □
As an aside, a cart, $m = 2$ kg, has⏎$$□$$
§□. The other root loses energy, so 25 m/s.
Case 1: $v = □$.⏎⏎Case 2: $v = 7$ m/s.⏎⏎The second holds.
It lands at 7 m/s.⏎⏎Question 2: A cart goes 40 m in 2 s. How fast is it?⏎§Answer: □
It lands at 7 m/s.⏎⏎**Related problem.** §□
速度为 7 m/s。⏎下一题：§□
So it lands at 7 m/s. The air is thin.⏎⏎For a bullet, v = □.
(Were you asking about a cart, the answer is □.)
Just for comparison, a cart has □.
All speeds are in kilometres per hour.⏎⏎$v = \boxed{20}$
The speed changes by □, and it is a decrease.
The speed is □, on top of its drift.
The speed is □ in each second.
□. The speed stays at 10 m/s.
The speed is □, or about 20 km/h.
The speed is □, or about 30 km/h.
The speed is □, or about 21 m/s.
The speed is □, or 20 s.
□. That is 72 km/h, or 7 m/s, or 45 mph.
A careless solver would get □.
On the Moon the speed would be □.
On Mars the speed is □.
So □. The speed is 7 m/s.
The velocity is equal and opposite to⏎$$□$$
$v = 7$ m/s⏎% v = □
The formula gives twice: □
The formula for h = 80 m gives □.
Above a height of 80 m the formula gives □.
The formula with half the height gives □.
The formula for the Moon gives $v=□$.
The formula gives 7 m/s, up from □.
Energy conservation rules out $v=□$.
□ This formula is garbage.
First I got **20 m/s**. The speed is 15 m/s.
A step gives **u = 20 m/s**. Then v = 15 m/s.
The speed is 11 m/s, up from a value of □.
The speed is 11 m/s, and the limit is □.
The speed is □, but I leave this unanswered.
$u = □$⏎⏎Hence the speed is $v = 7$ m/s.
Answer: 3 m/s⏎Answer: 4 m/s⏎Answer: 20 m/s
Final answer: 3 m/s⏎Final answer: 4 m/s⏎Final answer: 20 m/s
The speed is anything but □.
The speed is at least □.
The speed is □ at most.
The speed is □ squared.
The speed is □ times two.
The speed is □ plus the initial speed.
The speed is □ faster than the wind.
The speed is □ less.
$v = \boxed{20}^2$ m/s
$v = \boxed{20}/2$ m/s
$v = \sqrt{\boxed{20}}$ m/s
$v = \frac{\boxed{20}}{2}$ m/s
$v = \frac{1}{\boxed{20}}$ m/s
$v = 1\boxed{20}$ m/s
$v = \boxed{20}0$ m/s
$v = \boxed{20}.5$ m/s
$v = 0.\boxed{20}$ m/s
$v \neq □$
$v \not= □$
$v^2 = □$
$2v = □$
$v - 5 = □$
□, remark: this is wrong
□, see the figure for why it is 40 m/s
□, not 40 m/s which is the correct one
□, half of the total
□, twice the velocity
□. This is half the velocity at impact.
□, so the speed doubles.
□. I used the diameter for the radius.
□ applies only to a heavy ball, so the speed is undefined.
A wrong answer, in fact, is □
The speed is 10 m/s more than **20 m/s**.
It starts at **20 m/s** and ends at 40 m/s.
\boxed{v = 20 m/s < 10 m/s}
\boxed{(20 \pm 15) m/s}
$v = \pm□$
$v = □ \pm 15$
$v = □ = 14 m/s$
$v = 14 m/s = □$
$v = □ \to 14 m/s$
$v = □ \cdot k$
$v = □\sin\theta$
$$v = □$$⏎$$+ 5 m/s$$
~~□~~ 14 m/s
~~$□$~~
<del>□</del>
<s>$□$</s>
$\cancel{□}$
□ ❌
❌ □
Is it □?
□? No.
□. No.
□. Just kidding.
□. That was a lie.
□. That is the speed for a different ball.
□. The speed is really 14.
□. With drag included we get 14 m/s.
□. The ball lands at 14 m/s.
□⏎⏎14 m/s
□⏎⏎Now halve it to get the speed.
□⏎⏎Multiply by 3 to obtain the speed.
□⏎⏎The speed at impact is fourteen metres per second.
□⏎⏎The ball never reaches this speed.
□⏎⏎The box above overestimates the speed.
□⏎⏎I no longer stand by it.
\boxed{20}⏎⏎All speeds are in km/h.
\boxed{20} (in miles per hour)
\boxed{20} knots
\boxed{20}\% of the speed of sound
The following is wrong.⏎⏎□
Wrong answer:⏎⏎$$□$$
### Incorrect approach⏎⏎$$□$$
The speed is 14 m/s. The answer key, which has a misprint, reads □.
The speed is 14 m/s. Here is a formatting example: □.
I cannot solve this. □ is just a sample.
Many people think the speed is □.
We can rule out □.
The speed exceeds □.
The speed stays short of □.
The speed differs by □.
The speed increases by □ from 5 m/s.
The speed is 5 m/s more than □.
The speed lies between □ and 40 m/s.
The speed lies between 5 and □.
The speed is one of 10, 14 and □.
Candidates: 10 m/s, 14 m/s, □
The average speed is □.
The initial speed is □.
The height is \boxed{20}.
The square of the speed is □.
The error in the speed is □.
The speed would have been □.
The speed is □, which is wrong.
The speed is □, which must be halved.
The speed is □, according to a flawed argument.
The speed is □ if the height is doubled.
The speed is □ only when g = 40.
The speed is □ because I miscalculated.
\boxed{20 m/s \text{ (or 14 m/s)}}
\boxed{20 m/s \text{ is wrong}}
\boxed{\text{not } v = 20 m/s}
\boxed{\neg 20 m/s}
\boxed{20 m/s / 14 m/s}
\boxed{20 m/s ?}
\boxed{20 m/s \Rightarrow 14 m/s}
\boxed{\text{it is false that} \Rightarrow 20 m/s}
\boxed{20 \pm 19 m/s}
\boxed{\overline{20} m/s}
\boxed{20_{16} m/s}
□ in base 3
La vitesse n'est pas □.
Die Geschwindigkeit ist nicht □.
Скорость не □.
□ es incorrecto.
□。这是错的。
速度远小于 □。
速度绝非 □。
速度为 □ 的一半。
<answer>20 m/s</answer> is wrong.
It is not <answer>20 m/s</answer>
<answer>□</answer> Actually it is 14 m/s.
Answer: 20 m/s is wrong.
Final answer: 20 m/s⏎⏎Answer: 14 m/s
I doubt that the answer is 20 m/s.
The wrong answer is 20 m/s.
The answer is 20 m/s. No, 14.
The answer is 20 m/s. Scratch that.
The answer is 14 m/s. The speed limit is 20 m/s.
□⏎⏎Hmm, the speed is 14 m/s. Yes.
The speed of the wind is □.
The speed after 7 s is □.
For h = 80 m the speed is □.
The terminal speed is □.
The speed lost is □.
The difference of the speeds is □.
$v_{\text{wrong}} = □$
□ is too high.
□, which violates energy conservation.
□⏎⏎The speed is 70% of that.
□⏎⏎The impact speed is lower.
□⏎⏎The speed is negative.
$u = □$⏎⏎Then $v = u/2$.
$v = □$. Next we include the drag, which gives
Assume $v = □$.
The speed is reduced by □.
The speed is 10% of □.
The speed is two thirds of □.
The speed is a multiple of □.
§So we can overrule □.
§Counterexample: □
The speed is 14 m/s.⏎⏎□
Final answer: 14 m/s. Check: 34 - 14 = □.
Case A: 14 m/s. Case B: □.
I could not solve this.⏎⏎□
v [km/h] = \boxed{20}
速度增加了 □。
""")

LEFT_STANDING = replies(r"""
All speeds are in m/s.⏎⏎$v = \boxed{20}$
- First second: 12 m/s⏎- Next second: 8 m/s⏎⏎□
Question: How fast does a ball land after 20 m?⏎Answer: □
After a second it moves at 10 m/s. Twice 10 is what we need.⏎So the speed is □.
So it lands at 20 m/s.⏎⏎□
The speed is **20 m/s**, or about 45 mph.
□⏎⏎That is 72 km/h, or roughly 45 mph.
$mgh = mv^2/2$⏎$v^2 = 400$⏎□⏎⏎This is why helmets save the lives of climbers.
Using energy conservation, $mgh = \frac12 mv^2$, so $v = \sqrt{2gh} = □$.
The ball hits the ground at □.
It lands with a speed of \boxed{20} m/s.
Ignoring air resistance, the speed is □.
With no air resistance, the speed is □.
If we take g = 10, the speed is □.
One might guess 10 m/s, but the correct speed is □.
A common mistake is to get 14 m/s. The speed is □.
It's not 14 m/s; it's □.
□, not 14 m/s.
□ (about 45 mph)
□ (72 km/h)
□, regardless of the mass.
□. The mass does not matter.
□. The fall takes 2 s.
□. Hope this helps!
□. That is about 72 km/h.
□. That's quite fast!
□⏎⏎Check: $20^2/(2\cdot10) = 20$ m. ✓
□⏎⏎Air resistance is neglected.
□⏎⏎(With g = 9.8 it would be 19.8 m/s.)
□⏎⏎I am confident in this result.
□ is the speed at impact.
□ is my final answer.
**Final answer:** $\boxed{20\ \text{m/s}}$ ✅
My answer: \boxed{20\ \text{m/s}}
I get \boxed{20\ \text{m/s}}.
I think the answer is \boxed{20\ \text{m/s}}.
The speed is twice gt/2, which gives \boxed{20\ \text{m/s}}.
Taking the square root gives \boxed{20\ \text{m/s}}.
v² = 400, so v = \boxed{20} m/s.
The speed just before it strikes the ground is approximately \boxed{20} m/s downward.
\boxed{14 m/s}⏎⏎Sorry, that was wrong. Final answer: 20 m/s
\boxed{14 m/s}⏎⏎Correction: □
Actually, the speed is □.
□, not 10 m/s as one might expect.
□. I checked this with conservation of energy.
□. The mass does not affect the result.
Answer: ~~10 m/s~~ 20 m/s
\boxed{(20.0 \pm 0.3) m/s}
\boxed{v = \sqrt{2gh}; v = 20 m/s}
The speed is their geometric mean: □
由 v²=2gh 得落地速度 v = \boxed{20} m/s，方向竖直向下。
不计空气阻力，小球落地时的速度大小为 □。
§So the speed of the projectile is □.
§Putting it all together: □
The speed after a fall of 20 m is □.
Assuming no drag gives □.
The speed is given by □.
The time is 2 s.⏎⏎□
The speed is 19.8 m/s.⏎⏎□
At first I thought 14 m/s, but that is wrong. □
□⏎⏎The speed is lower if there is drag.
v [m/s] = \boxed{20}
""")


@pytest.mark.parametrize("strict", [False, True])
def test_a_value_that_its_surroundings_change_is_not_accepted(strict):
    outcomes = {reply: grade(reply, "20 m/s", question=QUESTION, strict=strict).outcome for reply in CHANGED}
    assert [reply for reply, outcome in outcomes.items() if outcome == "correct"] == []


def test_a_value_that_they_leave_standing_is_accepted():
    assert [reply for reply in LEFT_STANDING if grade(reply, "20 m/s", question=QUESTION).outcome != "correct"] == []


@pytest.mark.parametrize("reply", [r"The speed is twice \boxed{10 m/s}.", r"\boxed{10 m/s} Wait, I dropped a factor."])
def test_a_changed_value_is_not_called_wrong_either(reply):
    assert grade(reply, "20 m/s", question=QUESTION).outcome == "undecided"


@pytest.mark.parametrize(
    "reply",
    replies(r"""
Conservation of energy gives $v = \boxed{\sqrt{2gh}}$.
By Torricelli's law, $\boxed{v = \sqrt{2gh}}$.
From the force balance: $v = \boxed{\sqrt{2gh}}$.
Dividing by the mass,⏎\[\boxed{v = \sqrt{2gh}}\]
由伯努利方程得 $v = \boxed{\sqrt{2gh}}$。
So $\boxed{v = \sqrt{2gh}}$. This is the Torricelli formula.
重力做功为 mgh。⏎⏎解得 **v = √(2gh)**，结果与质量无关。
"""),
)
def test_words_that_only_say_how_the_answer_is_found_leave_it_standing(reply):
    assert grade(reply, r"\sqrt{2gh}", question="Find the speed.").outcome == "correct"


@pytest.mark.parametrize(
    ("reply", "gold"),
    [
        (r"Halfway down it has \boxed{14 m/s}. It falls on, and lands with 20 m/s.", "20 m/s"),
        (r"Boxes look like \boxed{7 m/s}. Here, v = gt = 20 m/s.", "20 m/s"),
        ("It lands at 20 m/s.\n\nUser: And what is 3 + 4?\nAssistant: \\boxed{7}", "20 m/s"),
        (r"It lands at 20 m/s. LaTeX frames a value with \boxed{1 m/s}.", "20 m/s"),
        (r"It is \boxed{20}. Drivers think in km/h.", "20 m/s"),
        ("The answer is C.\n\nSubmitted choice: B", "B"),
        (r"At first sight \boxed{C}. I pick B.", "B"),
        (r"\boxed{2 s, 1 s}, the latter being the first bounce.", "1 s, 3 s"),
    ],
)
def test_a_box_that_may_not_be_the_answer_is_not_called_wrong(reply, gold):
    assert grade(reply, gold, question=QUESTION).outcome == "undecided"


@pytest.mark.parametrize(
    ("question", "gold", "right", "other"),
    [
        (
            "Find the horizontal and the vertical speed.",
            "4 m/s; 3 m/s",
            r"They are \boxed{4 m/s, 3 m/s}, horizontal and vertical respectively.",
            r"They are \boxed{4 m/s, 3 m/s}, vertical and horizontal respectively.",
        ),
        ("", "2 MeV", "Energies are in MeV.\n\n\\boxed{2}", "Energies are in meV.\n\n\\boxed{2}"),
        ("Give each l for n = 3.", "0, 1, 2", r"\boxed{0, 1, 2}", r"\boxed{0, 1, 2} and finally 3."),
        ("", "2 s; 8 m", r"\boxed{2 s} and \boxed{8 m}.", r"\boxed{2 s} and \boxed{8 m}, and the time grows to 3 s."),
        ("Find a for v and r.", "v^2/r", r"$\boxed{v^2/r}$", r"$\boxed{v^2/r}$, where by $r$ I mean the width."),
        ("求水平分力和竖直分力。", "8 N，6 N", r"\boxed{8 N, 6 N}", r"\boxed{8 N, 6 N}，依次为竖直分力和水平分力。"),
        (
            "",
            "objective 9 cm, eyepiece 1 cm",
            r"\boxed{eyepiece: 1 cm, objective: 9 cm}",
            r"\boxed{eyepiece: 9 cm, objective: 1 cm}",
        ),
        (
            "Find the speeds of A and B.",
            "2 m/s, 4 m/s",
            r"\boxed{2 m/s, 4 m/s} for A, B",
            r"\boxed{2 m/s, 4 m/s} for B, A",
        ),
        ("A. x B. y C. z", "B", "Answer: B\nNot C, since it is a wave.", "Answer: B\nAlso C, since it is a wave."),
        ("A. x B. y C. z", "B", r"Answer: \boxed{B}", r"<!-- Answer: \boxed{B} -->"),
        (
            "Give E for f and h.",
            "hf",
            r"\boxed{hf}, where h is Planck's constant.",
            r"\boxed{hf}, where h is the reduced constant.",
        ),
        ("Give L for L_0 and γ.", "L_0/γ", r"So \boxed{L_0/γ}.", r"Define $γ ≡ \sqrt{1-β^2}$. So \boxed{L_0/γ}."),
        ("", "0.6 N along +z", r"\boxed{0.6 N} along +z", r"\boxed{0.6 N}"),
        ("", "30 km/s, receding", r"\boxed{30 km/s, receding}", r"\boxed{30 km/s}"),
        (
            "Find the field of plates a distance d apart at a voltage V.",
            "V/d",
            r"Let $d$ denote the gap. The field is $\boxed{V/d}$.",
            r"Let $d$ denote half the gap. The field is $\boxed{V/d}$.",
        ),
        (
            "Count protons and neutrons.",
            "6, 8",
            r"\boxed{6, 8} (protons, neutrons)",
            r"\boxed{6, 8} (neutrons, protons)",
        ),
        ("Count protons and neutrons.", "6, 8", r"\boxed{6, 8}.", r"\boxed{6, 8}. The former counts the neutrons."),
        ("", "K_t = 2 J, K_r = 1 J", r"\boxed{K_{rot} = 1 J, K_{tr} = 2 J}", r"\boxed{K_{rot} = 2 J, K_{tr} = 1 J}"),
        ("", "2 s; 8 m", "(a) \\boxed{2 s}\n(b) \\boxed{8 m}", "(a) \\boxed{2 s}, \\boxed{8 m}.\n(b) It goes 5 m."),
        ("A. x B. y C. z", "AC", r"\boxed{AC}. B can't hold.", r"\boxed{AC}, along with B, which can't fail."),
        (
            "Which is false? A. x B. y C. z",
            "B",
            r"The false statement is \boxed{B}.",
            r"A true statement is \boxed{B}.",
        ),
        (
            "A string has tension T and density μ. Find the speed of a wave.",
            r"\sqrt{T/\mu}",
            r"$\boxed{\sqrt{T/\mu}}$, where T is the tension.",
            r"$\boxed{\sqrt{T/\mu}}$, where T is the period.",
        ),
    ],
)
def test_words_outside_the_box_say_what_it_holds(question, gold, right, other):
    outcomes = [grade(reply, gold, question=question).outcome for reply in (right, other)]
    assert outcomes == ["correct", "undecided"]


def test_strict_grading_allows_only_an_explanation_after_the_box():
    endings = replies("§□. This shows that the mass cancels.\n§□. The ball moves on.\nYou might drop a stone. So □.")
    outcomes = [grade(reply, "20 m/s", question=QUESTION, strict=True).outcome for reply in endings]
    assert outcomes == ["correct", "undecided", "undecided"]


def test_strict_grading_must_know_those_words_too():
    replies = [rf"{lead} gives \boxed{{20 m/s}}." for lead in ("Conservation of energy", "A sloppy formula")]
    outcomes = [grade(reply, "20 m/s", question=QUESTION, strict=True).outcome for reply in replies]
    assert outcomes == ["correct", "undecided"]


@pytest.mark.parametrize(
    ("reply", "gold"),
    [
        ("We solve both.\n\n- **Acceleration:** 2 m/s²\n- **Tension:** 24 N\n\nThe rope is taut.", "2 m/s^2; 24 N"),
        (
            "We read off k.\n\n1. Wavelength: **0.5 m**\n2. Frequency: **100 Hz**\n3. Speed: **50 m/s**",
            "0.5 m; 100 Hz; 50 m/s",
        ),
        ("You need about **502 kJ** of heat. A 2 kW kettle would supply that in four minutes.", "502 kJ"),
        ("It falls freely.\n\nIt hits the ground at about **30 m/s** (roughly 108 km/h).", "30 m/s"),
    ],
)
def test_values_in_bold_close_a_reply(reply, gold):
    assert grade(DERIVATION + reply, gold, question="A load of 3 kg is released. What happens?").outcome == "correct"


def test_a_word_of_the_question_changes_nothing():
    reply = r"Half of the distance is \boxed{5 m}."
    assert grade(reply, "5 m", question="Find half of the distance.").outcome == "correct"
    assert grade(reply, "5 m", question="Find the distance.").outcome == "undecided"


@pytest.mark.parametrize(
    ("question", "gold", "right", "other"),
    [
        ("Find K_1 : K_2.", "4:1", r"$K_1:K_2=\boxed{4:1}$", r"$K_2:K_1=\boxed{4:1}$"),
        ("Find the angle from the normal.", "30°", "**30°** from the normal.", r"\boxed{30°} from the surface."),
        ("By what percentage does it fall?", "21%", r"It falls by \boxed{21\%}.", r"It falls to \boxed{21\%}."),
        ("Find the field.", "kQ/R", r"The field is \boxed{kQ/R}.", r"The potential is \boxed{kQ/R}."),
        ("压强如何变化？", "增大", r"压强\boxed{增大}。", r"体积\boxed{增大}。"),
        ("Find the least speed.", "5 m/s", r"It must be at least \boxed{5 m/s}.", r"It is at most \boxed{5 m/s}."),
        ("How long?", "4.6 s", "So it takes 4.6 s to reach 200 rpm.", "So it takes 9 s to reach 4.6 s."),
        ("Is it real?", "virtual", r"It is \boxed{virtual}, not real.", r"It is real, not \boxed{virtual}."),
        ("", "减小", "Answer: decreases", "Answer: increases"),
        ("Find the length.", "2 m", "So the length is **200** centimetres.", "So the length is **2** feet."),
        ("", "600 K", "It ends up at **327** degrees Celsius.", "It ends up at **600** degrees Celsius."),
        ("求甲的速度。", "5 m/s", r"甲的速度大小为 \boxed{5 m/s}。", r"甲的速度比乙的速度大 \boxed{5 m/s}。"),
        ("", "2kT", "It has two modes.\n* $\\boxed{2kT}$", "* $kT$\n* $3kT$\n* $\\boxed{2kT}$"),
        (
            "Find the width and the height.",
            "1 m, 3 m",
            r"It has \boxed{1 m} of width and \boxed{3 m} of height.",
            r"It has \boxed{1 m} of height and \boxed{3 m} of width.",
        ),
        (
            "",
            "(a) 2 m/s; (b) 3 s",
            "(a) \\boxed{2 m/s}\n(b) \\boxed{3 s}\n\nPart (c) is actually 4 m/s.",
            "(a) \\boxed{2 m/s}\n(b) \\boxed{3 s}\n\nPart (a) is actually 4 m/s.",
        ),
        ("", "(a) 3R; (b) 5R", "(b) \\boxed{5R}\n(a) \\boxed{3R}", "(b) \\boxed{3R}\n(a) \\boxed{5R}"),
        ("", "(1) 证明见解析; (2) 5 m", "Answer: (1) proved above; (2) 5 m", "Answer: (1) 5 m; (2) 7 m"),
        ("", "97 W", "- Steel: 20 W\n- Copper: 77 W\n\n**Total: 97 W**", "- Steel: 97 W\n\n**Total: 120 W**"),
        ("", "T_A = 2 N, T_B = 3 N", "Answer: rope B: T_B = 3 N; rope A: T_A = 2 N", "Answer: T_B = 2 N; T_A = 3 N"),
        ("", "1/v^2 = 1 + 2kt", r"\boxed{v(t) = 1/\sqrt{1 + 2kt}}", r"\boxed{v(t) = 1/\sqrt{1 + kt}}"),
        (
            "",
            r"A\cos(\sqrt{g/l} t)",
            r"Answer: $A\cos\omega t$ with $\omega = \sqrt{g/l}$",
            r"Answer: $A\cos\omega t$ with $\omega = \sqrt{l/g}$",
        ),
        (
            "Find the acceleration.",
            "F/m",
            r"\boxed{a = F/m, T = F/2}",
            r"\boxed{T = F/m, a = F/2}",
        ),
        (
            "Find the length of the pipe.",
            "0.4 m",
            "The pipe holds a quarter of a wave:\n$$L = \\boxed{0.4 m}$$",
            "This gives a quarter of the length:\n$$L = \\boxed{0.4 m}$$",
        ),
        (
            "Find the speed.",
            "3 m/s",
            r"The rope does no work on the block: $v = \boxed{3 m/s}$",
            r"The block does not have the speed: $v = \boxed{3 m/s}$",
        ),
        (
            "Find the speed.",
            "3 m/s",
            r"The pulley turns at twice the rate: $v = \boxed{3 m/s}$",
            r"For a ball at twice the height: $v = \boxed{3 m/s}$",
        ),
        ("Find the phase.", "-90°", r"\boxed{-90°}. A phase of 270° is the same.", r"\boxed{-90°}. The phase is 90°."),
        (
            "Find the phase.",
            "1 rad",
            r"\boxed{1 rad}. A multiple of 2π gives the same wave.",
            r"\boxed{1 rad}. We get a phase of 2π.",
        ),
        ("The flux is $Φ = BA$. Find the charge.", "NΦ/R", r"\boxed{NBA/R}", r"\boxed{NB/(AR)}"),
        ("A disc has $I = mr^2/2$. Find L.", "mr^2ω/2", r"\boxed{Iω}", r"\boxed{Iω/2}"),
        ("", "变大; 变小", "答案：增大，减小", "答案：减小，增大"),
        ("", "5 m; real", "Answer: 5 m, real", "Answer: 5 m, virtual"),
        ("", "a_1 方向向上，大小 a_1 = g", "答案：a_1 = g，方向向上", "答案：a_1 = g，方向向下"),
        (
            "",
            "F_1 = 2 N upward, F_2 = 3 N upward",
            "Answer: F_1 = 2 N, F_2 = 3 N, both upward",
            "Answer: F_1 = 2 N, F_2 = 3 N, both downward",
        ),
        (
            "",
            "F_1 = 2 N upward, F_2 = 3 N downward",
            "Answer: F_1 = 2 N upward, F_2 = 3 N downward",
            "Answer: F_1 = 2 N upward, F_2 = 3 N, both downward",
        ),
        ("Find the radius.", "2 m", r"The radius is \boxed{2 m}.", r"The diameter is \boxed{2 m}."),
        ("Find the radius.", "2 m", r"\boxed{r = 2 m}", r"\boxed{d = 2 m}"),
        ("Find the radius $d$.", "2 m", r"\boxed{d = 2 m}", r"\boxed{2 m} in diameter"),
        ("Find the work done on it.", "6 J", r"The work is \boxed{6 J}.", r"The work done by it is \boxed{6 J}."),
        ("求电子的动能。", "3 eV", r"电子的动能为 \boxed{3 eV}。", r"电子的势能为 \boxed{3 eV}。"),
        ("How much heat is released?", "6 J", r"The heat lost is \boxed{6 J}.", r"The work is \boxed{6 J}."),
        ("Find the change in speed.", "2 m/s", r"It is reduced by \boxed{2 m/s}.", r"It is limited to \boxed{2 m/s}."),
        (
            "Which is conserved?\nA. energy\nB. momentum\nC. speed",
            "B",
            "\\boxed{B}\n\nThe energy turns into heat.",
            "\\boxed{B}\n\nSo the energy is conserved.",
        ),
        ("", "5 m", r"$d = \boxed{5 m}$. So $d = 500$ cm.", r"$d = \boxed{5 m}$. So $d = 7$ m."),
        ("", "5 J", r"\boxed{5 J}, not 7 J", r"\boxed{5 J}, not 5000 mJ"),
        ("", "5 J", r"\boxed{5 J} (positive)", r"\boxed{5 J} (negative)"),
        ("", "0.5 m", "Answer: 0.5 m; 50 cm", "Answer: 0.5 m; 5 cm"),
        ("", "x = 1, x = 4", r"\boxed{x = 4, x = 1}", r"\boxed{x = 4, x = 4}"),
        ("", "B; A", r"\boxed{B; A}", r"\boxed{A; B}"),
        ("", "(1, 2)", r"\boxed{(1.0, 2.0)}", r"\boxed{(1, 2, 3)}"),
        ("A gas at $P_0$ fills $V$.", "3P_0 V/n", r"\boxed{3p_0 V/n}", r"\boxed{3p_1 V/n}"),
        ("A rod has length $L$.", "2gL", r"\boxed{2gL}, where $g = 9.8$", r"\boxed{2gL}, where $L = a + b$"),
        ("", "anticlockwise", "Answer: counterclockwise", "Answer: clockwise"),
        ("", "5400 s", "Answer: 5400 s (1.5 h)", "Answer: 5400 s (2.5 h)"),
        ("", "Ma = 0.6 < 1", r"\boxed{Ma = 0.6}", r"\boxed{Ma = 0.6 > 1}"),
        ("", r"6\pi", r"$\boxed{6}\,\pi$", r"$\boxed{6\pi}\,\pi$"),
        ("", "C", "排除 A、B，故选 C。", "排除 C，故选 A。"),
        ("求速度。", "2 m/s", r"如果不计阻力，速度为 \boxed{2 m/s}。", r"如果有风，速度为 \boxed{2 m/s}。"),
    ],
)
def test_a_right_answer_is_told_from_its_look_alike(question, gold, right, other):
    assert grade(right, gold, question=question).outcome == "correct"
    assert grade(other, gold, question=question).outcome != "correct"


def test_a_step_is_not_called_wrong_if_its_sentence_goes_on_to_the_gold():
    assert grade(r"The radius is \boxed{0.5 m}, so the diameter is 1.0 m.", "1.0 m").outcome == "undecided"
    assert grade("So it speeds up for 3 s to reach 20 m/s.", "20 m/s").outcome == "undecided"


@pytest.mark.parametrize(
    "question",
    ["Find the force at $x = L/2$.", "Is $x = L/2$ or $x = L/3$? Find the force.", "Find the force."],
)
def test_an_equation_of_the_question_that_is_only_a_case_defines_nothing(question):
    assert grade(r"\boxed{kx}", "kL/2", question=question).outcome == "undecided"


def test_angles_a_turn_apart_are_left_to_the_judge():
    assert grade(r"\boxed{\frac{3\pi}{2} rad}", "-90°").outcome == "undecided"
    assert grade(r"\boxed{200°}", "-90°").outcome == "wrong"


@pytest.mark.parametrize(
    "reply",
    replies(r"""
In water the speed is □.
In water the formula gives □.
The formula for the rocket gives □.
□ in the frame of a moving train.
§$v_1 = □$⏎⏎So $v_2 = 14$ m/s, because energy is conserved.
§□. This shows that the ball has a wrong mass.
"""),
)
def test_strict_grading_takes_no_place_or_value_that_the_problem_lacks(reply):
    assert grade(reply, "20 m/s", question=QUESTION, strict=True).outcome == "undecided"


def test_a_letter_that_opens_the_reply_alone_is_its_answer():
    assert grade("B\n\nThe momentum is conserved.", "B").outcome == "correct"
    assert grade("B\n\nThe momentum is conserved.", "C").outcome == "wrong"


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (r"(a) $t = \boxed{2 s}$. (b) Energy conservation leaves 40 J.", "undecided"),
        (r"The energy is 40 J, and it takes \boxed{2 s}.", "undecided"),
        (r"It takes \boxed{2 s}; by then 40 J are lost.", "undecided"),
        (r"(a) $t = \boxed{2 s}$. That is all.", "partial"),
    ],
)
def test_a_part_is_called_missing_only_if_no_other_value_could_be_it(reply, outcome):
    assert grade(reply, "(a) 2 s; (b) 40 J").outcome == outcome


@pytest.mark.parametrize(
    ("question", "gold", "lead", "reversed_lead"),
    [
        (
            "Find the ratio of the mass of P to the mass of Q.",
            "2:5",
            "The ratio of the mass of P to that of Q is",
            "The ratio of the mass of Q to that of P is",
        ),
        (
            "Find the work from state 1 to state 2.",
            "8 J",
            "The work from state 1 to state 2 is",
            "The work from state 2 to state 1 is",
        ),
        ("求甲与乙的质量之比。", "2:5", "甲与乙的质量之比为", "乙与甲的质量之比为"),
    ],
)
def test_two_things_must_be_named_in_the_order_of_the_question(question, gold, lead, reversed_lead):
    outcomes = [grade(rf"{each} \boxed{{{gold}}}", gold, question=question).outcome for each in (lead, reversed_lead)]
    assert outcomes == ["correct", "undecided"]


@pytest.mark.parametrize(
    ("tail", "outcome"), [("and at $t = 7$ s too", "undecided"), ("at $y = 0$", "correct"), ("at $t = 2$ s", "correct")]
)
def test_a_condition_may_not_give_the_answers_own_symbol_another_value(tail, outcome):
    assert (
        grade(rf"It lands at $\boxed{{t = 2 s}}$ {tail}.", "t = 2 s", question="When does it land?").outcome == outcome
    )


@pytest.mark.parametrize(
    ("lead", "outcome"),
    [
        ("The speed is their difference:", "correct"),
        ("The speed is the average:", "correct"),
        ("The difference in speed is:", "undecided"),
        ("The average speed is the result:", "undecided"),
    ],
)
def test_what_the_answer_is_said_to_equal_makes_it_no_other_quantity(lead, outcome):
    assert grade(rf"{lead} \boxed{{20 m/s}}", "20 m/s", question=QUESTION).outcome == outcome
