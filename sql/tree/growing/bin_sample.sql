-- One row for each sampled case. The sample depends on the values alone: not on row order or engine.
{% from "tree/macros.sql" import each %}
with mixed as (
    select {{ "distinct" if distinct }}
        {{ each("value_#", attributes) }},
        abs(
            {% for group in attributes | batch(16) %}
            ({% for attribute in group %}coalesce(value_{{ attribute }}, 0.3e0) * {{ (1e5 * (attribute + 2.1) ** 0.5) | literal }} + {% endfor %}1e0)
            {{ "+" if not loop.last }}
            {% endfor %}
        ) as mix
    from {{ source }}
),

-- A floating-point remainder is exact, and this divisor spreads it evenly however large the values are.
hashed as (
    select *, mix % 0.7390851332151607e0 / 0.7390851332151607e0 as hash_value from mixed
)

select {{ each("value_#", attributes) }}
from hashed
{% if share < 1 %}
where hash_value < {{ share | literal }}
{% endif %}
order by hash_value
limit {{ size }}
