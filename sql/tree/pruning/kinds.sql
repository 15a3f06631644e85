{% from "tree/macros.sql" import word_list %}

{% macro patterns(fields, words, encoded) %}
-- One row for each training case, with a 1 in `pattern` for each attribute that it lacks.
select
    row_number() over () as case_id,
    concat(
        {% for field in fields %}
        case when (word_{{ field.word }} >> {{ field.shift }}) & {{ field.mask }} = 0 then '1' else '0' end{{ "," if not loop.last }}
        {% endfor %}
    ) as pattern,
    label,
    weight,
    {{ word_list(words) }}
from {{ encoded }}
where not held_out
{% endmacro %}

{% macro kinds(cases) %}
-- One row for each kind of case. Cases of one kind share their class and their missing attributes.
select pattern, label, cast(row_number() over (order by pattern, label) - 1 as integer) as kind
from (select distinct pattern, label from {{ cases }}) as kinds
{% endmacro %}

{% macro cases(words, cases, kinds) %}
-- One row for each training case, with its kind in place of its pattern and class.
select case_id, kind, weight, {{ word_list(words) }}
from {{ cases }} as cases
join {{ kinds }} as kinds on kinds.pattern = cases.pattern and kinds.label = cases.label
{% endmacro %}

{% macro at_leaves(placements, first_leaf) %}
-- One row for each leaf of the latest walk and each kind of case that reached it, with their whole weight.
select leaf, kind, sum(weight) as weight from {{ placements }} where leaf >= {{ first_leaf }} group by leaf, kind
{% endmacro %}
