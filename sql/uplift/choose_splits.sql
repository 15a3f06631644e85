-- One row for each node that splits and each outcome of its test, as `tree/growing/choose_splits` gives them.
-- In each arm, a cut leaves a gap between the churn rates of its sides. If it only predicts churn, the gaps are
-- equal. The criterion is Cochran's Q of the gaps, minus twice the `penalty`: the log of the number of cuts.
{% from "tree/macros.sql" import each, total %}
{% set arms = range((classes | length) // 2) %}
{% set is_numeric %}((pair & {{ 2 ** attribute_bits - 1 }}) in ({{ (numeric_attributes or [-1]) | join(", ") }})){% endset %}
{# The pseudo-count that smooths a rare value's sort key. Neighbouring cuts are correlated, so n of them count
   as n ^ cut_exponent independent tests. #}
{% set value_smoothing, cut_exponent = 10.0, 0.85 %}

{# A side's variance, which a small arm that happens to have no leavers must not understate. #}
{% macro variance(side, arm) -%}
{% set smoothed = "((%s_churn_%d + 0.5e0) / (%s_size_%d + 1))" % (side, arm, side, arm) %}
greatest({{ smoothed }} * (1 - {{ smoothed }}), {{ side }}_rate * (1 - {{ side }}_rate)) / {{ side }}_size_{{ arm }}
{%- endmacro %}

with cells as (
    select
        pair,
        code,
        {% for arm in arms %}
        weight_{{ 2 * arm }} + weight_{{ 2 * arm + 1 }} as size_{{ arm }},
        weight_{{ 2 * arm + 1 }} as churn_{{ arm }},
        {% endfor %}
        {{ total("weight_#", classes) }} as size,
        {{ total("churn_#", arms) }} as churn
    from {{ counts }}
),

totals as (
    select
        pair,
        {% for sum in ("size", "churn") %}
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
ordered as (
    select cells.*, 0 as ordering, cast(code as double) as sort_key from cells where code > 0 and {{ is_numeric }}
    {% for arm in (arms if arms | length > 2 else [1]) %}
    union all
    select
        cells.*,
        {{ arm }},
        (
            (size - size_{{ arm }}) * (churn_{{ arm }} - size_{{ arm }} * all_churn_{{ arm }} / greatest(all_size_{{ arm }}, 1e0))
            - size_{{ arm }} * (
                churn - churn_{{ arm }}
                - (size - size_{{ arm }}) * (all_churn - all_churn_{{ arm }}) / greatest(all_size - all_size_{{ arm }}, 1e0)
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
        {{ each("sum(churn_#) over so_far as churn_#", arms) }}
    from ordered
    window so_far as (partition by pair, ordering order by sort_key, code rows unbounded preceding)
),

-- Missing values are tried on either side. The cut after the last value sets them apart.
sides as (
    select
        pair,
        ordering,
        position,
        case when position < count_values then code end as place,
        missing_goes_first,
        has_missing,
        case
            when {{ is_numeric }} then {{ cut_exponent | literal }} * ln(greatest(count_values - 1, 1))
            else ln(2e0) * greatest(count_values - 2, 0) + ln(2 - pow(2e0, 2 - greatest(count_values, 2)))
        end + case when has_missing and count_values > 1 then ln(2e0) else 0e0 end as penalty,
        {% for arm in arms %}
        {% for sum in ("size", "churn") %}
        {{ sum }}_{{ arm }} + case when missing_goes_first = 1 then missing_{{ sum }}_{{ arm }} else 0e0 end as first_{{ sum }}_{{ arm }},
        all_{{ sum }}_{{ arm }} - first_{{ sum }}_{{ arm }} as second_{{ sum }}_{{ arm }},
        {% endfor %}
        {% endfor %}
    from running
    join totals using (pair)
    join (values (0), (1)) as ways (missing_goes_first) on missing_goes_first = 0 or has_missing
),

rated as (
    select
        *,
        {% for side in ("first", "second") %}
        {{ total(side ~ "_churn_#", arms) }} / {{ total(side ~ "_size_#", arms) }} as {{ side }}_rate,
        {% endfor %}
    from sides
    where least(first_size_0, second_size_0) >= {{ min_arm | literal }}
),

gaps as (
    select
        pair,
        ordering,
        position,
        place,
        penalty,
        case
            when has_missing then 1 - missing_goes_first
            else cast({{ total("second_size_#", arms) }} > {{ total("first_size_#", arms) }} as integer)
        end as missing_branch,
        {% for arm in arms %}
        {% set has_enough = "least(first_size_%d, second_size_%d) >= %s" % (arm, arm, min_arm | literal) %}
        case
            when {{ has_enough }}
                then first_churn_{{ arm }} / first_size_{{ arm }} - second_churn_{{ arm }} / second_size_{{ arm }}
            else 0e0
        end as gap_{{ arm }},
        case
            when {{ has_enough }} then 1 / ({{ variance("first", arm) }} + {{ variance("second", arm) }}) else 0e0
        end as precision_{{ arm }},
        {% endfor %}
    from rated
),

splits as (
    select
        *,
        {{ total("gap_# * gap_# * precision_#", arms) }}
        - pow({{ total("gap_# * precision_#", arms) }}, 2) / {{ total("precision_#", arms) }}
        - 2 * penalty as score
    from gaps
    where {{ total("precision_#", arms[1:]) }} > 0
),

-- A root always splits here. `train.py` then tests whether the tree is significant.
winners as (
    select pair, ordering, position, place, penalty, missing_branch
    from splits
    {% if depth %}
    where score > {{ min_score | literal }}
    {% endif %}
    qualify row_number() over (
        partition by pair >> {{ attribute_bits }} order by round(score, 6) desc, pair, ordering, position, missing_branch
    ) = 1
),

outcomes as (
    select
        pair >> {{ attribute_bits }} as node,
        pair & {{ 2 ** attribute_bits - 1 }} as attribute,
        place,
        penalty,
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
    node, attribute, place, penalty, missing_branch, side, value_code,
    min(code) as min_code,
    {{ each("sum(weight_#) as weight_#", classes) }}
from outcomes
group by node, attribute, place, penalty, missing_branch, side, value_code
