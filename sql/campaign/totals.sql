{% macro candidates(by_profit, candidates) %}
-- One row for each group with a budget: its subscribers, those who may be listed, and the others by reason.
select
    budget_group,
    count(*) as subscribers,
    count(*) filter (where exclusion = 0 {{ "and merit > 0" if by_profit }}) as listable,
    count(*) filter (where exclusion = 0 and lacks_value) as lacking_value,
    count(*) filter (where exclusion = 1) as leavers,
    count(*) filter (where exclusion = 2) as stayers,
    count(*) filter (where exclusion = 3) as do_not_contact,
    count(*) filter (where exclusion = 4) as cooling_off,
    count(*) filter (where exclusion = 5) as awaiting_outcome,
    count(*) filter (where exclusion = 6) as ineligible,
    count(*) filter (where exclusion = 7) as second_lines,
    count(*) filter (where exclusion not in (1, 2, 6)) as open_subscribers,
    round(coalesce(sum(churn_probability) filter (where exclusion not in (1, 2, 6)), 0), 2) as open_leavers
from {{ candidates | identifier }}
group by budget_group
order by budget_group
{% endmacro %}

{% macro selection(selection) %}
-- One row: what the selection amounts to. Every figure but `control` is about the targets.
select
    count(*) filter (where not is_control) as targets,
    count(*) filter (where is_control) as control,
    count(*) filter (where is_consensus and not is_control) as consensus,
    round(coalesce(sum(churn_probability) filter (where not is_control), 0), 2) as expected_leavers,
    round(sum(expected_profit) filter (where not is_control), 2) as expected_profit,
    round(sum(expected_effect) filter (where not is_control), 2) as expected_kept,
    count(*) filter (where lane = 'advised' and not is_control) as advised,
    count(*) filter (where lane = 'explored' and not is_control) as explored,
    count(*) filter (where lane = 'retested' and not is_control) as retested,
    coalesce(max(uncapped), 0) as uncapped
from {{ selection | identifier }}
{% endmacro %}

{% macro parts(selection, by) %}
-- One row for each value of a column of the selection.
select
    coalesce({{ by }}, '') as part,
    count(*) filter (where not is_control) as targets,
    count(*) filter (where is_control) as control
from {{ selection | identifier }}
group by coalesce({{ by }}, '')
order by part
{% endmacro %}

{% macro reasons(reasons, selection) %}
-- One row for each attribute that stands among the targets' reasons, and each way in which it does.
with mentions as (
{% for place in (1, 2, 3) %}
    select subscriber_id, attribute_{{ place }} as attribute, way_{{ place }} as way from {{ reasons | identifier }}
    {{ "union all" if not loop.last }}
{% endfor %}
)

select attribute, way, count(*) as targets, cast(sum(count(*)) over (partition by attribute) as bigint) as in_all
from mentions
where
    attribute is not null
    and subscriber_id in (select subscriber_id from {{ selection | identifier }} where not is_control)
group by attribute, way
order by in_all desc, attribute, targets desc, way
{% endmacro %}

{% macro stored(month) %}
-- One row if the month has a list: its summary, and what has happened to it since.
select
    summary,
    (select count(*) from contacts where month = {{ month | literal }}) as contacted,
    month in (select month from delivered_lists) as is_delivered,
    (select count(is_withdrawn) from selections where month = {{ month | literal }}) as withdrawn
from campaigns
where month = {{ month | literal }}
{% endmacro %}

{% macro settled(month) %}
-- One row: how many are in the month's control group for good.
select count(*) as control from draws where month = {{ month | literal }} and is_control
{% endmacro %}

{% macro new_controls(month, selection) %}
-- One row for each member of the control group whose side was not settled before.
select {{ month | literal }} as month, subscriber_id, true as is_control
from {{ selection | identifier }}
where is_control and subscriber_id not in (select subscriber_id from draws where month = {{ month | literal }})
{% endmacro %}

{% macro whole_numbers(sources, table) %}
-- One row: whether each numeric column has whole numbers only.
select
{% for source in sources %}
    coalesce(bool_and({{ source }} = floor({{ source }}) and abs({{ source }}) < 1e18), true) as {{ source }},
{% endfor %}
from {{ table | identifier }}
{% endmacro %}

{% macro groups(select, source) %}
-- One row for each value of the column that budgets go by.
select distinct coalesce({{ source }}, '') as budget_group from ({{ select }}) order by all limit 1001
{% endmacro %}

{% macro withdraw(month, ids) %}
-- Marks the month's targets who are among the ids.
update selections set is_withdrawn = true
where
    month = {{ month | literal }}
    and not is_control
    and is_withdrawn is null
    and subscriber_id in (select id from {{ ids | identifier }})
{% endmacro %}
