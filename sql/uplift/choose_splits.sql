-- One row for each node that splits and each outcome of its test, as `tree/growing/choose_splits` gives them.
-- A cut parts each arm's churn rate by some gap. If it only tells who will leave, the gaps are equal. The
-- criterion is Cochran's Q of the gaps, less twice the `charge`: the log of the cuts that the attribute offers.
{% from "tree/macros.sql" import each, total %}
{% set arms = range((classes | length) // 2) %}
{% set is_numeric %}((pair & {{ 2 ** attribute_bits - 1 }}) in ({{ (numeric_attributes or [-1]) | join(", ") }})){% endset %}
{# The imagined cases that steady a rare value's place; and how many neighbouring cuts count as apart. #}
{% set value_smoothing, cut_exponent = 10.0, 0.85 %}

{# A side's variance, which a small arm that happens to have no leavers must not understate. #}
{% macro variance(side, arm) -%}
{% set own = "((%s_lost_%d + 0.5e0) / (%s_size_%d + 1))" % (side, arm, side, arm) %}
greatest({{ own }} * (1 - {{ own }}), {{ side }}_rate * (1 - {{ side }}_rate)) / {{ side }}_size_{{ arm }}
{%- endmacro %}

with cells as (
    select
        pair,
        code,
        {% for arm in arms %}
        weight_{{ 2 * arm }} + weight_{{ 2 * arm + 1 }} as size_{{ arm }},
        weight_{{ 2 * arm + 1 }} as lost_{{ arm }},
        {% endfor %}
        {{ total("weight_#", classes) }} as size,
        {{ total("lost_#", arms) }} as lost
    from {{ counts }}
),

totals as (
    select
        pair,
        {% for sum in ("size", "lost") %}
        sum({{ sum }}) as all_{{ sum }},
        {{ each("sum(%s_#) as all_%s_#" % (sum, sum), arms) }},
        {{ each("sum(case when code = 0 then %s_# else 0e0 end) as missing_%s_#" % (sum, sum), arms) }},
        {% endfor %}
        count(case when code > 0 then 1 end) as count_values,
        min(code) = 0 as has_missing
    from cells
    group by pair
    having count(*) > 1
),

-- A category's values are ordered once for each arm, by how it does there against the other arms.
leanings as (
    select cells.*, 0 as ordering, cast(code as double) as leaning from cells where code > 0 and {{ is_numeric }}
    {% for arm in (arms if arms | length > 2 else [1]) %}
    union all
    select
        cells.*,
        {{ arm }},
        (
            (size - size_{{ arm }}) * (lost_{{ arm }} - size_{{ arm }} * all_lost_{{ arm }} / greatest(all_size_{{ arm }}, 1e0))
            - size_{{ arm }} * (
                lost - lost_{{ arm }}
                - (size - size_{{ arm }}) * (all_lost - all_lost_{{ arm }}) / greatest(all_size - all_size_{{ arm }}, 1e0)
            )
        ) / (size_{{ arm }} * (size - size_{{ arm }}) + {{ value_smoothing | literal }} * size)
    from cells
    join totals using (pair)
    where code > 0 and not {{ is_numeric }}
    {% endfor %}
),

running as (
    select
        pair,
        code,
        ordering,
        row_number() over so_far as position,
        {{ each("sum(size_#) over so_far as size_#", arms) }},
        {{ each("sum(lost_#) over so_far as lost_#", arms) }}
    from leanings
    window so_far as (partition by pair, ordering order by leaning, code rows unbounded preceding)
),

-- Missing values are tried on either side. The cut after the last value sets them apart.
sides as (
    select
        pair,
        ordering,
        position,
        case when position < count_values then code end as place,
        joins_first,
        has_missing,
        case
            when {{ is_numeric }} then {{ cut_exponent | literal }} * ln(greatest(count_values - 1, 1))
            else ln(2e0) * greatest(count_values - 2, 0) + ln(2 - pow(2e0, 2 - greatest(count_values, 2)))
        end + case when has_missing and count_values > 1 then ln(2e0) else 0e0 end as charge,
        {% for arm in arms %}
        {% for sum in ("size", "lost") %}
        {{ sum }}_{{ arm }} + joins_first * missing_{{ sum }}_{{ arm }} as first_{{ sum }}_{{ arm }},
        all_{{ sum }}_{{ arm }} - first_{{ sum }}_{{ arm }} as second_{{ sum }}_{{ arm }},
        {% endfor %}
        {% endfor %}
    from running
    join totals using (pair)
    join (values (0), (1)) as ways (joins_first) on joins_first = 0 or has_missing
),

rated as (
    select
        *,
        {% for side in ("first", "second") %}
        {{ total(side ~ "_lost_#", arms) }} / {{ total(side ~ "_size_#", arms) }} as {{ side }}_rate,
        {% endfor %}
    from sides
    where least(first_size_0, second_size_0) >= {{ least_arm | literal }}
),

gaps as (
    select
        pair,
        ordering,
        position,
        place,
        charge,
        case
            when has_missing then 1 - joins_first
            else cast({{ total("second_size_#", arms) }} > {{ total("first_size_#", arms) }} as integer)
        end as missing_branch,
        {% for arm in arms %}
        {% set is_tried = "least(first_size_%d, second_size_%d) >= %s" % (arm, arm, least_arm | literal) %}
        case
            when {{ is_tried }}
                then first_lost_{{ arm }} / first_size_{{ arm }} - second_lost_{{ arm }} / second_size_{{ arm }}
            else 0e0
        end as gap_{{ arm }},
        case
            when {{ is_tried }} then 1 / ({{ variance("first", arm) }} + {{ variance("second", arm) }}) else 0e0
        end as precision_{{ arm }},
        {% endfor %}
    from rated
),

tests as (
    select
        *,
        {{ total("gap_# * gap_# * precision_#", arms) }}
        - pow({{ total("gap_# * precision_#", arms) }}, 2) / {{ total("precision_#", arms) }}
        - 2 * charge as merit
    from gaps
    where {{ total("precision_#", arms[1:]) }} > 0
),

-- A root always splits here. Whether its tree stands is judged afterwards.
winners as (
    select pair, ordering, position, place, charge, missing_branch
    from tests
    {% if depth %}
    where merit > {{ least_merit | literal }}
    {% endif %}
    qualify row_number() over (
        partition by pair >> {{ attribute_bits }} order by round(merit, 6) desc, pair, ordering, position, missing_branch
    ) = 1
),

outcomes as (
    select
        pair >> {{ attribute_bits }} as node,
        pair & {{ 2 ** attribute_bits - 1 }} as attribute,
        place,
        charge,
        missing_branch,
        code,
        case when code > 0 and not {{ is_numeric }} then code end as value_code,
        case when code = 0 then 0 when running.position > winners.position then 2 else 1 end as side,
        {{ each("weight_#", classes) }}
    from {{ counts }} as counts
    join winners using (pair)
    left join running using (pair, ordering, code)
)

select
    node, attribute, place, charge, missing_branch, side, value_code,
    min(code) as least_code,
    {{ each("sum(weight_#) as weight_#", classes) }}
from outcomes
group by node, attribute, place, charge, missing_branch, side, value_code
