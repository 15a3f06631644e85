-- One row for each node that splits and each outcome of its split, with the weight of each class.
-- Every gain and gain ratio of the level is computed here, from the counts of `count_level`.
{% from "tree/macros.sql" import each, information, scan, total, x_log_x %}
{% set min_weight = [min_cases - 1e-6, 0.0] | max | literal %}
{# For a ranking tree: the pseudo-count that smooths a rare value's churn rate; the penalty in bits for each
   value of an attribute that is split into groups; and the share of the best gain that a split must reach. #}
{% set value_smoothing, value_penalty, near_best = 50.0, 0.6, 0.5 %}
{% set is_numeric %}(pair & {{ 2 ** attribute_bits - 1 }}) in ({{ (numeric_attributes or [-1]) | join(", ") }}){% endset %}

{# A value's sort position when its attribute is cut in two. A ranking tree orders the values of a nominal
   attribute by their share of the majority class, shrunk toward that of the node. #}
{% set nominal_place %}
(case majority_class {% for class in classes %}when {{ class }} then weight_{{ class }} {% endfor %}end + prior)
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
        priority,
        known + missing as weight,
        {{ information("known_#", "known", classes) }} as information,
        {% if mode == "ranking" %}
        {% set majority_weight %}greatest({{ each("known_#", classes) }}, 0e0){% endset %}
        case {% for class in classes %}when known_{{ class }} = {{ majority_weight }} then {{ class }} {% endfor %}end as majority_class,
        {{ value_smoothing | literal }} * {{ majority_weight }} / known as prior,
        {% endif %}
        {% if mode == "c45" %}
        case
            when 0.1e0 * known / {{ classes | length }} - {{ min_cases | literal }} >= 1e-6
                then least(0.1e0 * known / {{ classes | length }}, 25e0) - 1e-6
            else {{ min_weight }}
        end as min_side
        {% else %}
        {{ min_weight }} as min_side
        {% endif %}
    from weights
    join {{ attributes }} on attribute = pair & {{ 2 ** attribute_bits - 1 }}
    where known > 0
),

placed as (
    select pair, code as place, {{ each("weight_#", classes) }} from {{ counts }} where code > 0 and {{ is_numeric }}
    {% if mode == "ranking" %}
    union all
    -- Values with the same sort position are never separated.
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
    having count(case when branch > {{ min_weight }} then 1 end) >= 2
),
{% endif %}

splits as (
    select
        node,
        totals.pair,
        place as cut,
        2 * priority as priority,
        is_many_valued,
        weight,
        gain,
        {% if mode == "ranking" %}
        penalty + case when is_numeric then 0e0 else {{ value_penalty | literal }} * (count_values - 2) end as penalty,
        {% else %}
        penalty,
        {% endif %}
        {{ x_log_x("left_weight") }} + {{ x_log_x("known - left_weight") }} + {{ x_log_x("missing") }} as branch_terms
    from best_cuts
    join totals on totals.pair = best_cuts.pair
    union all
    select
        node,
        totals.pair,
        null as cut,
        2 * priority + 1 as priority,
        is_many_valued,
        weight,
        {% if mode == "ranking" %}
        -- Whether a value is missing can itself predict the class.
        (
            {{ information("known_# + missing_#", "weight", classes) }}
            - information - {{ information("missing_#", "missing", classes) }}
        ) / weight as gain,
        2e0 as penalty, -- in bits: what a split between known and missing may gain by chance
        {{ x_log_x("known") }} + {{ x_log_x("missing") }} as branch_terms
    from totals
    where least(known, missing) > min_side
        {% else %}
        case
            when abs(known / weight * (information - information_left)) < 1e-6 then 0e0
            else (information - information_left) / weight
        end as gain,
        0e0 as penalty,
        branch_terms + {{ x_log_x("missing") }} as branch_terms
    from partitions
    join totals on totals.pair = partitions.pair
        {% endif %}
),

valid_splits as (
    select
        *,
        gain - penalty / weight as net_gain,
        {{ x_log_x("weight") }} - branch_terms as split_information,
        avg(case when not is_many_valued then gain - penalty / weight end) over (partition by node) as average_gain,
        max(gain - penalty / weight) over (partition by node) as best_gain
    from splits
    {% if mode != "paper" %}
    where gain - penalty / weight >= 1e-6 {{ "or cut is null" if mode == "c45" }}
    {% endif %}
),

ratios as (
    select
        *,
        case when abs(split_information) < 1e-6 then 0e0 else net_gain / (split_information / weight) end as gain_ratio
    from valid_splits
    {% if mode == "c45" %}
    where net_gain >= average_gain - 1e-3
    {% elif mode == "ranking" %}
    where net_gain >= greatest(average_gain, {{ near_best | literal }} * best_gain) - 1e-9
    {% endif %}
),

-- In mode "paper" every score is the same, so the attribute with the first priority wins.
chosen as (
    select {{ scan("priority", "0e0" if mode == "paper" else "gain_ratio", "pair", "cut", "penalty") }} as winner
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
        winner.penalty as penalty,
        case when code > 0 and not is_numeric then code end as value_code,
        case when code = 0 then 0 when {{ place }} > winner.cut then 2 else 1 end as side,
        {{ each("weight_#", classes) }}
    from {{ counts }} as counts
    join (select totals.*, winner from chosen join totals on totals.pair = winner.pair) as winners
        on winners.pair = counts.pair
)

select node, attribute, place, penalty, side, value_code, min(code) as min_code, {{ each("sum(weight_#) as weight_#", classes) }}
from outcomes
group by node, attribute, place, penalty, side, value_code
