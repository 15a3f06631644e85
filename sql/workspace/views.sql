{# The views hide the tables of the same names, which are therefore named in full. #}

{% macro months(records) %}
-- One row for each stored month, from a table of `Month` records.
select
    month::varchar as month,
    subscribers::bigint as subscribers,
    leavers::bigint as leavers,
    churn_rate::double as churn_rate,
    model_version::varchar as model_version,
    expected_leavers::double as expected_leavers,
    targets::bigint as targets,
    control::bigint as control,
    contacted::bigint as contacted,
    is_stale::boolean as is_stale
from {{ records | identifier }}
{% endmacro %}

{% macro subscribers(id, snapshots, columns) %}
-- One row for each subscriber of each month, with the extract's columns.
{% for name, select in snapshots %}
{{ "union all" if not loop.first }}
select
    id as {{ id | identifier }},
    {{ name | literal }} as month,
    {% for source, header in columns %}
    {{ source }} as {{ header | identifier }},
    {% endfor %}
from ({{ select }})
{% endfor %}
{% endmacro %}

{% macro scores(id, scoring_ids, rules=none) %}
-- One row for each subscriber of each of these scorings. `rules` are the texts of a single one's tree.
select
    scores.subscriber_id as {{ id | identifier }},
    scorings.month,
    scores.churn_probability,
    scores.rank,
    {% if rules %}
    list_extract([{{ rules | map("literal") | join(", ") }}], scores.rule_id + 1) as rule,
    {% endif %}
    scorings.version as model_version,
    scores.seen_in_training,
    coalesce(scores.is_eligible, true) as eligible
from warehouse.main.scores
inner join warehouse.main.scorings on scores.scoring_id = scorings.scoring_id
where scores.scoring_id in ({{ scoring_ids | join(", ") or "null" }})
{{ "order by scores.rank" if rules }}
{% endmacro %}

{% macro selected(id, is_control) %}
-- One row for each target of each month, or for each member of its control group.
select
    subscriber_id as {{ id | identifier }},
    month,
    row_number() over (partition by month order by position) as rank,
    churn_probability,
    nullif(offer, '') as offer,
    reason_1,
    reason_2,
    reason_3
from warehouse.main.selections
where is_control = {{ is_control | literal }} and is_withdrawn is null
{% endmacro %}

{% macro outcomes(id) %}
-- One row for each subscriber of each month whose outcome is known.
select subscriber_id as {{ id | identifier }}, month, churned
from warehouse.main.outcomes
{% endmacro %}

{% macro contacts(id) %}
-- One row for each subscriber who was really contacted in a month.
select subscriber_id as {{ id | identifier }}, month, offer, accepted, cost
from warehouse.main.contacts
{% endmacro %}

{% macro seal() %}
-- No row: from here on the connection reaches no other file.
set enable_external_access = false;
set lock_configuration = true
{% endmacro %}
