{% macro campaign(month) %}
-- One row if the month has a list: its summary, and what has happened to the list since.
select
    summary,
    (select count(*) from contacts where month = {{ month | literal }}) as contacted,
    month in (select month from delivered_lists) as is_delivered,
    (select count(is_withdrawn) from selections where month = {{ month | literal }}) as withdrawn
from campaigns
where month = {{ month | literal }}
{% endmacro %}

{% macro fixed_controls(month) %}
-- One row: how many subscribers stay in the month's control group, whatever list is made later.
select count(*) as control from draws where month = {{ month | literal }} and is_control
{% endmacro %}

{% macro fix_controls(month, selection) %}
-- Records the selection's control group, so that no later list of the month makes targets of them.
insert into draws
select {{ month | literal }} as month, subscriber_id, true as is_control
from {{ selection | identifier }}
where is_control and subscriber_id not in (select subscriber_id from draws where month = {{ month | literal }})
{% endmacro %}

{% macro withdraw(month, ids) %}
-- Marks the month's targets who are among the ids as withdrawn.
update selections set is_withdrawn = true
where
    month = {{ month | literal }}
    and not is_control
    and is_withdrawn is null
    and subscriber_id in (select id from {{ ids | identifier }})
{% endmacro %}
