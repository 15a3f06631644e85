-- One row for each row of the table: the tree's probability, and the rule that the row meets for certain.
with inputs as (
    select
        {% for column in keep %}
        {{ column }} as kept_{{ loop.index }},
        {% endfor %}
        {% for name, source in inputs.items() %}
        {{ source }} as {{ name }},
        {% endfor %}
        1 as present
    from {{ table }}
),

step_0 as (
    select * from inputs
    {% if subtree %}
    order by {{ subtree }}
    {% endif %}
),

{% for root, piece_rule_id, piece_mixture in lower_pieces %}
step_{{ loop.index }} as (
    select
        *,
        {{ piece_rule_id }} as rule_below_{{ root }},
        {{ piece_mixture }} as mixture_below_{{ root }}
    from step_{{ loop.index0 }}
),

{% endfor %}
with_rules as (
    select *, {{ rule_id }} as rule_id
    from step_{{ lower_pieces | length }}
)

select
    {% for column in keep %}
    kept_{{ loop.index }} as {{ column }},
    {% endfor %}
    case
        when rule_id < {{ probabilities | length }} then {{ ("element_at(array(%s), rule_id + 1)" if is_spark else "[%s][rule_id + 1]") % probabilities | join(", ") }}
        else {{ mixture }}
    end as p_c45,
    rule_id
from with_rules
