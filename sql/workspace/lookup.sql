{% macro known_outcomes() %}
-- One row for each known outcome. As in a campaign's results, those who were set aside count as leavers.
select * from (
    select month, subscriber_id, churned from outcomes
    union all
    select month, subscriber_id, true from set_aside
)
{% endmacro %}

{% macro scores(scorings, id=none, part_of_id=none, limit=none) %}
-- One row for each score of the subscribers with this id or part of an id, with their part in that month's campaign.
{% set is_needed = "month in (%s)" % (scorings | map(attribute="month") | map("literal") | join(", ") or "null") %}
{% set is_needed = is_needed if id is none else "subscriber_id = %s" % id | literal %}
with matches as (
    select scoring_id, subscriber_id, churn_probability, rank, coalesce(is_eligible, true) as is_eligible
    from scores
    where scoring_id in ({{ scorings | join(", ", "scoring_id") or "null" }})
    {% if id is not none %}
        and subscriber_id = {{ id | literal }}
    {% else %}
        and contains(lower(subscriber_id), lower({{ part_of_id | literal }}))
    {% endif %}
    {{ "order by rank limit %d" % limit if limit }}
)

select
    matches.subscriber_id,
    scorings.month,
    matches.churn_probability,
    matches.rank,
    matches.is_eligible,
    selections.is_control,
    coalesce(selections.is_withdrawn, false) as is_withdrawn,
    -- A control's offer is only the one that they would have got, so it is not shown.
    case when not selections.is_control then nullif(selections.offer, '') end as offer,
    list_filter([selections.reason_1, selections.reason_2, selections.reason_3], lambda reason: reason is not null) as reasons,
    contacts.subscriber_id is not null as was_contacted,
    outcomes.churned
from matches
inner join scorings on matches.scoring_id = scorings.scoring_id
{% for table in ("selections", "contacts", "outcomes") %}
left join ({{ known_outcomes() if table == "outcomes" else "select * from " ~ table }} where {{ is_needed }}) as {{ table }}
    on scorings.month = {{ table }}.month and matches.subscriber_id = {{ table }}.subscriber_id
{% endfor %}
order by scorings.month desc, matches.rank
{% endmacro %}

{% macro facts(id, snapshot) %}
-- One row for each thing that is recorded about a subscriber in a month, apart from their scores.
{% set is_theirs = "subscriber_id = %s" % id | literal %}
select month, case when churned then 'left' else 'stayed' end as fact from ({{ known_outcomes() }}) where {{ is_theirs }}
union all
select month, 'had_left' from known_leavers where {{ is_theirs }}
union all
select month, case when is_control then 'control' when is_withdrawn then 'withdrawn' else 'target' end
from selections where {{ is_theirs }}
union all
select month, 'contacted' from contacts where {{ is_theirs }}
union all
select {{ snapshot.name | literal }}, 'present' from {{ snapshot.table | identifier }} where id = {{ id | literal }}
{% endmacro %}

{% macro list_row(select, id) %}
-- One row if the subscriber is on the list.
select * from ({{ select }}) where subscriber_id = {{ id | literal }}
{% endmacro %}
