{% macro scorings() %}
-- One row for each scoring, in the order in which they were last issued.
select
    scorings.scoring_id,
    scorings.month,
    scorings.version,
    cast(scorings.issued_at as varchar) as issued_at,
    scorings.subscribers as "rows",
    scorings.expected_leavers,
    scorings.is_retrospective,
    scorings.reads,
    scorings.condition,
    scorings.eligible,
    scorings.expected_low,
    scorings.expected_high,
    coalesce(scorings.left_already, 0) as left_already,
    snapshots.month as dated,
    scorings.snapshot_fingerprint is distinct from snapshots.fingerprint
        or scorings.model_fingerprint is distinct from models.fingerprint as is_stale
from scorings
left join snapshots on scorings.month = snapshots.name
left join models on scorings.version = models.version
order by scorings.turn
{% endmacro %}

{% macro reissue(scoring_id) %}
-- Makes a scoring the one that was issued last.
update scorings
set turn = (select max(turn) + 1 from scorings)
where scoring_id = {{ scoring_id }}
{% endmacro %}

{% macro eligible_scores(scoring_id) %}
-- One row for each subscriber of a scoring who can still be saved.
select *, subscriber_id as id from scores where scoring_id = {{ scoring_id }} and coalesce(is_eligible, true)
{% endmacro %}

{% macro remaining_scores(scoring_id, month) %}
-- One row for each eligible subscriber of a scoring who had not left already. A model learns from such subscribers.
select scored.*
from ({{ eligible_scores(scoring_id) }}) as scored
left join (select subscriber_id from known_leavers where month = {{ month | literal }}) as gone
    on scored.subscriber_id = gone.subscriber_id
where gone.subscriber_id is null
{% endmacro %}

{% macro known_leavers(month) %}
-- One row: how many subscribers of a month had left already.
select count(*) as leavers from known_leavers where month = {{ month | literal }}
{% endmacro %}

{% macro left_already(scoring_id, month, is_retrospective) %}
-- One row for each subscriber who was known to have left when a month was scored. Hindsight leaves its outcomes aside.
select subscriber_id from known_leavers where month = {{ month | literal }}
{% if not is_retrospective %}
union
select subscriber_id
from scores
inner join outcomes using (subscriber_id)
where scoring_id = {{ scoring_id }} and was_known and month = {{ month | literal }} and churned
{% endif %}
{% endmacro %}

{% macro totals(scoring_id, month, is_retrospective) %}
-- One row: what a month's scores add up to. Nobody is expected to leave who has left already.
select
    count(*) as subscribers,
    case when count(is_eligible) > 0 then count(*) filter (where is_eligible) end as eligible,
    count(*) filter (where coalesce(is_eligible, true) and gone.subscriber_id is not null) as left_already,
    round(coalesce(fsum(
        case when coalesce(is_eligible, true) and gone.subscriber_id is null then churn_probability end
    ), 0), 6) as expected_leavers
from scores
left join ({{ left_already(scoring_id, month, is_retrospective) }}) as gone
    on scores.subscriber_id = gone.subscriber_id
where scoring_id = {{ scoring_id }}
{% endmacro %}

{% macro fates(scoring) %}
-- One row: the eligible of a scoring whose outcome is known, and the leavers among them.
select count(*) as known, count(*) filter (where churned) as leavers
from outcomes
where month = {{ scoring.month | literal }} and subscriber_id in (select subscriber_id from ({{ eligible_scores(scoring.scoring_id) }}))
{% endmacro %}
