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

{% macro cases(cases, folds) %}
-- One row for each case of the given folds.
-- A control leaver of weight 10 would look like ten leavers to a learner, which then overfits. The root still
-- leans the fit towards the targets' part of the base. Figures use the full weight.
select *, sqrt(weight) as fitting_weight, fold = 'validation' as is_held_out
from {{ cases | identifier }}
where fold in ({{ folds | map("literal") | join(", ") }})
{% endmacro %}
