-- One row for each value of a numeric column that nearly all its subscribers took away with them.
with leavers as materialized (
    select {{ sources | join(", ") }}
    from {{ snapshot.table | identifier }}
    where id in (select id from {{ derived | identifier }} where churned)
),

{% for source in sources %}
shared_{{ loop.index0 }} as (
    select {{ source }} as value, count(*) as leavers
    from leavers
    group by value
    having count({{ source }}) >= {{ min_subscribers }}
),

{% endfor %}
counts as (
    {% for source in sources %}
    {{ "union all" if not loop.first }}
    select
        {{ loop.index0 }} as position,
        value as category,
        leavers,
        (select count(*) from {{ snapshot.table | identifier }} where {{ source }} = value) as known,
        (select count(*) from {{ later.table | identifier }} where {{ source }} = value) as known_later
    from shared_{{ loop.index0 }}
    {% endfor %}
)

select position, category, known, leavers
from counts
where leavers >= known * {{ min_rate | literal }} and known_later <= known / 20
order by leavers desc, position, category
