{# `fsum` carries its rounding error along; the last digits of a plain sum depend on the threads. #}
{% macro metrics(epsilon, ranked) %}
-- One row: the weighted sums over `ranked_scores` that the metrics are ratios of.
select
    cast(coalesce(sum(count_rows), 0) as bigint) as count_rows,
    cast(coalesce(sum(count_churners), 0) as bigint) as count_churners,
    fsum(leavers) as leavers,
    fsum(stayers) as stayers,
    -- A tie between a leaver and a stayer is half a correctly ordered pair.
    fsum(stayers * (leavers_above + leavers / 2)) as ordered_pairs,
    fsum(leavers * (leavers_above + leavers) / (leavers_above + leavers + stayers_above + stayers)) as precisions,
    -fsum(
        leavers * ln(greatest(score, {{ epsilon | literal }}))
        + stayers * ln(greatest(1 - score, {{ epsilon | literal }}))
    ) as log_losses,
    fsum(leavers * (1 - score) * (1 - score) + stayers * score * score) as squared_errors
from {{ ranked | identifier }}
{% endmacro %}

{% macro errors(metrics, influences) %}
-- One row: the standard error of each metric.
select
    {% for metric in metrics %}
    sqrt(fsum(squared_weight * {{ metric }} * {{ metric }})) as {{ metric }}{{ "," if not loop.last }}
    {% endfor %}
from {{ influences | identifier }}
{% endmacro %}

{% macro paired_errors(metrics, weight, table, sides, label) %}
-- One row: the standard error of each metric's difference between two scores of the same subscribers.
select
    {% for metric in metrics %}
    sqrt(fsum(power(
        {{ "cases." ~ weight | identifier if weight else 1 }} * (compared.{{ metric }} - baseline.{{ metric }}), 2
    ))) as {{ metric }}{{ "," if not loop.last }}
    {% endfor %}
from {{ table | identifier }} as cases
{% for side, (score, influences) in sides.items() %}
inner join {{ influences | identifier }} as {{ side }}
    on {{ side }}.score = cases.{{ score | identifier }}
    and {{ side }}.churned = cast(cases.{{ label | identifier }} as integer)
{% endfor %}
{% endmacro %}

{% macro paired_scores(compared, baseline) %}
-- One row for each case that two models scored.
select compared.churned, compared.weight, compared.churn_probability as score, baseline.churn_probability as baseline
from {{ compared | identifier }} as compared
inner join {{ baseline | identifier }} as baseline on compared.id = baseline.id
{% endmacro %}

{% macro rule_counts(scored) %}
-- One row for each rule that some scored case meets.
select rule_id, round(sum(weight), 6) as cases, round(sum(weight * churned), 6) as churners
from {{ scored | identifier }}
group by rule_id
order by rule_id
{% endmacro %}
