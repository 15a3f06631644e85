# OLD module -> c45core.models.statistics
from c45core.models.statistics import CardCounts as CardCounts
from c45core.models.statistics import Evaluation as Evaluation
from c45core.models.statistics import Profile as Profile
from c45core.models.statistics import VoteLevel as VoteLevel
from c45core.models.statistics import VotePrecision as VotePrecision
