-- Each gives one row for each subscriber of the snapshot: whether they left, or null where it does not tell.

{% macro unknown(snapshot, later) %}
select id, cast(null as boolean) as churned from {{ snapshot.table | identifier }}
{% endmacro %}

{% macro own_labels(snapshot, later) %}
select id, label = 1 as churned from {{ snapshot.table | identifier }}
{% endmacro %}

{% macro labelled_file(snapshot, later, unnamed="null") %}
select subscribers.id, coalesce(given.churned, {{ unnamed }}) as churned
from {{ snapshot.table | identifier }} as subscribers
left join given_outcomes as given on subscribers.id = given.subscriber_id and given.month = {{ snapshot.name | literal }}
{% endmacro %}

{% macro leaver_list(snapshot, later) %}
{{ labelled_file(snapshot, later, unnamed="false") }}
{% endmacro %}

{% macro absence(snapshot, later) %}
select subscribers.id, later.id is null as churned
from {{ snapshot.table | identifier }} as subscribers
left join {{ later[0].table | identifier }} as later on subscribers.id = later.id
{% endmacro %}

{% macro later_labels(snapshot, later) %}
with labels as (
    {% for month in later %}
    {{ "union all" if not loop.first }}
    -- Only the last month of the horizon can tell that someone stayed.
    select id, label from {{ month.table | identifier }} where label {{ "is not null" if loop.last else "= 1" }}
    {% endfor %}
)

select subscribers.id, answers.churned
from {{ snapshot.table | identifier }} as subscribers
left join (select id, max(label) = 1 as churned from labels group by id) as answers on subscribers.id = answers.id
{% endmacro %}
