"""English. Entries are separated by spaces, and an underscore joins the words of a phrase."""

from pytest_physics.grading.vocabulary.roles import Role

WORDS = {
    Role.FILLER: """the a an of to in on at by for from with as its their our we you us one two each any all both also
        then now here there just still again indeed only exactly simply clearly will must can has have had do does did
        been being into onto through across along between during after before until around near out up off due such same
        let let's need required necessary desired sought calculate compute evaluate determine solve simplify substitute
        plug put insert use apply combine round convert express write written rewrite state derive integrate rearrange
        conclude obtain take make reach become remain follow correspond respectively nearest significant figure digit
        decimal place term form function expression formula equation relation relationship solution step final correct
        right boxed numerical numeric approximate exact general overall based according analysis calculation known note
        note_that notice_that see well very they them given provide present report show arrive lead above below under
        over within problem question data condition the_minus_sign the_negative_sign compact closed explicit equivalent
        complete full equally_spaced his her he she how what those set find per_unit i_get i_find i_obtain we_can_say
        can_say si check format latex summarize summarizing among closest most everything together compare comparing
        application understanding knowledge representation accurate appropriate listed provided list available identity
        proven proved clean neat notation simplest simplified terms units decimals precision accuracy fully directly
        immediately explicitly specifically precisely essentially basically usual standard typical expected theoretical
        predicted estimate estimated measured observed resulting corresponding respective following entire whole single
        common similar relevant requested asked wanted unknown main key important useful satisfy satisfies hold describe
        define denote represent contain include involve occur exist appear behavior behaviour property characteristic
        feature method approach process way physical physically mathematical mathematically ideal ideally once upon
        reason like keep practical external path right-hand algebraically i_think i_believe quite if_we_take neglected
        negligible practice degree no_doubt without_doubt if_you_prefer if_you_like if_you_want would sensible plausible
        quick straightforward confidence slightly reduce assume familiar well-known whatever no_matter give_or_take
        not_surprising fairly_sure pass simple unrounded three four five enough sufficient""",
    Role.THING: """density entropy enthalpy amplitude phase width thickness area range size magnitude direction ratio
        fraction percentage number count rate change difference sum product factor coefficient constant index inductance
        impedance field flux intensity magnification focal image object lens mirror light ray beam wave sound photon
        electron proton neutron atom nucleus ion molecule particle gas liquid water air ice fluid ball block box body
        cart car train rope string cable rod wire spring pendulum disk disc sphere ring wheel pulley plate coil loop
        circuit resistor capacitor battery lamp bulb ammeter voltmeter engine piston wall floor ground ramp slope
        incline table surface plane page axis origin centre center point top bottom end side earth sun planet star
        satellite ship orbit system motion impact collision equilibrium oscillation rotation gravity drag lift load
        stress strain moment inertia probability level state mode fringe line turn cycle order component vector sign
        unit net total average mean normal kinetic electric magnetic gravitational thermal internal mechanical elastic
        angular linear radial tangential centripetal induced applied effective equivalent resultant relative absolute
        critical terminal static uniform specific threshold rms peak steady natural resonant red yellow green blue
        violet move travel fall drop rise hit land leave stop act flow carry exert read direct stretch compress produce
        transfer supply store dissipate deliver lose rotate slide accelerate locate measure spend conservation law
        principle theorem rule limit case condition distribution dependence scale quantity fan jet hot oil sea bar gap
        spin function contact rest free moon rocket person man woman stone bullet mass slit screen grating spectrum
        radiation emission absorption decay reaction nuclear atomic quantum classical relativistic wavefunction
        eigenvalue eigenstate operator matrix scattering cross section differential partition chemical binding
        ionization transition spacing separation gradient dipole shell cylinder solenoid conductor dielectric medium
        material metal glass source detector observer frame lab inner outer inside outside upper magnetization
        susceptibility permittivity conductivity resistivity viscosity capacity latent molar escape orbital circular
        harmonic damping refractive refraction reflection incidence diffraction interference polarization tube pipe tank
        container mixture output input amount expectation uncertainty percentage_error relative_error percent_error
        shift loss gain half-lives half-life flight no_air_resistance no_friction no_drag weighted_mean weighted_average
        geometric_mean harmonic_mean arithmetic_mean infrared ultraviolet visible microwave radio audible wide long high
        deep tall thick heavy apart hinge support pivot bound late_times early_times long_times all_times perpendicular
        parallel opposite_to_the_motion changes changed differences path_difference phase_difference
        potential_difference""",
    Role.THE: "the",
    Role.OF: "of",
    Role.COPULA: "is are was were be equals",
    Role.LINK: """is are was were be equals equal equal_to get gets got give gives giving given_by obtain find found
        yield yields yielding becomes comes_to comes_out_to comes_out_as works_out_to works_out_at turns_out_to_be
        should_be would_be of we_have it's reads""",
    Role.ABOUT: "about approximately approx approx. roughly around nearly close_to",
    Role.CONCLUSION: """therefore thus so hence finally consequently in_conclusion in_summary to_conclude as_a_result
        which_gives which_yields which_leads_to""",
    Role.AND: "and while whereas",
    Role.RESTATEMENT: "i.e. that_is namely equivalently in_other_words which_equals",
    Role.CONDITION: "for when if at provided whenever valid_for only_if only_when",
    Role.PLACE: "in along from toward towards relative direction directed",
    Role.DEFINITION: "where with assuming using taking here in_which",
    Role.PREMISE: """neglecting ignoring since because using taking applying substituting solving plugging combining
        simplifying evaluating rearranging integrating putting setting equating rounding converting dividing multiplying
        adding subtracting squaring assuming with_no without if_we_take if_we_use if_we_neglect if_we_ignore
        differentiating eliminating balancing summing minimizing maximizing expanding inserting cancelling canceling
        inverting normalizing resolving collecting""",
    Role.LAW: "law theorem principle rule conservation balance equation formula relation",
    Role.EXPLANATION: """because since as_expected due_to owing_to independent regardless consistent agrees matches
        confirms shows means indicates implies represents describes reflects explains demonstrates illustrates completes
        corresponds depends consequence makes_sense reasonable verify verification explanation reasoning derivation
        proof as_required as_shown not_depend doesn't_depend not_needed indicating meaning showing proves proving aligns
        known_as called not_affect not_matter cancels to_be_shown is_why""",
    Role.RELATIVE: "which",
    Role.REFERENCE: """this that these it it's that's result value number the_above previous boxed the_box_above
        above_box""",
    Role.SPEAKER: "i my me mine i'm i'd i'll i've",
    Role.ANSWER: """answer answers ans correct_option correct_options correct_choice correct_choices right_option
        right_choice correct_statement correct_statements true_statement true_statements best_option best_choice
        closest_option closest_choice best_answer correct_answer correct_answers""",
    Role.FINAL_ANSWER: "final_answer final_answers final_result final_results",
    Role.CHOOSE: """i_choose we_choose i_select we_select i_pick i'll_choose i_would_choose i_will_choose go_with
        corresponds_to_option closest_to_option matches_option i_go_with choose select switch_to switching_to
        settle_on which_leaves we_keep""",
    Role.OPTION: "option options choice choices statement statements letter closest_to only both",
    Role.OTHER_OPTIONS: "other_options other_choices other_statements remaining_options",
    Role.SUMMARY: "summary results conclusion conclusions",
    Role.PART: "part case for_part for_case",
    Role.PLEASANTRY: """let_me_know i_hope hope_this hope_that feel_free would_you_like thanks thank_you done good_luck
        hope_this_helps hope_that_helps i_am_confident i'm_confident if_you_prefer if_you_like""",
    Role.CONFIRMATION: "yes checks_out confirmed confirms consistent holds as_before unchanged",
    Role.COMMENTARY: """see_solution see_the_solution see_figure see_the_figure see_explanation proof_omitted key_idea
        see_derivation see_the_derivation see_analysis see_diagram see_graph key_point key_step remark comment""",
    Role.COUNTED: """atoms molecules particles ions electrons protons neutrons photons nuclei lines slits fringes decays
        disintegrations counts events collisions fissions beats oscillations vibrations turns""",
    Role.OR: "or either alternatively otherwise or_else",
    Role.ALSO: "together_with along_with in_addition_to as_well_as on_top_of added_to added_on",
    Role.BUT: "but although though yet however except",
    Role.NEGATION: """not no never none neither nor cannot can't isn't aren't wasn't doesn't don't didn't won't wouldn't
        shouldn't couldn't instead_of rather_than without nothing anything_but all_but far_from differs_from
        different_from other_than""",
    Role.MODIFIER: """at_least at_most exceed exceeds exceeding twice thrice half double doubled doubling halve halved
        halving doubles halves triples triple tripled quarter third fifth tenth hundredth times plus minus squared cubed
        square_of square_root cube_of root_of log_of logarithm inverse reciprocal divided multiplied multiply divide add
        subtract subtracted negate negated negative_of opposite reverse reversed flip flipped per hundred thousand
        million dozen factor_of fraction_of percent_of a_minus_sign a_negative_sign upper_bound lower_bound upper_limit
        lower_limit or_more or_less short_of off_by multiple_of to_the_power sign_changed up_to_a for_each too_high
        too_low too_large too_small too_big too_fast too_slow limited_to""",
    Role.THAN: "than",
    Role.DOUBT: """maybe perhaps possibly probably might may could guess guessing another claim claims claimed say says
        said think thinks thought believe naive naively student students friend someone somebody textbook tempting
        tempted unlikely doubtful would_have hardly supposedly allegedly hypothetical pretend decoy placeholder draft
        different instead alleged supposed purported rumoured rumored old intermediate so_far previous_problem
        similar_problem practice_problem next_problem new_problem""",
    Role.IF: """if only_if unless were_you had_you suppose supposing imagine only_when only_for applies_only holds_only
        valid_only""",
    Role.SUPPOSITION: "assume assuming try trial",
    Role.WHETHER: "whether",
    Role.BOUND: """over under above below beyond within up_to negative between from almost past off after before
        thirds_of tenths_of quarters_of""",
    Role.OUTSIDE: "outside outside_of excluding",
    Role.FROM: "from from_the",
    Role.EXAMPLE: """for_comparison by_comparison in_comparison by_contrast in_contrast for_reference for_example e.g.
        just_for_comparison for_scale for_perspective for_instance by_the_way incidentally we_are_given we_are_told
        as_an_aside a_common_mistake a_common_error""",
    Role.OTHER_CASE: """average mean initial relative rms moon planet vacuum halfway mars jupiter excited change
        difference uncertainty terminal avg former latter""",
    Role.RETRACTION: """wrong wrongly incorrect incorrectly false mistake mistaken mistakenly misconception error
        erroneous invalid impossible nonsense retract withdraw disregard ignore discard reject rejected ruled_out
        rule_out rules_out excludes forbids misread forgot miscalculated typo slip unsure not_sure doubt nope joke
        no_idea flawed faulty misprint misprinted bogus fake careless overestimates underestimates eliminate
        interchanged undefined undetermined indeterminate meaningless fails failed violates contradicts inconsistent
        absurd refuted distractor trap exclude dismiss cross_out forgetting unanswered unsolved give_up giving_up
        superseded abandoned""",
    Role.TRUE_VALUE: """actually in_fact really in_reality real_answer true_answer actual_answer true_value actual_value
        real_value correct_value corrected revised should_be should_have should_read alternative equally_valid
        equally_likely equally_possible also_correct also_possible also_valid also_right also_true also_acceptable
        also_works also_be as_well replace replaced swap swapped the_others the_other_two the_other_one""",
    Role.HESITATION: """wait hmm hold_on on_reflection on_second_thought on_second_thoughts oops correction edit update
        sorry kidding never_mind take_that_back scratch rethinking reconsidering on_rechecking rechecking recomputing
        recalculating redoing erratum double-check let_me_check let_me_verify""",
    Role.TRUE: "true correct right valid best the_answer",
    Role.FALSE: "false incorrect wrong untrue not_true not_correct not_right",
    Role.YES: "yes true",
    Role.NO: "no false",
    Role.ANSWER_VERB: "is are should_be would_be must_be",
    Role.FORWARD: "following below next box boxed follows",
    Role.NEAREST: "closest nearest order_of",
    Role.REDEFINING: "redefine redefining redefined reuse i_mean shorthand my_notation my_convention",
    Role.DEFINING: """where here with let denote denotes define stand stands standing mean means meaning write symbols
        insert""",
    Role.PROBLEM: "question q problem exercise user human",
    Role.NEXT_PROBLEM: """next_question next_problem new_question new_problem another_question another_problem
        related_question related_problem similar_question similar_problem practice_question practice_problem follow-up
        bonus extra_question extra_problem try_one try_this your_turn""",
    Role.PLACEHOLDER: "your the my final answer letter value result here",
    Role.NOTE: """note check to_check as_a_check sanity_check verification verify explanation reasoning derivation
        solution step confidence this_result""",
    Role.PADDING: "the a an it will remain remains stay stays to at",
    Role.ALL: "both all each",
    Role.ONE_OF_LIST: "the_first the_second the_former the_latter the_smaller the_larger the_lower the_higher",
    Role.SIZE: "magnitude size direction directed amount total net box",
    Role.MINUS: "minus negative",
    Role.COMPARATIVE: "higher lower larger smaller faster slower longer shorter greater bigger less more",
    Role.AT_LEAST: "at_least",
    Role.AT_MOST: "at_most",
    Role.METHOD: "assume assumed use used take took taken read checked verified neglected treated rounded measured",
    Role.UP_TO: "to",
    Role.PAIRING: "to",
    Role.BY: "by",
    Role.CONSTANT: "const constant const.",
    Role.INTEGER: "integer integers",
    Role.ROUNDING: "sf s.f. s._f. dp d.p. sig significant decimal",
    Role.PER: "per each every",
    Role.IN_UNIT: "in",
    Role.UNIT: "unit units unit_of units_of unit_is unit_being unit_of_the_answer_is in_units_of",
    Role.ASKS: "find what which how calculate compute determine estimate give express evaluate derive write obtain",
    Role.ASKS_CHANGE: "by_what by_how",
    Role.ASKS_COUNT: "how_many number_of mass_number atomic_number quantum_number degeneracy count",
    Role.ASKS_LEAST: "minimum minimal least smallest lower_bound lower_limit",
    Role.ASKS_MOST: "maximum maximal greatest largest upper_bound upper_limit",
    Role.ASKS_ESTIMATE: "estimate order_of_magnitude roughly",
    Role.ASKS_APPROXIMATION: """approximation approximations approximate approximately small_angle small_angles
        small-angle small_oscillations first_order second_order lowest_order leading_order asymptotic expand""",
    Role.ASKS_DEPENDENCE: "depend depends dependence proportional vary varies scale scales scaling",
    Role.ASKS_RANGE: "range interval list limits bounds respectively coordinates vector components",
    Role.ASKS_ROOTS: """roots solutions values times instants positions points angles frequencies wavelengths energies
        eigenvalues distances possible""",
    Role.ASKS_ORDER: "and respectively order each",
    Role.ASKS_PERCENT: "percentage percent per_cent",
    Role.ASKS_SIGNED: "negative either_sign any_sign signed any_real all_real",
}

