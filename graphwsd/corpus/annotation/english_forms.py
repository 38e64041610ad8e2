"""English inflections that analogy cannot decide, because the form is also another word."""

import re

_IRREGULAR_FORMS = """
abide abode; bear bore born; begin begun; behold beholden; bend bent; bid bade; bind bound; bite bit bitten;
bleed bled; blow blown; break broke broken; breed bred; build built; burn burnt; catch caught;
choose chosen; cleave cleft clove cloven; cling clung; come; cut; deal dealt; dig dug; dive dove; do done;
draw drew drawn; drink drank drunk; drive drove driven; eat ate; fall fell fallen; feed fed; feel felt;
fight fought; find found; flee fled; fling flung; fly flew flown flies; forbid forbidden; forget forgotten;
forsake forsaken; freeze frozen; get got gotten; give given; go went gone; grind ground; grow grown;
hang hung; hear heard; hew hewn; hide hid hidden; hit; hold held; keep kept; know known; lay laid; lead led;
lean leant; learn learnt; leave left; lend lent; lie lay lain; light lit; lose lost; make made;
mean meant; meet met; melt molten; mistake mistaken; pay paid; prove proven; put; rend rent; ride rode ridden;
ring rang rung; rise rose risen; run ran; say said; see saw seen; seek sought; sell sold; send sent; set;
shake shook shaken; shave shaven; shear shorn; shine shone; shoe shod; shoot shot; show shown;
shrink shrunk shrunken; sing sang sung; sink sank sunk sunken; sit sat; slay slew slain; slide slid;
smell smelt; smite smitten; speak spoke spoken; speed sped; spell spelt; spend spent; spin spun; spit spat;
spring sprang sprung; stand stood; stave stove; steal stole stolen; stick stuck; sting stung; stink stunk;
stride strode; strike struck stricken; string strung; swear swore sworn; sweep swept; swell swollen;
swing swung; take took taken; teach taught; tear tore torn; tell told; think thought; throw thrown;
tread trod trodden; wake woke; wear wore worn; weave wove woven; win won; wind wound; write wrote written;
analysis analyses; axis axes; bacterium bacteria; basis bases; brother brethren; calf calves;
datum data; diagnosis diagnoses; die dice; elf elves; ellipsis ellipses; foot feet; half halves; hoof hooves;
knife knives; leaf leaves; life lives; loaf loaves; man men; medium media; penny pence; scarf scarves;
self selves; sheaf sheaves; shelf shelves; staff staves; thief thieves; wife wives; wolf wolves;
bad worse worst; big bigger biggest; far farther farthest further furthest; good better best;
old elder eldest
"""
IRREGULAR_FORMS = {lemma: forms for lemma, *forms in map(str.split, _IRREGULAR_FORMS.split(";"))}

# Words that only look like the regular inflection of a shorter word.
_UNINFLECTED_WORDS = """
awning ceiling darling during earring evening herring inning morning pudding shilling sterling
crooked hatred kindred naked rugged sacred wicked wretched news
"""
UNINFLECTED_WORDS = frozenset(_UNINFLECTED_WORDS.split())

_IRREGULAR_INFLECTIONS = frozenset().union(*IRREGULAR_FORMS.values()) - IRREGULAR_FORMS.keys()
_REGULAR_INFLECTION = re.compile(r"[aeiouy].*(?:ing|(?<!e)ed)$")  # not "bring", "shed" or "proceed"


def is_inflected_verb(verb: str) -> bool:
    """Return whether the folded `verb` is a past form or a participle."""
    return verb in _IRREGULAR_INFLECTIONS or bool(_REGULAR_INFLECTION.search(verb))
