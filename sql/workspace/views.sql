{# The views hide the tables of the same names, which are therefore named in full. #}

{% macro subscribers(id, selects, headers) %}
-- One row for each subscriber of each month, with the extract's columns.
{% for name, select in selects.items() %}
{{ "union all" if not loop.first }}
select
    id as {{ id | identifier }},
    {{ name | literal }} as month,
    {% for source, header in headers.items() %}
    {{ source }} as {{ header | identifier }},
    {% endfor %}
from ({{ select }})
{% endfor %}
{% endmacro %}

{% macro scores(id, scoring_ids, rules=none) %}
-- One row for each subscriber of each of these scorings. A single scoring may have its tree's `rules`, as texts.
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

{% macro selected(id, columns, is_control) %}
-- One row for each target of each month, or for each member of its control group.
select
    subscriber_id as {{ id | identifier }},
    month,
    {% for name, column in columns %}
    {{ column.sql or name }} as {{ name }},
    {% endfor %}
from (
    select *, row_number() over (partition by month order by position) as rank
    from warehouse.main.selections
    where is_control = {{ is_control | literal }} and is_withdrawn is null
)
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

{% macro create_and_seal(selects) %}
-- Creates the views. After that, the connection can reach no other file.
{% for name, select in selects.items() %}
create temporary view {{ name | identifier }} as {{ select }};
{% endfor %}
set enable_external_access = false;
set lock_configuration = true
{% endmacro %}
