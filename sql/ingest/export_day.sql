-- One row for each feature of each column: how much of it is explained by how subscriptions ended.
-- A feature is a number's rank, its value without outliers, or the indicator of a common category or a missing value.
with sample as materialized (
    select *, row_number() over () as row, {{ known | join(" * 10000 + ") }} as cohort
    from (select * from {{ table }} order by hash({{ (known + ["last_month"] + sources) | join(", ") }}) limit {{ max_rows }})
),

features as materialized (
    {% for column in columns %}
    {{ "union all" if not loop.first }}
    select row, {{ loop.index0 }} as attribute, 0 as feature, ({{ column.source }} is null)::double as value from sample
    union all
    {% if column.is_numeric %}
    select row, {{ loop.index0 }}, 1, (percent_rank() over ordered + cume_dist() over ordered) / 2
    from sample
    where {{ column.source }} is not null
    window ordered as (order by {{ column.source }})
    union all
    select row, {{ loop.index0 }}, 2, (least(greatest(number, low), high) - low) / (high - low)
    from (
        select row, number, quantile_disc(number, 0.01) over () as low, quantile_disc(number, 0.99) over () as high
        from (
            select row, coalesce(try_cast({{ column.source }} as double), epoch(try_cast({{ column.source }} as date))) as number
            from sample
        )
        where number is not null
    )
    where high > low
    {% else %}
    select row, {{ loop.index0 }}, feature, ({{ column.source }} is not distinct from common)::double
    from sample, (
        select {{ column.source }} as common, row_number() over (order by count(*) desc, {{ column.source }}) as feature
        from sample
        where {{ column.source }} is not null
        group by {{ column.source }}
        qualify feature <= {{ max_categories }}
    )
    {% endif %}
    {% endfor %}
),

-- The Nelson-Aalen estimate of the cumulative hazard, by the months that a subscription lasted.
hazards as (
    select months, sum(ended / at_risk) over (order by months) as hazard
    from (
        select
            last_month - start_month as months,
            count(*) filter (has_ended) as ended,
            sum(count(*)) over (order by last_month - start_month desc) as at_risk
        from sample
        group by last_month - start_month
    )
),

cells as (
    select
        attribute, feature, cohort, has_ended::integer as ended, any_value(hazard) as hazard,
        count(*) as n, avg(value) as mean, count(*) * var_pop(value) as squares
    from features
    join sample using (row)
    join hazards on months = last_month - start_month
    group by attribute, feature, cohort, last_month, has_ended
),

-- Each cell's distance from its cohort's mean: what the start does not explain.
centred as (
    select
        attribute, feature, cohort, n, squares,
        mean - sum(n * mean) over everybody / sum(n) over everybody as overall,
        sum(n * mean) over states / sum(n) over states - sum(n * mean) over everybody / sum(n) over everybody as state,
        mean - sum(n * mean) over cohorts / sum(n) over cohorts as y,
        ended - sum(n * ended) over cohorts / sum(n) over cohorts as e,
        -- If everybody lasted equally long, rounding errors must not pass for a slope.
        round(hazard - sum(n * hazard) over cohorts / sum(n) over cohorts, 12) as h
    from cells
    window
        cohorts as (partition by attribute, feature, cohort),
        states as (partition by attribute, feature, ended),
        everybody as (partition by attribute, feature)
),

sums as (
    select
        attribute,
        sum(n) - count(*) as cell_freedom,
        sum(n) - count(distinct cohort) as cohort_freedom,
        sum(squares + n * overall * overall) as total,
        sum(n * state * state) as between_states,
        sum(squares) as within_cells,
        sum(squares + n * y * y) as within_cohorts,
        sum(n * e * e) as ee, sum(n * h * h) as hh, sum(n * e * h) as eh, sum(n * e * y) as ey, sum(n * h * y) as hy
    from centred
    group by attribute, feature
),

-- The least-squares fit of the feature on having ended and on the cumulative hazard.
fits as (
    select
        *,
        (ey * hh - hy * eh) / nullif(ee * hh - eh * eh, 0) as by_ending,
        (hy * ee - ey * eh) / nullif(ee * hh - eh * eh, 0) as by_lasting
    from sums
    where total >= {{ min_squares }}
)

select
    attribute,
    round(between_states / total, 6) as explained_by_state,
    {% set is_measurable = "cell_freedom >= " ~ min_freedom ~ " and within_cohorts >= " ~ min_squares %}
    round(if({{ is_measurable }}, 1 - (within_cells / cell_freedom) / (within_cohorts / cohort_freedom), 0), 6) as explained,
    round(if({{ is_measurable }}, (by_ending * ey + by_lasting * hy) / within_cohorts, 0), 6) as fitted,
    round(by_ending, 6) as by_ending,
    round(by_lasting, 6) as by_lasting,
    cohort_freedom::bigint as freedom
from fits
