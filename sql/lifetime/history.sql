{% macro month_number(day) %}(12 * year({{ day }}) + month({{ day }}) - 1){% endmacro %}

{% macro present(snapshot) %}
-- One row for each subscriber of a snapshot who is not known to have left already.
select id from {{ snapshot.table | identifier }}
anti join (select subscriber_id as id from known_leavers where month = {{ snapshot.name | literal }}) using (id)
{% endmacro %}

{% macro departures(months, following) %}
-- One row for each subscriber and month whose outcome is known: whether they left in the next month.
-- Leavers who were set aside from training have left too.
-- If outcomes cover several months, the `following` snapshot shows in which of them a leaver went.
select null::integer as month, null::varchar as id, false as "left" where false
{% for number, name in months.items() %}
union all
select {{ number }}, subscriber_id, churned {{ "and subscriber_id not in (%s)" % present(following[number]) if following }}
from (
    select subscriber_id, churned from outcomes where month = {{ name | literal }}
    union all
    select subscriber_id, true from set_aside where month = {{ name | literal }}
)
{% endfor %}
{% endmacro %}

{% macro in_sample(key, share) %}hash({{ key }}) % 1000003 < {{ share * 1000003 }}{% endmacro %}

{% macro sampled_ids(snapshot, share) %}
select id from {{ snapshot.table | identifier }} where {{ in_sample("id", share) }}
{% endmacro %}

{% macro two_months(table, sample, columns, earlier, later) %}
-- One row for each sampled subscriber of the later month, with each column's values in both months.
select
    {% for column in columns %}
    earlier.{{ column.source }} as {{ column.source }}_before,
    later.{{ column.source }},
    {% endfor %}
    earlier.id is null as is_new
from (select * from {{ table }} semi join {{ sample }} using (id) where snapshot = {{ later | literal }}) as later
left join (select * from {{ table }} semi join {{ sample }} using (id) where snapshot = {{ earlier | literal }}) as earlier
    on later.id = earlier.id
{% endmacro %}
