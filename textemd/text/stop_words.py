"""Words too common to tell documents apart."""

from collections.abc import Iterable

from textemd.errors import InputError
from textemd.text.tokens import normalize

StopWords = str | bool | Iterable[str] | None

# Function words only. Negations (no, not, never, without, don't) change what a text says, and
# question words what it asks, so they are never here.
_ENGLISH = """
    a an the this that these those some any each every such other another both either all
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he'd he'll she'd she'll
    it'll they're they've they'd they'll s
    there here
    am is are was were be been being have has had having do does did doing
    will would shall should can could may might must
    and or but so if then than because as while although though whether
    of to in on at by for from with about into onto upon through during between among via
    also just very too quite rather thus therefore however
"""
ENGLISH = frozenset(_ENGLISH.split())


def stop_list(stop_words: StopWords) -> frozenset[str]:
    """None or False for no list, "english" or True for ours, or the user's own words."""
    if stop_words is None or stop_words is False:
        return frozenset()
    if not isinstance(stop_words, str | bool):
        return frozenset(normalize(word) for word in stop_words)
    if stop_words in ("english", True):
        return ENGLISH
    raise InputError(f"stop_words must be 'auto', 'english', None or a list of words, not {stop_words!r}")
