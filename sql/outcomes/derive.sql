-- One row for each subscriber of a snapshot: whether they had left already, and whether they then left.
{% set month = snapshot.name | literal %}
with gone as (
    select cast(null as varchar) as id where false
    {% if reported_month %}
    union
    select subscriber_id from outcomes where month = {{ reported_month | literal }} and churned
    {% endif %}
    {% if previous_month %}
    -- A leaver may linger in the extracts for months. Only an outcome of their own ends that.
    union
    select subscriber_id from known_leavers
    anti join outcomes using (month, subscriber_id)
    where month = {{ previous_month | literal }}
    {% endif %}
    {% if labels_tell_the_past %}
    union
    select id from {{ snapshot.table | identifier }} where label = 1
    {% endif %}
),

{% if evidence.source == "leavers" %}
answers as (
    select subscriber_id as id, true as churned from leaver_lists where month = {{ month }}
),
{% elif evidence.source == "absence" %}
answers as (
    select id, false as churned from {{ evidence.later[0].table | identifier }}
),
{% elif evidence.later %}
later_labels as (
    {% for later in evidence.later %}
    {{ "union all" if not loop.first }}
    -- Only the last month of the horizon can tell that someone stayed.
    select id, label from {{ later.table | identifier }} where label {{ "is not null" if loop.last else "= 1" }}
    {% endfor %}
),

answers as (
    select id, max(label) = 1 as churned from later_labels group by id
),
{% endif %}

subscribers as (
    select id, label, id in (select id from gone) as is_gone
    from {{ snapshot.table | identifier }}
)

select
    subscribers.id,
    is_gone,
    {% if evidence.source == "leavers" %}
    case when not is_gone then coalesce(answers.churned, false) end
    {% elif evidence.source == "absence" %}
    case when not is_gone then coalesce(answers.churned, true) end
    {% elif evidence.later %}
    case when not is_gone then answers.churned end
    {% elif evidence.source == "label" %}
    label = 1
    {% else %}
    cast(null as boolean)
    {% endif %}
    as churned
from subscribers
{% if evidence.source == "leavers" or evidence.later %}
left join answers on subscribers.id = answers.id
{% endif %}
