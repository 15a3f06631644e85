{# Why a subscriber may not be listed, as `candidates.exclusion` codes it. 0 means that they may be. #}
{% set excluded = {
    "leavers": 1, "stayers": 2, "do_not_contact": 3, "cooling_off": 4, "awaiting_outcome": 5, "ineligible": 6,
    "second_lines": 7,
} %}

{# Looks up a column's text in a mapping. #}
{% macro by_key(column, values, otherwise="0") -%}
{% if values %}
case {{ column }} {% for key, value in values.items() %}when {{ key | literal }} then {{ value | literal }} {% endfor %}else {{ otherwise }} end
{%- else %}
{{ otherwise }}
{%- endif %}
{%- endmacro %}

{# Whether the unit, a subscriber or a household, is in a seeded random sample of that share. #}
{% macro is_sampled(salt, share, unit="unit") -%}
md5(concat({{ salt | literal }}, {{ unit }})) < '{{ "%012x" % (share * 16 ** 12) | int if share < 1 else "g" }}'
{%- endmacro %}

{# For how many months a kept subscriber's value counts. Without their own forecast, the newest one's mean stands in. #}
{% macro months_counted(settings, month, id) -%}
{% if settings.lifetime_value %}
coalesce(
    (select any_value(months_if_kept) from lifetimes where lifetimes.month = {{ month }} and lifetimes.subscriber_id = {{ id }}),
    (select round(fsum(months_if_kept) / count(months_if_kept), 4) from lifetimes where lifetimes.month = (select max(month) from lifetime_forecasts) having count(*) > 0),
    {{ settings.value_factor | float | literal }}
)
{%- else %}
{{ settings.value_factor | float | literal }}
{%- endif %}
{%- endmacro %}
