-- One row for each case, with the bin of each binned attribute A as bin_A_0. The bin of a missing value is arbitrary.
-- bin_A_R is the lowest bin that the value can be in, with R rounds of the search to go.

{# The list is written as text, which the parser reads as a single token. #}
{% macro item(items, type, place) -%}
list_extract(cast('{{ items | tojson }}' as {{ type }}[]), {{ place }})
{%- endmacro %}

{% macro cell(attribute, search) -%}
cast(
    ceil(least(greatest(value_{{ attribute }}, {{ search.low | literal }}), {{ search.high | literal }}) * {{ search.scale | literal }})
    as bigint
) - {{ search.offset }}
{%- endmacro %}

{% set rounds = searches.values() | map(attribute="rounds") | max %}
with to_go_{{ rounds }} as (
    select
        {% for attribute, search in searches.items() %}
        {{ item(search.guesses, "bigint", cell(attribute, search)) }} as bin_{{ attribute }}_{{ search.rounds }},
        {% endfor %}
        *
    from {{ source }}
)
{% for round in range(rounds) | reverse %}
, to_go_{{ round }} as (
    select
        {% for attribute, search in searches.items() if round < search.rounds %}
        {% set bin = "bin_%d_%d" % (attribute, round + 1) %}
        {% set end = item(search.ends, "double", "%s + %d" % (bin, 2 ** round - 1) if round else bin) %}
        {{ bin }} + cast(value_{{ attribute }} > {{ end }} as bigint){{ " * %d" % 2 ** round if round }} as bin_{{ attribute }}_{{ round }},
        {% endfor %}
        *
    from to_go_{{ round + 1 }}
)
{% endfor %}

select * from to_go_0