SENSES = {
    "up": "up upward upwards",
    "down": "down downward downwards",
    "left": "left leftward leftwards",
    "right": "right rightward rightwards",
    "north": "north northward northwards northeast northwest",
    "south": "south southward southwards southeast southwest",
    "east": "east eastward eastwards northeast southeast",
    "west": "west westward westwards northwest southwest",
    "clockwise": "clockwise",
    "anticlockwise": "anticlockwise counterclockwise anti-clockwise counter-clockwise counter_clockwise",
    "inward": "into inward inwards",
    "outward": "out_of outward outwards",
    "toward": "toward towards",
    "away": "away away_from",
    "above": "above",
    "below": "below",
    "in front": "in_front forward forwards ahead",
    "behind": "behind backward backwards",
    "increase": "increase increases increased increasing rises gain gains gained higher larger faster longer",
    "decrease": "decrease decreases decreased decreasing drops loss lower smaller slower shorter",
    "attractive": "attractive attraction attract attracts",
    "repulsive": "repulsive repulsion repel repels",
    "tensile": "tensile in_tension",
    "compressive": "compressive in_compression",
    "absorbed": "absorbed absorbs",
    "released": """released releases emitted lost gives_off gives_out given_off given_out transferred_out flows_out
        removed""",
    "real": "real",
    "virtual": "virtual",
    "upright": "upright erect",
    "inverted": "inverted",
    "leading": "leads leading",
    "lagging": "lag lags lagging",
    "positive": "positive",
    "negative": "negative",
    "stable": "stable",
    "unstable": "unstable",
}

