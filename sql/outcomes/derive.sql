-- One row for each subscriber of a snapshot: by which month they had left already, and whether they then left.
{% set snapshot, settings = spec.context.snapshot, spec.context.settings %}
{% set previous = spec.previous %}
with reported as (
    select cast(null as varchar) as id, cast(null as varchar) as since where false
    {% for since, earlier in spec.reported.items() %}
    union all
    select id, {{ since | literal }} from ({{ earlier.select }}) where churned
    {% endfor %}
    {% if spec.context.dropped_leavers_until %}
    -- The months that reported these leavers have been dropped.
    union all
    select subscriber_id, since from known_leavers
    where month = {{ snapshot.name | literal }} and since <= {{ spec.context.dropped_leavers_until | literal }}
    {% endif %}
    {% if previous %}
    -- A leaver may linger in the extracts for months. That ends when their own row has a label.
    union all
    select subscriber_id, since from known_leavers
    where month = {{ previous.context.snapshot.name | literal }} and since is not null
    {% if previous.is_own_label %}
        and subscriber_id not in (select id from ({{ previous.select }}) where churned is not null)
    {% endif %}
    {% endif %}
),

prior_leavers as (
    select id, min(since) as since, bool_or(has_just_left) as has_just_left
    from (
        select id, since, false as has_just_left from reported where since >= {{ (settings.lingering_since(snapshot.month) if snapshot.month else "") | literal }}
        {% if settings.labels_describe_past %}
        union all
        select id, {{ snapshot.name | literal }}, true from {{ snapshot.table | identifier }} where label = 1
        {% elif not spec.source.name %}
        -- While another source of outcomes is awaited, a subscriber who is labelled as a leaver must not be called.
        union all
        select id, null, true from {{ snapshot.table | identifier }} where label = 1
        {% endif %}
        -- Silence is checked again each month, since any activity ends it.
        {% for query in silent[:1] + stopped[:1] if query %}
        union all
        select id, null, true from ({{ query }})
        {% endfor %}
    )
    group by id
),

from_source as (
    {{ spec.source.select }}
),

{% if spec.gap %}
-- The source describes a later snapshot. Whoever did not last until then left within the gap.
gap_leavers as (
    select id from {{ snapshot.table | identifier }} anti join from_source using (id)
    {% for within in spec.within_gap %}
    union all
    select id from ({{ within.select }}) where churned
    {% endfor %}
    {% for query in silent[1:] + stopped[1:] if query %}
    union all
    select id from ({{ query }})
    {% endfor %}
),

labels as (
    select id, from_source.churned, reason, id in (select id from gap_leavers) as left_early
    from {{ snapshot.table | identifier }}
    left join from_source using (id)
),
{% else %}
labels as (
    select *, false as left_early from from_source
),
{% endif %}

flagged as (
    select
        labels.*,
        since,
        has_just_left,
        prior_leavers.id is not null as is_gone,
        -- A label in the subscriber's own row counts even if they had left before.
        {{ "true" if is_own_label else "prior_leavers.id is null" }} as is_at_risk,
        coalesce(churned and lower(reason) in (null{% for reason in settings.exclude %}, {{ reason.strip().lower() | literal }}{% endfor %}), false)
            as is_excluded
    from labels
    left join prior_leavers on labels.id = prior_leavers.id
)

select
    id,
    since,
    is_gone,
    has_just_left,
    case when is_at_risk and left_early then 'gap' when is_at_risk and is_excluded then 'reason' end as set_aside,
    case when is_at_risk and not (left_early or is_excluded) then churned end as churned
from flagged
