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

{# Whether the case meets the rule of this number. #}
{% macro has_bit(number) -%}
(pattern & {{ 2 ** number }}) > 0
{%- endmacro %}
