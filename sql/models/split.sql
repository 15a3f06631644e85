{# A subscriber's set: 70% train, 15% validation, 15% test. It depends on the id alone, compared as md5's hex
   text, so it is the same in every month and engine. Stored models rely on it: it must never change. #}
{% macro set_of(id) -%}
case when md5({{ id }}) < 'b333' then 'train' when md5({{ id }}) < 'd999' then 'validation' else 'test' end
{%- endmacro %}

{% macro training_rows(labelled, units, sources, only_set) %}
-- One row for each labelled subscriber and month, with the set that it belongs to as `fold`.
select *, fold = 'test' as is_tested
from (
    select
        labelled.snapshot,
        labelled.id,
        {% for source in sources %}
        labelled.{{ source }},
        {% endfor %}
        labelled.churned,
        labelled.weight,
        {{ "units.unit," if units }}
        {{ set_of("units.unit" if units else "labelled.id") }} as fold
    from {{ labelled | identifier }} as labelled
    {% if units %}
    inner join {{ units | identifier }} as units on labelled.snapshot = units.snapshot and labelled.id = units.id
    {% endif %}
) as assigned
{{ "where fold = %s" % (only_set | literal) if only_set }}
{% endmacro %}

{% macro sizes(table) %}
-- One row for each set: its rows, its leavers and their weights.
select
    fold as name,
    count(*) as "rows",
    count(*) filter (where churned = 1) as leavers,
    count(*) filter (where weight <> 1) as weighted_rows,
    sum(weight) as weight,
    sum(weight * churned) as leaver_weight
from {{ table | identifier }}
group by fold
order by fold
{% endmacro %}

{% macro part(table, is_tested) %}
-- One row for each test row, or for each other row; or for all rows. The flag is quicker to read than `fold`.
-- A control leaver of weight 10 would look like ten leavers to a learner, which then overfits. The square root still
-- moves the fit towards the subscribers who were targeted. Metrics use the full weight.
select *, sqrt(weight) as fitting_weight, fold = 'validation' as is_held_out
from {{ table | identifier }}
{% if is_tested is not none %}
where {{ "not" if not is_tested }} is_tested
{% endif %}
{% endmacro %}

{% macro units(table, columns, is_person) %}
-- One row for each subscriber and month, with the text that decides their set.
{% set first = columns[0] %}
select
    snapshot,
    id,
    {% if is_person %}
    coalesce(cast({{ "try_cast(%s as bigint)" % first.source if first.is_numeric else first.source }} as varchar), id)
    {% else %}
    min(id) over (partition by snapshot, {{ columns | map(attribute="source") | join(", ") }})
    {% endif %}
    as unit
from {{ table | identifier }}
{% endmacro %}

{% macro with_outcomes(select, headers, id, cases) %}
-- One row for each row of `select` that is among the labelled cases, with its outcome, its weight and its set.
select
    {% for name, header in headers.items() %}
    subscribers.{{ name | identifier }} as {{ header | identifier }},
    {% endfor %}
    cast(cases.churned as integer) as churned,
    cast(cases.weight as double) as weight,
    cases.fold as split
from ({{ select }}) as subscribers
inner join {{ cases | identifier }} as cases on subscribers.{{ id | identifier }} = cases.id
order by 1
{% endmacro %}
