{% from "campaign/macros.sql" import excluded %}

{% macro candidates(candidates, by_profit) %}
-- One row for each budget group: its subscribers, those who may be listed, and the others by reason.
-- An open subscriber is eligible, and their outcome is not known yet.
{% set is_open = "exclusion not in (%(leavers)d, %(stayers)d, %(ineligible)d)" % excluded %}
select
    budget_group,
    count(*) as subscribers,
    count(*) filter (where exclusion <> {{ excluded.ineligible }}) as eligible,
    count(*) filter (where exclusion = 0 {{ "and merit > 0" if by_profit }}) as listable,
    count(*) filter (where exclusion = 0 and lacks_value) as lacking_value,
{% for reason, code in excluded.items() %}
    count(*) filter (where exclusion = {{ code }}) as excluded_{{ reason }},
{% endfor %}
    count(*) filter (where {{ is_open }}) as open_subscribers,
    round(coalesce(sum(churn_probability) filter (where {{ is_open }}), 0), 2) as open_leavers
from {{ candidates | identifier }}
group by budget_group
order by budget_group
{% endmacro %}

{% macro selection(selection) %}
-- One row: the totals of a selection. All but `control` are about the targets.
select
    count(*) filter (where not is_control) as targets,
    count(*) filter (where is_control) as control,
    count(*) filter (where is_consensus and not is_control) as consensus,
    round(coalesce(sum(churn_probability) filter (where not is_control), 0), 2) as expected_leavers,
    round(sum(expected_profit) filter (where not is_control), 2) as expected_profit,
    round(sum(expected_effect) filter (where not is_control), 2) as expected_kept,
    count(*) filter (where strategy = 'advised' and not is_control) as advised,
    count(*) filter (where strategy = 'explored' and not is_control) as explored,
    count(*) filter (where strategy = 'retested' and not is_control) as retested,
    count(*) filter (where offer_chance < 1 and not is_control) as random_offers,
    coalesce(max(uncapped_targets), 0) as uncapped_targets
from {{ selection | identifier }}
{% endmacro %}

{% macro by_column(selection, column) %}
-- One row for each value of a column of the selection, with its targets and controls.
select
    coalesce({{ column }}, '') as name,
    count(*) filter (where not is_control) as targets,
    count(*) filter (where is_control) as control
from {{ selection | identifier }}
group by coalesce({{ column }}, '')
order by name
{% endmacro %}

{% macro reasons(reasons, selection) %}
-- One row for each attribute among the targets' reasons, and each direction (`way`) in which it raises their risk.
with mentions as (
{% for number in (1, 2, 3) %}
    select subscriber_id, attribute_{{ number }} as attribute, way_{{ number }} as way from {{ reasons | identifier }}
    {{ "union all" if not loop.last }}
{% endfor %}
)

select attribute, way, count(*) as targets, cast(sum(count(*)) over (partition by attribute) as bigint) as total
from mentions
where
    attribute is not null
    and subscriber_id in (select subscriber_id from {{ selection | identifier }} where not is_control)
group by attribute, way
order by total desc, attribute, targets desc, way
{% endmacro %}

{% macro are_integers(sources, table) %}
-- One row: whether each numeric column holds only integers.
select
{% for source in sources %}
    coalesce(bool_and({{ source }} = floor({{ source }}) and abs({{ source }}) < 1e18), true) as {{ source }},
{% endfor %}
from {{ table | identifier }}
{% endmacro %}

{% macro groups(select, source, limit) %}
-- One row for each value of the column that the budgets go by.
select distinct coalesce({{ source }}, '') as budget_group from ({{ select }}) order by all limit {{ limit }}
{% endmacro %}

{% macro lowest_risk(month) %}
-- One row: the lowest risk among those who were selected for their risk.
select min(churn_probability) as risk from selections where month = {{ month | literal }} and coalesce(lane, 'ranked') = 'ranked'
{% endmacro %}
