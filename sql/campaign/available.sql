-- One row for each candidate who may be contacted and is not selected yet, with their votes and advice.
select
    candidates.subscriber_id,
    candidates.{{ "unit" if has_households else "subscriber_id" }} as unit,
    candidates.budget_group,
    candidates.churn_probability,
    candidates.value,
    candidates.merit,
{% if policy.advice %}
    advice.* exclude (subscriber_id),
{% endif %}
    coalesce(votes.votes, 0) as votes,
    coalesce(votes.votes, 0) = {{ count_members }} as is_unanimous,
    coalesce(votes.by_c45, false) as by_c45
from {{ candidates.table | identifier }} as candidates
left join {{ candidates.votes | identifier }} as votes on candidates.subscriber_id = votes.subscriber_id
{% if policy.advice %}
inner join {{ policy.advice | identifier }} as advice on candidates.subscriber_id = advice.subscriber_id
{% endif %}
where candidates.exclusion = 0
{% if selected %}
    and candidates.subscriber_id not in (select subscriber_id from {{ selected | identifier }})
{% endif %}
