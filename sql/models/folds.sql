{% macro counts(cases) %}
-- One row for each fold of the cases.
select
    fold,
    count(*) as count_rows,
    count(*) filter (where churned = 1) as count_churners,
    count(*) filter (where weight <> 1) as count_weighted,
    sum(weight) as weight,
    sum(weight * churned) as leavers
from {{ cases | identifier }}
group by fold
order by fold
{% endmacro %}

{% macro cases(cases, is_tested) %}
-- One row for each case that is tested on, or each that is not; or for all. A flag is quicker to read than the fold.
-- A control leaver of weight 10 would look like ten leavers to a learner, which then overfits. The root still
-- leans the fit towards the targets' part of the base. Figures use the full weight.
select *, sqrt(weight) as fitting_weight, fold = 'validation' as is_held_out
from {{ cases | identifier }}
{% if is_tested is not none %}
where {{ "not" if not is_tested }} is_tested
{% endif %}
{% endmacro %}

{% macro units(table, columns, is_person) %}
-- One row for each subscriber and month, with the text that decides their fold.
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
