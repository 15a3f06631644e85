# OLD module -> c45core.scores.ranked_month
from c45core.scores.ranked_month import scores_select as scores_select
