-- One row: how many more of each 1,000 cases the ranking by uplift keeps than that by risk, with its error.
-- Both lists are made within each fold of each draw. Only cases that they treat differently add any noise.
{% from "uplift/macros.sql" import fine %}
{# The number of bands of risk, and the pseudo-count that smooths the churn rate of a band of risk. #}
{% set bands, smoothing = 10, 20.0 %}

{# The part of a tie that lies within the list; with no `share`, the mean of that over all lengths. #}
{% macro listed(order) -%}
{% set window = "(partition by fold, draw order by %s)" % order %}
{% set start = "((rank() over %s - 1) / count(*) over (partition by fold, draw))" % window %}
{% set end = "cume_dist() over %s" % window %}
{% if share %}
least(greatest(({{ share | literal }} - {{ start }}) / ({{ end }} - {{ start }}), 0e0), 1e0)
{% else %}
1 - ({{ start }} + {{ end }}) / 2
{% endif %}
{%- endmacro %}

with ranked as (
    select
        *,
        case when uplift > 0 then {{ listed("uplift desc, risk desc") }} else 0e0 end as by_uplift,
        {{ listed("risk desc") }} as by_risk,
        floor({{ bands }} * percent_rank() over (partition by fold, draw order by risk) * 0.999999e0) as band
    from {{ table | identifier }}
),

-- Subtracting the churn that the other folds predict removes noise, and adds no bias.
cells as (
    select draw, band, fold, count(*) as cases, sum(churned) as churn from ranked group by draw, band, fold
),

expected as (
    select
        draw,
        band,
        fold,
        (sum(churn) over (partition by draw) - sum(churn) over (partition by draw, fold))
        / greatest(sum(cases) over (partition by draw) - sum(cases) over (partition by draw, fold), 1) as in_draw,
        (sum(churn) over (partition by draw, band) - churn + {{ smoothing | literal }} * in_draw)
        / (sum(cases) over (partition by draw, band) - cases + {{ smoothing | literal }}) as rate
    from cells
),

-- A control estimates the churn without any offer, and a target the churn that remains under its own offer.
terms as (
    select
        unit,
        weight * (churned - rate) * case
            when arm = 0 then by_uplift - by_risk
            else by_risk / (bit_count(design) - 1) - case when arm = choice then by_uplift else 0e0 end
        end as term
    from ranked
    join expected using (draw, band, fold)
),

units as (
    select count(*) as cases, sum({{ fine("term") }}) as term from terms group by unit
),

overall as (
    select sum(cases) as all_cases, sum(term) / sum(cases) as mean from units
)

select
    round(1000 * mean, 6) as difference,
    round(1000 * sqrt(sum({{ fine("pow(term - cases * mean, 2)") }})) / all_cases, 6) as error
from units
cross join overall
group by mean, all_cases
