-- One row for each part of the cases, attribute and code, which `cell` numbers in that order.
-- overlap_R is the curvature of those of its cases that meet rule R.
{% from "scorecard/macros.sql" import has_bit, meets %}
{% from "tree/macros.sql" import word_list %}
with in_parts as (
    {% for conditions, is_inside in parts %}
    select {{ loop.index0 * count_cells }} as part_cell, {{ word_list(words) }}, pattern, residual, curvature
    from {{ residuals }}
    where {{ "not" if not is_inside }} {{ meets(conditions, fields) }}
    {{ "union all" if not loop.last }}
    {% endfor %}
),

overlapping as (
    select
        *
        {% for rule in range(count_rules) %}
        , case when {{ has_bit(rule) }} then curvature else 0e0 end as overlap_{{ rule }}
        {% endfor %}
    from in_parts
)

select
    part_cell + first_cell + (
        (case word {% for word in words %}when {{ word }} then word_{{ word }} {% endfor %}end >> shift) & mask
    ) as cell,
    sum(residual) as residual,
    sum(curvature) as curvature
    {% for rule in range(count_rules) %}
    , sum(overlap_{{ rule }}) as overlap_{{ rule }}
    {% endfor %}
from overlapping
cross join (select * from {{ layout }} where attribute in ({{ attributes | join(", ") }})) as counted
group by cell
