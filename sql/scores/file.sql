-- One row for each subscriber of a scoring, riskiest first: the scores file.
-- The rule's text is looked up after the sort, which would otherwise carry it.
{% from "scores/scorings.sql" import member_columns %}
with ranked as (
    select
        scores.subscriber_id,
        scores.churn_probability,
        scores.rank,
        scores.rule_id,
        {% if votes %}
        coalesce(votes.votes, 0) as votes,
        {% endif %}
        {% if votes or custom %}
        {{ member_columns(members) }}
        {% endif %}
        scores.is_eligible,
        scores.seen_in_training
    from scores
    {% if votes %}
    left join {{ votes | identifier }} as votes on scores.subscriber_id = votes.subscriber_id
    {% endif %}
    where scores.scoring_id = {{ scoring.scoring_id }}
    order by scores.rank
)

select
    subscriber_id,
    cast({{ month | literal }} as varchar) as month,
    churn_probability,
    rank,
    list_extract([{{ texts | map("literal") | join(", ") }}], rule_id + 1) as rule,
    {{ scoring.version | literal }} as model_version,
    seen_in_training
    {% if votes %}
    , votes
    {% for member in members if member not in custom %}
    , p_{{ member }}
    {% endfor %}
    {% endif %}
    {{ ", is_eligible as eligible" if scoring.condition }}
    {% for member in custom %}
    , p_{{ member }}
    {% endfor %}
from ranked
