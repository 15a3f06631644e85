-- One row for each distinct score and outcome: how far one more such subscriber would move each metric.
-- A metric's variance is the sum of these, squared, over the subscribers. For AUC that is DeLong's method.
{% set all_leavers = sums.leavers | literal %}
{% set all_stayers = sums.stayers | literal %}
{% set total = (sums.leavers + sums.stayers) | literal %}
with cuts as (
    select
        *,
        leavers_above + leavers + stayers_above + stayers as selected,
        (leavers_above + leavers) / (leavers_above + leavers + stayers_above + stayers) as cut_precision,
        (leavers_above + leavers / 2) / {{ all_leavers }} as share_of_leavers_above,
        1 - (stayers_above + stayers / 2) / {{ all_stayers }} as share_of_stayers_below,
        greatest(0, least(1, ({{ total }} / 10 - leavers_above - stayers_above) / (leavers + stayers))) as in_top_decile
    from {{ ranked | identifier }}
),

-- A subscriber counts in the precision of every cut at or below their score.
cumulative as (
    select
        *,
        sum(leavers / selected) over from_the_bottom as cuts_entered,
        sum(leavers * cut_precision / selected) over from_the_bottom as entered_precisions
    from cuts
    window from_the_bottom as (order by score rows between unbounded preceding and current row)
)

select
    score,
    churned,
    if(churned = 1, leavers_squared, stayers_squared) as squared_weight,
    case
        when churned = 1 then (share_of_stayers_below - {{ metrics.auc | literal }}) / {{ all_leavers }}
        else (share_of_leavers_above - {{ metrics.auc | literal }}) / {{ all_stayers }}
    end as auc,
    (if(churned = 1, cut_precision - {{ metrics.pr_auc | literal }} + cuts_entered, 0) - entered_precisions) / {{ all_leavers }} as pr_auc,
    (
        10 * (churned - {{ rate_at_cut | literal }}) * in_top_decile + {{ rate_at_cut | literal }}
        - if(churned = 1, {{ metrics.top_decile_lift | literal }}, 0)
    ) / {{ all_leavers }} as top_decile_lift,
    (-ln(greatest(if(churned = 1, score, 1 - score), {{ epsilon | literal }})) - {{ metrics.log_loss | literal }}) / {{ total }} as log_loss,
    ((churned - score) * (churned - score) - {{ metrics.brier | literal }}) / {{ total }} as brier
from cumulative
cross join (values (0), (1)) as results (churned)
