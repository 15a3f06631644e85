{% macro fingerprint() -%}
cast(coalesce(bit_xor(
    case when churned is not null or is_gone then md5_number_lower(concat(id, '/', churned, '/', is_gone)) end
), 0) as varchar)
{%- endmacro %}

{% macro stored_fingerprint(month) %}
-- One row: the fingerprint of the rows that are stored for a month.
select {{ fingerprint() }} as fingerprint
from (
    select subscriber_id as id, churned, gone.month is not null as is_gone
    from (select * from outcomes where month = {{ month | literal }})
    full join (select * from known_leavers where month = {{ month | literal }}) as gone using (subscriber_id)
)
{% endmacro %}

{% macro totals(derived) %}
-- One row: what the derived outcomes of a snapshot add up to.
select
    count(*) filter (where churned is not null or not (is_gone or set_aside is not null)) as subscribers,
    count(*) filter (where set_aside = 'gap') as left_early,
    count(*) filter (where set_aside = 'reason') as excluded,
    count(*) filter (where churned is null and not has_just_left) as lingering,
    count(churned) as known,
    count(*) filter (where churned) as churned,
    {{ fingerprint() }} as fingerprint
from {{ derived | identifier }}
{% endmacro %}

{% macro outcomes(derived, month, is_suspicious) %}
-- One row for each subscriber whose outcome is known. Outcomes that await confirmation stay unknown.
select {{ month | literal }} as month, id as subscriber_id, churned
from {{ derived | identifier }}
where churned is not null and not {{ is_suspicious | literal }}
{% endmacro %}

{% macro known_leavers(derived, month) %}
-- One row for each subscriber who had left already.
select {{ month | literal }} as month, id as subscriber_id, since from {{ derived | identifier }} where is_gone
{% endmacro %}

{% macro set_aside(derived, month, is_suspicious) %}
-- One row for each leaver who counts neither as a leaver nor as a stayer in training.
select {{ month | literal }} as month, id as subscriber_id
from {{ derived | identifier }}
where set_aside is not null and not {{ is_suspicious | literal }}
{% endmacro %}
