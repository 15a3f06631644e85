{% from "models/sample.sql" import hash_bound %}

{% macro is_sampled(share) %}md5(concat('background|', subscriber_id)) < {{ hash_bound(share) }}{% endmacro %}

{% macro needed_ids(scoring, id, share) %}
-- One row for a subscriber, and one for each subscriber in the background sample.
select subscriber_id as id
from scores
where scoring_id = {{ scoring.scoring_id }} and (subscriber_id = {{ id | literal }} or {{ is_sampled(share) }})
{% endmacro %}

{% macro newcomers(table, listed, share, earlier) %}
-- One row for each subscriber on the list or in the background who is in none of the earlier snapshots.
with needed as materialized (
    select subscriber_id as id
    from {{ table | identifier }}
    where subscriber_id in (select subscriber_id from {{ listed | identifier }}) or {{ is_sampled(share) }}
),

earlier as (
{% for snapshot in earlier %}
    {{ "union all" if not loop.first }}
    select id from {{ snapshot | identifier }}
{% endfor %}
)

select id from needed anti join earlier using (id)
{% endmacro %}

{% macro cells(columns, newcomers) %}
    subscriber_id{% for column in columns %}, {{ column.source | identifier }}{% endfor %}
    {%- if newcomers %}, subscriber_id in (select id from {{ newcomers | identifier }}) as is_new{% endif %}

{% endmacro %}

{% macro background(columns, table, share, newcomers) %}
-- One row for each subscriber in the background: a stable sample of the month, against which reasons are measured.
select
{{ cells(columns, newcomers) }}
from {{ table | identifier }}
where is_eligible and {{ is_sampled(share) }}
{% endmacro %}

{% macro listed(columns, table, listed, newcomers) %}
-- One row for each subscriber on the list, with the attributes that the reasons need.
select
{{ cells(columns, newcomers) }}
from {{ table | identifier }}
where subscriber_id in (select subscriber_id from {{ listed | identifier }})
{% endmacro %}
