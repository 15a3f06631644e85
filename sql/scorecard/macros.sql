{# Whether an encoded case meets all the conditions. #}
{% macro meets(conditions, fields) -%}
(
    {% for condition in conditions %}
    {% set field = fields[condition.attribute] %}
    {% set code = "((word_%d >> %d) & %d)" % (field.word, field.shift, field.mask) %}
    {% if condition.among %}
    {{ code }} in ({{ condition.among | join(", ") }})
    {% elif condition.not_among %}
    {{ code }} not in (0, {{ condition.not_among | join(", ") }})
    {% else %}
    {{ code }} between {{ condition.low }} and {{ condition.high }}
    {% endif %}
    {{ "and" if not loop.last }}
    {% else %}
    true
    {% endfor %}
)
{%- endmacro %}

{# 1 if the case meets the rule of this number, and else 0. #}
{% macro has_bit(number) -%}
((pattern >> {{ number }}) & 1)
{%- endmacro %}
