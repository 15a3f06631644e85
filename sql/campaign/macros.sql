{# The value that a mapping has for a column's text. #}
{% macro by_key(column, values, otherwise="0") -%}
{% if values %}
case {{ column }} {% for key, value in values.items() %}when {{ key | literal }} then {{ value | literal }} {% endfor %}else {{ otherwise }} end
{%- else %}
{{ otherwise }}
{%- endif %}
{%- endmacro %}

{# Whether a seeded hash of the unit falls within a share. #}
{% macro is_drawn(salt, unit, share) -%}
md5(concat({{ salt | literal }}, {{ unit }})) < '{{ "%012x" % (share * 16 ** 12) | int if share < 1 else "g" }}'
{%- endmacro %}
