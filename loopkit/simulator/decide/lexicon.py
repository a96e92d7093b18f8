"""Everything that the simulated model knows about English. Data only."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


QUESTION_WORDS = _words("what whats which who whom whose when where why how")
ASKING = QUESTION_WORDS | _words("is are was were am do does did can could will would should has have had")
SUBJECTS = _words("i we he she they it you there this")
DETERMINERS = _words("a an the my our your his her their its this that these those some")
PREPOSITIONS = _words("in for at of about from to into between on with by as under near than named replace")
NEGATIONS = _words("no not never don doesn didn isn won shouldn cannot dont without except nor avoid false")
CONDITIONS = _words("if unless until provided assuming")
# Never a value, and a reason to doubt a change that stands beside them.
VAGUE = (NEGATIONS | CONDITIONS) | _words("""
    all every each other another last latest first mine myself next previous old same ones them half rest few
    many home here general usual or before after when while again instead both whatever yesterday weekend ago
    maybe perhaps might must needs wait actually yet later kidding joke sure suppose imagine example said best
""")
NEVER_OVERLOOKED = NEGATIONS | _words("yesterday last next ago thousand million billion")
READ_VERBS = _words("""
    get look lookup find fetch search list read show return report check tell retrieve calculate compute
    convert evaluate count describe translate give view see query define compare track estimate display
    provide summarise summarize open pull research solve determine verify validate know recommend suggest
""")
WRITE_VERBS = _words("""
    add append approve archive assign book buy cancel change charge clear close create delete deploy drop
    edit execute insert issue kill lock log mark modify move pay place post publish put record refund remove
    rename replace reserve reset restart save schedule send set start submit transfer turn update write
""")
REMARK_VERBS = _words("describe state answer reply respond report summarise summarize keep be use thanks")
NAMING_VERBS = _words("use using call run invoke try")
VERBS = READ_VERBS | WRITE_VERBS | REMARK_VERBS | _words("call multiply divide")
TEXT_MARKERS = _words(": saying that says")  # What follows one of these may be the text of a message.
# Beside its values and the tool's own words, a change may hold only these. A question may hold all of FILLER.
SMALL_WORDS = DETERMINERS | _words("to for on of with called titled new id number please now me it him and")
ABOUT_A_CALL = SMALL_WORDS | NAMING_VERBS | _words("tool once exactly argument arguments set text is")
EMPTY_WORDS = _words("""
    any anything available be been being current currently d detail details doing each exact going got all
    happening info information left let like ll looking m many moment much need outside over re remain result
    pls right away us s just also up out record hello hi say says so still t then ve want whether if yet both
    met take bring cost costs come full step
""")
GREETINGS = _words("hello hi hey howdy greetings morning afternoon evening")
SMALL_TALK = GREETINGS | _words("thanks thank good great claude everyone nice meet lot very help needed ok")
FILLER = ABOUT_A_CALL - {"new"} | PREPOSITIONS | ASKING | SUBJECTS | READ_VERBS | EMPTY_WORDS
NUDGES = frozenset({"continue", "go on", "carry on", "keep going", "go ahead", "proceed"})
NAME_PARTICLES = "de|da|del|di|van|von|der|am|upon|la|le|el|al|bin"
ENDS_A_COUNTRY = "Tobago|Herzegovina|Barbuda|Nevis|Pr[ií]ncipe|Caicos"  # After "and".
NUMERALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
NUMBERS: dict[str, int] = dict(zip(NUMERALS.split(), [*range(20), *range(20, 100, 10)], strict=True))
MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
SIGNS = {"$": "dollars", "€": "euros", "£": "pounds", "%": "percent"}
# After a comma, one of these says where a city is, and is not the next city of a list.
REGIONS = """australia brazil canada china egypt england france germany india ireland italy japan kenya mexico
    norway peru portugal scotland spain sweden usa california florida illinois maine ohio oregon texas"""
# The words on the left stand for one another. Those on the right point at a tool that has one on the left.
RELATED = {
    "weather temperature forecast": "rain snow sunny warm cold hot wind umbrella coat jacket degrees",
    "distance": "far apart",
    "price cost amount total": "much expensive worth trading dollars",
    "stock inventory quantity": "many available left units copies",
    "balance": "money funds",
    "population people guests party": "live person",
    "status track": "up down running healthy online where shipped arrive delivered late delayed",
    "package parcel shipment delivery": "",
    "event calendar meeting appointment": "",
    "path file directory folder": "",
    "author": "wrote written",
    "percent percentage brightness volume tip discount": "",
    "define definition meaning dictionary": "",
    "email mail": "message",
    "age": "old years",
    "name": "called",
    "task todo": "list",
    "positive": "love great good excellent happy",
    "negative": "hate terrible bad awful angry",
}
# An order may open with any verb from a group that holds the tool's own.
ACTIONS = """delete remove erase, create add make save store record, create schedule, update set change,
    book reserve, transfer move, reminder remind"""
UNMISTAKABLE = _words("id email path url")  # The shapes that no ordinary word has.
# What a parameter holds, going by a word in its name.
KINDS = {
    "id": "id ids isbn sku ref reference number",
    "email": "email mail",
    "url": "url uri link website",
    "path": "path file filename filepath directory folder dir",
    "date": "date day deadline due birthday",
    "time": "time",
    "phone": "phone telephone mobile",
    "expression": "expression expr formula equation",
    "code": "sql command script statement regex",
    "query": "query queries q keyword keywords search term topic question",
    "text": "text body message msg content note thought comment answer prompt response",
    "title": "title task subject summary description reason todo",
    "place": "city cities location place town country region origin destination timezone address street",
    "person": "name names person author customer recipient contact assignee payee student company employer",
}
# The prepositions that come before the value of a parameter with this word in its name, or of this kind.
LEAD_INS = {
    "from origin source old start": "from replace",
    "to destination target new end recipient assignee language": "to into with in",
    "place path": "in at for near of",
    "time": "at",
    "id": "in",
    "company employer": "at from of with",
}
