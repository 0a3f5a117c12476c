"""The options of `compare`."""

from deadheat.analysis.options import Judging, ReadingSeveral, Ruled, Staged


class CompareKeywords(ReadingSeveral, Judging, Ruled, Staged, total=False):
    pass
