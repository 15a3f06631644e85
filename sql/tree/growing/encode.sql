-- One row for each labelled case. Every attribute becomes a code, 0 where it is missing, and the codes
-- are packed into a few 63-bit words, which are far cheaper to copy from level to level.
{% from "tree/macros.sql" import on_grid %}

{% macro shifted_code(field) -%}
{% set value = "value_%d" % field.attribute %}
{% if field.lookup %}
coalesce(cast(lookup_{{ field.attribute }}.code as bigint), 0) * {{ 2 ** field.shift }}
{% elif field.edges is not none %}
case when {{ value }} is null then 0 else bin_{{ field.attribute }}_0 end * {{ 2 ** field.shift }}
{% elif field.is_numbered %}
coalesce(cast({{ value }} as bigint) + 1, 0) * {{ 2 ** field.shift }}
{% elif field.values %}
case {% for known in field.values %}when {{ value }} = {{ known | literal }} then {{ loop.index * 2 ** field.shift }} {% endfor %}else 0 end
{% else %}
0
{% endif %}
{%- endmacro %}

select
    {% for word, members in fields | groupby("word") %}
    {% for field in members %}
    cast({{ shifted_code(field) }} as bigint) {{ "|" if not loop.last else "as word_%d," % word }}
    {% endfor %}
    {% endfor %}
    label,
    {{ on_grid("weight", grid) }} as weight,
    held_out
from {{ source }}
{% for field in fields if field.lookup %}
left join (select value, code from {{ field.lookup }} where attribute = {{ field.attribute }}) as lookup_{{ field.attribute }}
    on lookup_{{ field.attribute }}.value = value_{{ field.attribute }}
{% endfor %}
where label is not null
