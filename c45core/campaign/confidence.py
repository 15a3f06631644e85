"""How wide an interval must be when the result is looked at again every month.

An ordinary 95% interval misses one time in twenty at each look, so twelve looks would give a false verdict
in about one year in five. A confidence sequence holds at all looks together. This one is Robbins's normal
mixture, which is about 1.6 times as wide as the ordinary interval.
"""

import math
from collections.abc import Sequence

ERROR_RATE = 0.05
# The mixture's spread, as a share of the first month's information. It has to be fixed before the later
# months are seen. This value makes the intervals narrowest after about four such months.
MIXTURE_SHARE = 0.5


def critical_value(information: Sequence[float], comparisons: int = 1) -> float:
    """Return how many standard errors lie on each side of an estimate that pools some months.

    Args:
        information: Each month's precision, in any one unit, oldest first.
        comparisons: How many estimates share the error rate, such as the number of offers.
    """
    growth = sum(information) / (MIXTURE_SHARE * information[0])
    return math.sqrt((1 + 1 / growth) * math.log((1 + growth) * (comparisons / ERROR_RATE) ** 2))
