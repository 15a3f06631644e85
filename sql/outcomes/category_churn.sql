-- One row for each category in which far more seem to have left than in the month as a whole: how many,
-- and how many of that category left in an earlier month.
with leavers as (
    select id from {{ derived | identifier }} where churned
),

unknown as (
    select id from {{ derived | identifier }} where churned is null
),

-- Only leavers are looked up, because they are few.
subscribers as not materialized (
    select true as is_new, id in (select id from leavers) as churned, {{ sources | join(", ") }}
    from {{ snapshot.table | identifier }}
    anti join unknown using (id)
    {% if earlier %}
    union all by name
    select
        false as is_new,
        id in (select subscriber_id from outcomes where month = {{ earlier.name | literal }} and churned) as churned,
        {{ earlier_sources | join(", ") }}
    from {{ earlier.table | identifier }}
    {% endif %}
),

cells as (
    select
        is_new,
        churned,
        unnest(range({{ sources | length }})) as position,
        unnest([{{ sources | join(", ") }}]) as category
    from subscribers
)

select
    position,
    category,
    count(*) filter (where is_new) as known,
    count(*) filter (where is_new and churned) as leavers,
    count(*) filter (where not is_new) as known_before,
    count(*) filter (where not is_new and churned) as leavers_before
from cells
group by position, category
having known >= {{ min_subscribers }} and leavers >= known * {{ min_rate | literal }}
order by leavers desc, position, category
limit 1000
