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

{% macro paired_scores(compared, baseline) %}
-- One row for each case that two models scored.
select compared.churned, compared.weight, compared.churn_probability as score, baseline.churn_probability as baseline_score
from {{ compared | identifier }} as compared
inner join {{ baseline | identifier }} as baseline on compared.id = baseline.id
{% endmacro %}

{% macro paired_errors(metrics, pairs, compared, baseline) %}
-- One row: the standard error of each metric's difference, from the influence values of both scores.
select
    {% for metric in metrics %}
    sqrt(fsum(power(pairs.weight * (compared.{{ metric }} - baseline.{{ metric }}), 2))) as {{ metric }}{{ "," if not loop.last }}
    {% endfor %}
from {{ pairs | identifier }} as pairs
inner join {{ compared | identifier }} as compared on compared.score = pairs.score and compared.churned = pairs.churned
inner join {{ baseline | identifier }} as baseline on baseline.score = pairs.baseline_score and baseline.churned = pairs.churned
{% endmacro %}

{% macro totals(sums) %}
{# `sums` has the expression to add up for each name. #}
{% for name, summed in sums.items() %}
    round(coalesce(fsum({{ summed }}), 0), 6) as {{ name }}{{ "," if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro grouped(table, by, sums) %}
-- One row for each value of the column `by`, with its `sums`.
select {{ by }}, {{ totals(sums) }}
from {{ table | identifier }}
group by {{ by }}
order by {{ by }}
{% endmacro %}
