{% from "outcomes/labelled.sql" import labelled_rows %}

{% macro scorings() %}
-- One row for each scoring, in the order in which they were last issued.
select
    scorings.* replace (cast(issued_at as varchar) as issued_at, coalesce(left_already, 0) as left_already),
    scorings.subscribers as "rows",
    snapshots.month as calendar_month,
    scorings.snapshot_fingerprint is distinct from coalesce(joined_snapshots.fingerprint, snapshots.fingerprint)
        or scorings.model_fingerprint is distinct from models.fingerprint as is_stale
from scorings
left join snapshots on scorings.month = snapshots.name
left join joined_snapshots
    on snapshots."table" = joined_snapshots.own_table and starts_with(joined_snapshots.fingerprint, snapshots.fingerprint)
left join models on scorings.version = models.version
order by scorings.turn
{% endmacro %}

{% macro reissue(scoring_id) %}
-- Makes a scoring the one that was issued last.
update scorings
set turn = (select max(turn) + 1 from scorings)
where scoring_id = {{ scoring_id }}
{% endmacro %}

{% macro eligible_scores(scoring_id, month) %}
-- One row for each subscriber of a scoring who is eligible.
select *, {{ month | literal }} as snapshot, subscriber_id as id
from scores
where scoring_id = {{ scoring_id }} and coalesce(is_eligible, true)
{% endmacro %}

{% macro remaining_scores(scoring_id, month) %}
-- One row for each eligible subscriber of a scoring who had not left already. Models are trained on such subscribers.
select scored.*
from ({{ eligible_scores(scoring_id, month) }}) as scored
anti join known_leavers on scored.subscriber_id = known_leavers.subscriber_id and known_leavers.month = {{ month | literal }}
{% endmacro %}

{% macro known_leavers(month) %}
-- One row: how many subscribers of a month had left already.
select count(*) as leavers from known_leavers where month = {{ month | literal }}
{% endmacro %}

{% macro left_already(scoring_id, month, is_retrospective) %}
-- One row for each subscriber who was known to have left when a month was scored. A retrospective scoring ignores the month's own outcomes.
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
-- One row: what a month's scores add up to. Subscribers who have left already are not expected to leave.
select
    count(*) as subscribers,
    case when count(is_eligible) > 0 then count(*) filter (where is_eligible) end as eligible,
    count(*) filter (where coalesce(is_eligible, true) and leavers.subscriber_id is not null) as left_already,
    round(coalesce(fsum(
        case when coalesce(is_eligible, true) and leavers.subscriber_id is null then churn_probability end
    ), 0), 6) as expected_leavers
from scores
left join ({{ left_already(scoring_id, month, is_retrospective) }}) as leavers
    on scores.subscriber_id = leavers.subscriber_id
where scoring_id = {{ scoring_id }}
{% endmacro %}

{% macro eligible_outcomes(scoring) %}
-- One row: how many eligible subscribers of a scoring have a known outcome, and how many of them left.
select count(*) as known, count(*) filter (where churned = 1) as leavers
from ({{ labelled_rows(eligible_scores(scoring.scoring_id, scoring.month), [scoring.month]) }})
{% endmacro %}

{% macro out_of_sample(scoring) %}
-- One row for each eligible subscriber whose outcome was unknown both in training and at the time of scoring.
select snapshot, id, churn_probability
from ({{ eligible_scores(scoring.scoring_id, scoring.month) }})
where not was_known and not seen_in_training
{% endmacro %}

{% macro member_columns(members) %}
{# The stored list of probabilities as p_<member> columns, each followed by a comma. #}
{% for member in members %}
    list_extract(scores.member_probabilities, {{ loop.index }}) as p_{{ member }},
{% endfor %}
{% endmacro %}
