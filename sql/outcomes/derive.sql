-- One row for each subscriber of a snapshot: by which month they had left already, and whether they then left.
with reported as (
    select cast(null as varchar) as id, cast(null as varchar) as since where false
    {% for source, since in past.reported %}
    union all
    select id, {{ since | literal }} from ({{ source.answers }}) where churned
    {% endfor %}
    {% if past.previous %}
    -- A leaver may linger in the extracts for months. A label of their own ends that.
    union all
    select subscriber_id, since from known_leavers
    where month = {{ past.previous.evidence.snapshot.name | literal }} and since is not null
    {% if past.previous.is_own_label %}
        and subscriber_id not in (select id from ({{ past.previous.answers }}) where churned is not null)
    {% endif %}
    {% endif %}
),

gone as (
    select id, min(since) as since, bool_or(has_just_left) as has_just_left
    from (
        select id, since, false as has_just_left from reported where since >= {{ lingering_since | literal }}
        {% if labels_tell_the_past %}
        union all
        select id, {{ snapshot.name | literal }}, true from {{ snapshot.table | identifier }} where label = 1
        {% elif not is_answered %}
        -- Where outcomes are to come from elsewhere, a labelled leaver is still nobody to call meanwhile.
        union all
        select id, null, true from {{ snapshot.table | identifier }} where label = 1
        {% endif %}
        {% if stopped and stopped[0] %}
        union all
        select id, null, true from ({{ stopped[0] }})
        {% endif %}
        {% if past.active %}
        -- Silence is looked at anew each month, since any activity ends it.
        union all
        select id, null, true from {{ snapshot.table | identifier }} where id not in ({{ past.active }})
        {% endif %}
    )
    group by id
),

told as (
    {{ answers }}
),

{% if gap %}
-- What is told is about a later snapshot. Whoever did not last until then left within the gap.
interim as (
    select id from {{ snapshot.table | identifier }} anti join told using (id)
    {% for source in gap.sources %}
    union all
    select id from ({{ source.answers }}) where churned
    {% endfor %}
    {% for active in gap.active %}
    union all
    select id from {{ snapshot.table | identifier }} where id not in ({{ active }})
    {% endfor %}
    {% for query in stopped[1:] if query %}
    union all
    select id from ({{ query }})
    {% endfor %}
),

answers as (
    select id, told.churned, reason, id in (select id from interim) as left_early
    from {{ snapshot.table | identifier }}
    left join told using (id)
),
{% else %}
answers as (
    select *, false as left_early from told
),
{% endif %}

judged as (
    select
        answers.*,
        since,
        has_just_left,
        gone.id is not null as is_gone,
        -- A label of the subscriber's own row counts even so.
        {{ "true" if is_own_label else "gone.id is null" }} as is_open,
        coalesce(churned and lower(reason) in (null{% for one in exclude %}, {{ one.strip().lower() | literal }}{% endfor %}), false)
            as is_excluded
    from answers
    left join gone on answers.id = gone.id
)

select
    id,
    since,
    is_gone,
    has_just_left,
    case when is_open and left_early then 'gap' when is_open and is_excluded then 'reason' end as set_aside,
    case when is_open and not (left_early or is_excluded) then churned end as churned
from judged
