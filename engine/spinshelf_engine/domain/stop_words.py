"""Words and tags that say nothing about a paper's subject."""

_ENGLISH = """
    a about above across after again against al all almost along already also although always am among an and
    another any are around as at based be because been before being below between both but by can cannot could
    did do does doing done due during each eg either et etc even ever every few for from further had has have
    having he hence her here herein hers him his how however i ie if in into is it its itself just least less
    made make makes many may me might more moreover most much must my near neither never new no nor not now of
    off often on once one only onto or other others our ours out over own paper per present presented presents
    propose proposed rather result results same several shall she should show shown shows since so some still
    study such than that the their them themselves then there thereby therefore these they this those though
    three through throughout thus to together too toward towards two under until up upon us use used uses using
    very via was we well were what when where whereas whether which while who whom whose why will with within
    without would yet you your
"""
_PUBLISHERS = "copyright elsevier ltd inc springer wiley rights reserved published author authors abstract"
_OTHER_LANGUAGES = """
    der die das den dem des ein eine einer eines und oder von vom zu zur zum im mit fur auf aus bei ist sind
    nach uber als durch le la les un une du de et en au aux dans pour par sur est sont que qui el los las una
    del con por para como es se il lo gli di da della delle dei che nel nella os em na dos ao uma het een van
"""
STOP_WORDS = frozenset(f"{_ENGLISH} {_PUBLISHERS} {_OTHER_LANGUAGES}".split())

_WORKFLOW = """
    to read, toread, read, unread, reading, read later, to do, todo, done, important, interesting, favorite,
    favourite, favorites, favourites, starred, printed, print, skimmed, cited, to cite, must read, new, pdf,
    no pdf, tablet, tablet modified, notion, inbox, imported, duplicate, no doi found, nosource, misc, article,
    journal article, priority journal, no tag, file import, to print, own, mine, my papers, not read
"""
WORKFLOW_TAGS = frozenset(map(str.strip, _WORKFLOW.split(",")))
