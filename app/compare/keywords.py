"""The options of `compare`."""

from deadheat.analysis.options import Judging, Reading, Ruled, Staged


class CompareKeywords(Reading, Judging, Ruled, Staged, total=False):
    pass
