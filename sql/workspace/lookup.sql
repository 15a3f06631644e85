{% macro list_page(select, first, last) %}
-- One row for each row of a list whose rank is between `first` and `last`.
select * from ({{ select }}) where rank between {{ first }} and {{ last }} order by rank
{% endmacro %}

{% macro scores(scoring_ids, id=none, part_of_id=none, limit=none) %}
-- One row for each score of the subscribers with this id or part of an id, with their part in that month's campaign.
with matches as (
    select scoring_id, subscriber_id, churn_probability, rank, coalesce(is_eligible, true) as is_eligible
    from scores
    where scoring_id in ({{ scoring_ids | join(", ") or "null" }})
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
    -- A control's offer is only the one that they would have got, so it is not shown.
    case when not selections.is_control then nullif(selections.offer, '') end as offer,
    list_filter([selections.reason_1, selections.reason_2, selections.reason_3], lambda reason: reason is not null) as reasons,
    contacts.subscriber_id is not null as was_contacted,
    outcomes.churned
from matches
inner join scorings on matches.scoring_id = scorings.scoring_id
{% for table in ("selections", "contacts", "outcomes") %}
left join {{ table }} on scorings.month = {{ table }}.month and matches.subscriber_id = {{ table }}.subscriber_id
{% endfor %}
order by scorings.month desc, matches.rank
{% endmacro %}
