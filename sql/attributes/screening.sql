-- One row: a column's variety, and how well it alone tells leavers from stayers.
-- Each fold is scored by the other's churn rates, so that a column of many values gains nothing by chance.
{% set value = source | identifier %}
with variety as (
    select
        count(distinct {{ value }}) as "values",
        count({{ value }}) < count(*) as has_missing,
        count(distinct id) filter ({{ value }} is not null) as filled_subscribers,
        {% if is_numeric %}
        min({{ value }}) as lowest,
        max({{ value }}) as highest,
        bool_and({{ value }} = floor({{ value }})) as is_whole,
        {% endif %}
        count(*) filter (label = 1) as leavers,
        count(*) filter (label = 0) as stayers,
        count({{ value }}) filter (label = 1) as filled_leavers,
        count({{ value }}) filter (label = 0) as filled_stayers
    from screened
),

value_counts as (
    select
        {{ value }} as value,
        fold,
        count(*) as cases,
        sum(label) as leavers
    from screened
    group by value, fold
),

binned as (
    select
        {% if is_numeric %}
        -- Bins of equal size, by the middle rank of each value.
        case when value is not null then floor(
            (sum(cases) over (order by value nulls last) - sum(cases) over (partition by value) / 2)
            / sum(cases) over () * least(64, sum(cases) over () / 10)
        ) end as bin,
        {% else %}
        value as bin,
        {% endif %}
        fold,
        cases,
        leavers
    from value_counts
),

bin_counts as (
    select
        bin,
        sum(cases) as cases,
        sum(leavers) as leavers,
        sum(sum(cases)) over (partition by bin) as bin_cases,
        sum(sum(leavers)) over (partition by bin) as bin_leavers,
        sum(sum(leavers)) over () / sum(sum(cases)) over () as prior
    from binned
    group by bin, fold
),

scores as (
    select
        (bin_leavers - leavers + prior) / (bin_cases - cases + 1) as score,
        sum(leavers) as leavers,
        sum(cases - leavers) as stayers
    from bin_counts
    group by score
),

{% if is_numeric %}
ranked as (
    -- A plain threshold needs no folds, and bins would blur it.
    select
        sum(leavers) as leavers,
        sum(cases - leavers) as stayers,
        sum(leavers) * (sum(sum(cases - leavers)) over (order by value nulls first) - sum(cases - leavers) / 2)
            as ordered_pairs
    from value_counts
    group by value
),
{% endif %}

pairs as (
    select
        leavers,
        stayers,
        leavers * (sum(stayers) over (order by score) - stayers / 2) as ordered_pairs
    from scores
)

select
    variety.*,
    greatest(
        (select sum(ordered_pairs) / (sum(leavers) * sum(stayers)) from pairs),
        {% if is_numeric %}
        (select 0.5 + abs(sum(ordered_pairs) / (sum(leavers) * sum(stayers)) - 0.5) from ranked),
        {% endif %}
        0.5
    )::double as auc,
    (
        select coalesce(sum(leavers), 0)::bigint
        from bin_counts
        where bin_cases >= 10 and bin_leavers >= 0.995 * bin_cases
    ) as certain_leavers
from variety