# Names of one kind of quantity, under the letters that usually stand for it.
QUANTITIES = {
    "v u c V": "speed speeds velocity velocities fast",
    "a g α": "acceleration deceleration",
    "F f T N R P W": "force forces tension weight thrust",
    "f F μ": "friction frictional",
    "m M": "mass",
    "p P L J I": "momentum impulse",
    "τ M T N": "torque",
    "E W Q U K T V H": "energy energies work heat",
    "P W": "power",
    "T t θ": "temperature",
    "p P": "pressure",
    "V v": "volume",
    "t T τ P": "time period lifetime half-life how_long",
    "f ν ω Ω": "frequency frequencies",
    "λ": "wavelength wavelengths",
    "x y z d s h H l L r R a b f u v D A": "distance displacement position height depth length radius diameter far",
    "θ α β φ γ δ i r": "angle angles",
    "q Q": "charge",
    "I i J j": "current currents",
    "V U E ε φ Φ v u": "voltage potential emf",
    "R r Z": "resistance",
    "C": "capacitance",
    "E B H g": "field",
    "η e ε": "efficiency",
}

# Things that have the same unit and are often confused. A key is a kind, and one thing of that kind.
RIVALS = {
    "length radius": "radius radii",
    "length diameter": "diameter",
    "length circumference": "circumference",
    "length wavelength": "wavelength wavelengths",
    "length amplitude": "amplitude",
    "optics object": "object_distance",
    "optics image": "image_distance",
    "optics focal": "focal_length",
    "cycle period": "period",
    "cycle frequency": "frequency",
    "energy heat": "heat",
    "energy work": "work",
    "energy kinetic": "kinetic_energy",
    "energy potential": "potential_energy",
    "energy internal": "internal_energy",
    "energy total": "total_energy",
    "energy rest": "rest_energy",
    "work by": "done_by",
    "work on": "done_on",
    "particle electron": "electron electrons",
    "particle proton": "proton protons",
    "particle neutron": "neutron neutrons",
    "particle photon": "photon photons",
    "signal peak": "peak",
    "signal rms": "rms",
    "signal swing": "peak-to-peak",
    "height top": "top highest",
    "height bottom": "bottom lowest",
    "side inside": "inside inner",
    "side outside": "outside outer",
    "time before": "before",
    "time after": "after",
    "circuit series": "in_series",
    "circuit parallel": "in_parallel",
    "port input": "input primary",
    "port output": "output secondary",
    "ray incident": "incidence incident",
    "ray refracted": "refraction refracted",
    "field electric": "electric",
    "field magnetic": "magnetic",
    "pressure gauge": "gauge",
    "pressure absolute": "absolute",
    "component tangential": "tangential",
    "component radial": "radial centripetal",
}
# What a letter usually stands for, unless the question uses it.
LETTERS = {"f": "frequency", "ω": "frequency", "d": "diameter", "Q": "heat"}

# The subscript that each word stands for.
LABELS = {
    "1": "first",
    "2": "second",
    "max": "max maximum maximal",
    "min": "min minimum minimal",
    "x": "horizontal",
    "y": "vertical",
    "i": "initial",
    "f": "final",
}

_COUNTS = "zero one two three four five six seven eight nine ten"
NUMBERS = {"∞": "infinity"} | {str(number): word for number, word in enumerate(_COUNTS.split())}
POWERS_OF_TEN = {"3": "thousand", "6": "million", "9": "billion"}
POWERS_BEFORE_UNIT = {"2": "square sq sq.", "3": "cubic"}
POWERS_AFTER_UNIT = {"2": "squared", "3": "cubed"}
# Only the names that `unit_names` does not derive from pint's.
UNITS = {
    "eV": "electron_volt electron_volts electron-volt electron-volts",
    "ly": "light_year light_years light-year light-years",
    "%": "per_cent",
    "M_⊙": "solar_mass solar_masses",
}

ENDINGS = ("'s", "ies", "ied", "ing", "ed", "es", "ly", "s", "e", "y")
# These are also products of symbols, so they are words only between spaces and away from operators.
ALSO_PRODUCTS = "at as an by in be we my he me am do go us emf rms si"
