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

{# One of the offers, each with the same chance. The offer with no name is null. #}
{% macro random_offer(offers, salt) -%}
case
{% for offer in offers %}
    when {{ is_sampled("offer" ~ salt, loop.index / offers | length) }} then nullif({{ offer | literal }}, '')
{% endfor %}
end
{%- endmacro %}

{# Ends a select so that only the first rows of each budget group remain. A plain limit is much faster. #}
{% macro first_in_each_group(order, limits) -%}
{% if limits | length > 1 %}
qualify row_number() over (partition by budget_group order by {{ order }}) <= {{ by_key("budget_group", limits) }}
{% else %}
order by {{ order }}
limit {{ limits.values() | sum }}
{% endif %}
{%- endmacro %}

{# A list by risk starts with those whom every member votes for. A list by profit goes by profit alone. #}
{% macro merit_order(settings) -%}
{{ "is_unanimous desc, " if not settings.ranks_by_profit }}merit desc, subscriber_id
{%- endmacro %}
