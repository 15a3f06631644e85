{% macro scored(cases, trees, risks) %}
-- One row for each case, with the offer that a tree which never saw it would make, of those in its draw.
-- `trees` has each fold's effects by offer, and `risks` each fold's expression for the cases that lack a risk.
{% for effects in trees %}
{{ "union all" if not loop.first }}
select
    fold, draw, design, unit, arm, churned, weight, risk,
    list_max(effects) as uplift,
    list_position(effects, list_max(effects)) as choice
from (
    select
        fold, draw, design, unit, arm, churned, weight,
        coalesce(risk, {{ risks[loop.index0] }}) as risk,
        [
            {% for effect in effects %}
            case when design & {{ 2 ** loop.index }} > 0 then {{ effect }} end,
            {% endfor %}
        ] as effects
    from {{ cases }}
    where fold = {{ loop.index0 }}
) as offered
{% endfor %}
{% endmacro %}

{% macro controls(cases, fold) %}
-- One row for each control outside a fold.
select * from {{ cases }} where arm = 0 and fold <> {{ fold }}
{% endmacro %}

{% macro without_risk(cases) %}
-- One row: how many cases have no risk, how many are controls, and how many folds have any.
select
    count(*) - count(risk) as cases,
    count(*) filter (arm = 0) as controls,
    count(distinct fold) filter (arm = 0) as folds
from {{ cases }}
{% endmacro %}
