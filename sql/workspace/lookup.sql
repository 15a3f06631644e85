{% macro list_page(select, first, last) %}
-- One row for each place on a list from `first` to `last`.
select * from ({{ select }}) where rank between {{ first }} and {{ last }} order by rank
{% endmacro %}

{% macro entries(scoring_ids, condition, most=none) %}
-- One row for each score of the subscribers who meet a condition, with their part in that month's campaign.
with found as (
    select scoring_id, subscriber_id, churn_probability, rank, coalesce(is_eligible, true) as is_eligible
    from scores
    where scoring_id in ({{ scoring_ids | join(", ") or "null" }}) and {{ condition }}
    {{ "order by rank limit %d" % most if most }}
)

select
    found.subscriber_id,
    scorings.month,
    found.churn_probability,
    found.rank,
    found.is_eligible,
    selections.is_control,
    -- What a member of the control group would have got is no offer to make.
    case when not selections.is_control then nullif(selections.offer, '') end as offer,
    list_filter([selections.reason_1, selections.reason_2, selections.reason_3], lambda reason: reason is not null) as reasons,
    contacts.subscriber_id is not null as was_contacted,
    outcomes.churned
from found
inner join scorings on found.scoring_id = scorings.scoring_id
{% for table in ("selections", "contacts", "outcomes") %}
left join {{ table }} on scorings.month = {{ table }}.month and found.subscriber_id = {{ table }}.subscriber_id
{% endfor %}
order by scorings.month desc, found.rank
{% endmacro %}

{% macro history(scoring_ids, id) %}
-- One row for each month in which a subscriber was scored, newest first.
{{ entries(scoring_ids, "subscriber_id = " ~ id | literal) }}
{% endmacro %}

{% macro search(scoring_id, text, most) %}
-- One row for each of the riskiest subscribers of a scoring whose id has this text in it.
{{ entries([scoring_id], "contains(lower(subscriber_id), lower(%s))" % (text | literal), most) }}
{% endmacro %}
