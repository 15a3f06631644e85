{% from "warehouse/events.sql" import union_of %}

{% macro delete(table, condition) %}
delete from {{ table | identifier }} where {{ condition }}
{% endmacro %}

{% macro is_before(month) %}day < date '{{ month }}-01'{% endmacro %}

{% macro former_customers(month) %}
-- One row for each customer whose last subscription ended before a month.
select subscriber_id as id from subscription_spells
group by subscriber_id
having bool_and(coalesce(gone < date '{{ month }}-01', false))
{% endmacro %}

{% macro only_in(tables, kept) %}
-- One row for each subscriber who is in some of the `tables`, and in none of the `kept` ones.
select id from ({{ union_of(tables, "id") }} union all select subscriber_id from earlier_stays)
except
select id from ({{ union_of(kept, "id") }})
{% endmacro %}

{% macro is_listed(id, ids) %}{{ id | identifier }} in (select id from {{ ids }}){% endmacro %}

{% macro keep_removed_stays(stays, gone) %}
-- One row stored for each kind of stay that the subscribers who are `gone` had.
insert into removed_stays by name
select joined, "first", "last", has_left, count(*) as subscribers, false as is_erased
from {{ stays }}
semi join {{ gone }} using (id)
group by all
{% endmacro %}

{% macro earlier_stays(stays, tables, gone, first_kept) %}
-- One row for each subscriber of the `tables`, or of months that were dropped before, who is not `gone`.
select id as subscriber_id, joined, "first", case when has_left and "last" <= {{ first_kept }} then "last" end as left_in
from {{ stays }}
anti join {{ gone }} using (id)
where id in ({{ union_of(tables, "id") }} union all select subscriber_id from earlier_stays)
{% endmacro %}

{% macro copy_all(path, database) %}
-- Fills an empty database with the rows of the old one, and none of its unused blocks.
attach {{ path | literal }} as old (read_only);
copy from database old to {{ database | identifier }};
detach old;
update retention set is_compacted = true;
checkpoint
{% endmacro %}
