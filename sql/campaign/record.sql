{% macro campaign(month) %}
-- One row if the month has a list.
select summary, month in (select month from delivered_lists) as is_delivered
from campaigns
where month = {{ month | literal }}
{% endmacro %}

{% macro usage(month) %}
-- One row: what has happened to a month's list since it was made.
select
    (select count(*) from contacts where month = {{ month | literal }}) as contacted,
    (select count(is_withdrawn) from selections where month = {{ month | literal }}) as withdrawn
{% endmacro %}

{% macro fixed_controls(month) %}
-- One row: how many subscribers stay in the month's control group, whatever list is made later.
select count(*) as control from draws where month = {{ month | literal }} and is_control
{% endmacro %}

{% macro draws(month, selection) %}
-- One row for each subscriber whose side is settled. A later list makes no target of the selection's controls.
select * from draws where month = {{ month | literal }}
union all
select {{ month | literal }} as month, subscriber_id, true as is_control
from {{ selection | identifier }}
where is_control and subscriber_id not in (select subscriber_id from draws where month = {{ month | literal }})
{% endmacro %}

{% macro withdrawn(month, ids) %}
-- One row for each of the month's selections, with the targets who are among the ids as withdrawn.
select
    * exclude (is_withdrawn),
    case when not is_control and subscriber_id in (select id from {{ ids | identifier }}) then true else is_withdrawn end
        as is_withdrawn
from selections
where month = {{ month | literal }}
{% endmacro %}
