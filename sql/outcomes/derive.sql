-- One row for each subscriber of a snapshot: whether they had left already, and whether they then left.
with gone as (
    select cast(null as varchar) as id where false
    {% if reported_month %}
    union
    select subscriber_id from outcomes where month = {{ reported_month | literal }} and churned
    {% endif %}
    {% if previous_month %}
    -- A leaver may linger in the extracts for months. Only an outcome of their own ends that.
    union
    select subscriber_id from known_leavers
    anti join outcomes using (month, subscriber_id)
    where month = {{ previous_month | literal }}
    {% endif %}
    {% if labels_tell_the_past %}
    union
    select id from {{ snapshot.table | identifier }} where label = 1
    {% endif %}
),

answers as (
    {{ answers }}
),

subscribers as (
    select id, churned, id in (select id from gone) as is_gone from answers
)

-- A label of the subscriber's own row counts even so.
select id, is_gone, {{ "churned" if is_own_label else "case when not is_gone then churned end" }} as churned
from subscribers
