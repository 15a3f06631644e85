-- One row for each node that splits and each outcome of its test, with the weight of each class.
-- Every gain and gain ratio of the level is computed here, from the counts of `count_level`.
{% from "tree/macros.sql" import each, information, scan, total, x_log_x %}
{% set least_weight = [min_cases - 1e-6, 0.0] | max | literal %}
{# Of a ranking tree: the imagined cases that steady a rare value's churn rate; the bits charged for each value
   of an attribute that is split into groups; and how near the best gain a test must come to be rated. #}
{% set value_smoothing, value_charge, near_best = 50.0, 0.6, 0.5 %}
{% set is_numeric %}(pair & {{ 2 ** attribute_bits - 1 }}) in ({{ (numeric_attributes or [-1]) | join(", ") }}){% endset %}

{# Where a value stands when its attribute is cut in two. A ranking tree orders the values of a nominal
   attribute by their share of the commonest class, drawn toward that of the node. #}
{% set nominal_place %}
(case commonest {% for class in classes %}when {{ class }} then weight_{{ class }} {% endfor %}end + prior)
/ ({{ total("weight_#", classes) }} + {{ value_smoothing | literal }})
{% endset %}
{% set place = "case when is_numeric then code else %s end" % nominal_place if mode == "ranking" else "code" %}

with sums as (
    select
        pair,
        {{ each("sum(case when code > 0 then weight_# else 0e0 end) as known_#", classes) }},
        {{ each("sum(case when code = 0 then weight_# else 0e0 end) as missing_#", classes) }},
        count(case when code > 0 then 1 end) as count_values
    from {{ counts }}
    group by pair
    having count(*) > 1
),

weights as (
    select *, {{ total("known_#", classes) }} as known, {{ total("missing_#", classes) }} as missing from sums
),

totals as (
    select
        weights.*,
        pair >> {{ attribute_bits }} as node,
        attribute,
        is_numeric,
        is_many_valued,
        turn,
        known + missing as weight,
        {{ information("known_#", "known", classes) }} as information,
        {% if mode == "ranking" %}
        {% set heaviest %}greatest({{ each("known_#", classes) }}, 0e0){% endset %}
        case {% for class in classes %}when known_{{ class }} = {{ heaviest }} then {{ class }} {% endfor %}end as commonest,
        {{ value_smoothing | literal }} * {{ heaviest }} / known as prior,
        {% endif %}
        {% if mode == "c45" %}
        case
            when 0.1e0 * known / {{ classes | length }} - {{ min_cases | literal }} >= 1e-6
                then least(0.1e0 * known / {{ classes | length }}, 25e0) - 1e-6
            else {{ least_weight }}
        end as least_side
        {% else %}
        {{ least_weight }} as least_side
        {% endif %}
    from weights
    join {{ attributes }} on attribute = pair & {{ 2 ** attribute_bits - 1 }}
    where known > 0
),

placed as (
    select pair, code as place, {{ each("weight_#", classes) }} from {{ counts }} where code > 0 and {{ is_numeric }}
    {% if mode == "ranking" %}
    union all
    -- No cut parts values that stand in the same place.
    select counts.pair, {{ nominal_place }} as place, {{ each("sum(weight_#) as weight_#", classes) }}
    from {{ counts }} as counts
    join totals on totals.pair = counts.pair
    where code > 0 and not is_numeric
    group by counts.pair, place
    {% endif %}
),

{% include "tree/growing/best_cuts.sql" %},

{% if mode != "ranking" %}
partitions as (
    select
        pair,
        sum({{ information("weight_#", "branch", classes) }}) as information_left,
        sum({{ x_log_x("branch") }}) as branch_terms
    from (select *, {{ total("weight_#", classes) }} as branch from {{ counts }}) as branches
    where code > 0 and not {{ is_numeric }}
    group by pair
    having count(case when branch > {{ least_weight }} then 1 end) >= 2
),
{% endif %}

tests as (
    select
        node,
        totals.pair,
        place as cut,
        2 * turn as turn,
        is_many_valued,
        weight,
        gain,
        {% if mode == "ranking" %}
        charge + case when is_numeric then 0e0 else {{ value_charge | literal }} * (count_values - 2) end as charge,
        {% else %}
        charge,
        {% endif %}
        {{ x_log_x("left_weight") }} + {{ x_log_x("known - left_weight") }} + {{ x_log_x("missing") }} as branch_terms
    from best_cuts
    join totals on totals.pair = best_cuts.pair
    union all
    select
        node,
        totals.pair,
        null as cut,
        2 * turn + 1 as turn,
        is_many_valued,
        weight,
        {% if mode == "ranking" %}
        -- That a value is missing can itself tell who will leave.
        (
            {{ information("known_# + missing_#", "weight", classes) }}
            - information - {{ information("missing_#", "missing", classes) }}
        ) / weight as gain,
        2e0 as charge,
        {{ x_log_x("known") }} + {{ x_log_x("missing") }} as branch_terms
    from totals
    where least(known, missing) > least_side
        {% else %}
        case
            when abs(known / weight * (information - information_left)) < 1e-6 then 0e0
            else (information - information_left) / weight
        end as gain,
        0e0 as charge,
        branch_terms + {{ x_log_x("missing") }} as branch_terms
    from partitions
    join totals on totals.pair = partitions.pair
        {% endif %}
),

valid_tests as (
    select
        *,
        gain - charge / weight as net_gain,
        {{ x_log_x("weight") }} - branch_terms as split_information,
        avg(case when not is_many_valued then gain - charge / weight end) over (partition by node) as average_gain,
        max(gain - charge / weight) over (partition by node) as best_gain
    from tests
    {% if mode != "paper" %}
    where gain - charge / weight >= 1e-6 {{ "or cut is null" if mode == "c45" }}
    {% endif %}
),

ratios as (
    select
        *,
        case when abs(split_information) < 1e-6 then 0e0 else net_gain / (split_information / weight) end as gain_ratio
    from valid_tests
    {% if mode == "c45" %}
    where net_gain >= average_gain - 1e-3
    {% elif mode == "ranking" %}
    where net_gain >= greatest(average_gain, {{ near_best | literal }} * best_gain) - 1e-9
    {% endif %}
),

-- In mode "paper" every score is the same, so the attribute whose turn comes first wins.
chosen as (
    select {{ scan("turn", "0e0" if mode == "paper" else "gain_ratio", "pair", "cut", "charge") }} as winner
    from ratios
    {% if mode != "paper" %}
    where gain_ratio > 1e-6
    {% endif %}
    group by node
),

outcomes as (
    select
        node,
        attribute,
        winner.cut as place,
        code,
        winner.charge as charge,
        case when code > 0 and not is_numeric then code end as value_code,
        case when code = 0 then 0 when {{ place }} > winner.cut then 2 else 1 end as side,
        {{ each("weight_#", classes) }}
    from {{ counts }} as counts
    join (select totals.*, winner from chosen join totals on totals.pair = winner.pair) as winners
        on winners.pair = counts.pair
)

select node, attribute, place, charge, side, value_code, min(code) as least_code, {{ each("sum(weight_#) as weight_#", classes) }}
from outcomes
group by node, attribute, place, charge, side, value_code
