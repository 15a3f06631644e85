-- One row for each of some columns of one type: its number of values, and its AUC as the only predictor.
-- Each fold is scored by the other's churn rates, so that a column of many values gains nothing by chance.
with value_totals as materialized (
    select
        attribute,
        value,
        count(*) as cases,
        sum(label) as leavers,
        sum(fold) as first_cases,
        sum(fold * label) as first_leavers
    from (
        select
            unnest(range({{ sources | length }})) as attribute,
            unnest([{{ sources | map("identifier") | join(", ") }}]) as value,
            fold,
            label
        from {{ sample | identifier }}
    )
    group by attribute, value
),

column_totals as (
    select
        attribute,
        count(value) as "values",
        count(value) < count(*) as has_missing,
        {% if is_numeric %}
        min(value) as lowest,
        max(value) as highest,
        bool_and(value = floor(value)) as is_whole,
        {% endif %}
        sum(cases) as all_cases,
        sum(leavers)::bigint as all_leavers,
        sum(cases - leavers)::bigint as stayers,
        coalesce(sum(leavers) filter (value is not null), 0)::bigint as filled_leavers,
        coalesce(sum(cases - leavers) filter (value is not null), 0)::bigint as filled_stayers
    from value_totals
    group by attribute
),

ranked as materialized (
    select
        value_totals.*,
        {% if is_numeric %}
        sum(cases) over below - (all_cases - filled_leavers - filled_stayers) - cases / 2 as middle_rank,
        leavers * (sum(cases - leavers) over below - (cases - leavers) / 2) as ordered_pairs,
        -- Bins of equal size, by the middle rank of each value.
        case when value is not null then floor(middle_rank / all_cases * least(64, all_cases / 10)) end as bin
        {% else %}
        value as bin
        {% endif %}
    from value_totals
    inner join column_totals using (attribute)
    window below as (partition by attribute order by value nulls first rows unbounded preceding)
),

bins as (
    select
        attribute,
        sum(cases) as bin_cases,
        sum(leavers) as bin_leavers,
        sum(first_cases) as cases,
        sum(first_leavers) as leavers
    from ranked
    group by attribute, bin
),

scores as (
    select
        attribute,
        (bin_leavers - leavers + all_leavers / all_cases) / (bin_cases - cases + 1) as score,
        sum(leavers) as leavers,
        sum(cases - leavers) as stayers
    from (
        from bins
        union all
        select * replace (bin_cases - cases as cases, bin_leavers - leavers as leavers) from bins
    )
    inner join column_totals using (attribute)
    group by attribute, score
),

by_bins as (
    select attribute, sum(ordered_pairs) as ordered_pairs
    from (
        select attribute, leavers * (sum(stayers) over (partition by attribute order by score) - stayers / 2) as ordered_pairs
        from scores
    )
    group by attribute
),

marked as (
    select attribute, sum(bin_leavers) as leavers, sum(bin_cases - bin_leavers) as stayers
    from bins
    where bin_cases >= 10 and bin_leavers >= {{ marking }} * bin_cases
    group by attribute
)

select
    column_totals.* exclude (all_cases, all_leavers),
    all_leavers as leavers,
    greatest(
        by_bins.ordered_pairs / all_leavers / column_totals.stayers,
        {% if is_numeric %}
        -- A plain threshold needs no folds, and bins would blur it.
        0.5 + abs((select sum(ordered_pairs) from ranked where ranked.attribute = column_totals.attribute) / all_leavers / column_totals.stayers - 0.5),
        {% endif %}
        0.5
    )::double as auc,
    coalesce(marked.leavers, 0)::bigint as marked_leavers,
    coalesce(marked.stayers, 0)::bigint as marked_stayers
from column_totals
inner join by_bins using (attribute)
left join marked using (attribute)
order by attribute
