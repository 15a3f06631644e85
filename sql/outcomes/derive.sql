-- One row for each subscriber of a snapshot: by which month they had left already, and whether they then left.
with reported as (
    select cast(null as varchar) as id, cast(null as varchar) as since where false
    {% for month, since in past.reported.items() %}
    union all
    select subscriber_id, {{ since | literal }} from outcomes where month = {{ month | literal }} and churned
    {% endfor %}
    {% if past.previous %}
    -- A leaver may linger in the extracts for months. An outcome of their own ends that.
    union all
    select subscriber_id, since from known_leavers
    anti join outcomes using (month, subscriber_id)
    where month = {{ past.previous | literal }}
    {% endif %}
),

gone as (
    select id, min(since) as since, bool_or(has_just_left) as has_just_left
    from (
        select id, since, false as has_just_left from reported where since >= {{ lingering_since | literal }}
        {% if labels_tell_the_past %}
        union all
        select id, {{ snapshot.name | literal }}, true from {{ snapshot.table | identifier }} where label = 1
        {% endif %}
    )
    group by id
),

answers as (
    {{ answers }}
)

select
    id,
    since,
    since is not null as is_gone,
    has_just_left,
    -- A label of the subscriber's own row counts even so.
    {{ "churned" if is_own_label else "case when since is null then churned end" }} as churned
from answers
left join gone using (id)
