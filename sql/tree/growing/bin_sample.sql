-- One row for each sampled case. The draw depends on the values alone: not on row order or engine.
with mixed as (
    select {{ "distinct" if distinct }}
        {% for attribute in attributes %}
        value_{{ attribute }},
        {% endfor %}
        abs(
            {% for group in attributes | batch(16) %}
            ({% for attribute in group %}coalesce(value_{{ attribute }}, 0.3e0) * {{ (1e5 * (attribute + 2.1) ** 0.5) | literal }} + {% endfor %}1e0)
            {{ "+" if not loop.last }}
            {% endfor %}
        ) as mix
    from {{ source }}
),

-- A remainder is exact, and by this divisor it is well mixed however large the values are.
drawn as (
    select *, mix % 0.7390851332151607e0 / 0.7390851332151607e0 as draw from mixed
)

select {% for attribute in attributes %}value_{{ attribute }}{{ ", " if not loop.last }}{% endfor %}

from drawn
{% if share < 1 %}
where draw < {{ share | literal }}
{% endif %}
order by draw
limit {{ size }}
