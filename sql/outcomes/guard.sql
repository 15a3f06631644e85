{% macro category_churn(derived, snapshot, sources, earlier, earlier_sources, min_subscribers, min_rate) %}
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
    {% if earlier_sources %}
    union all
    select
        false as is_new,
        id in (select subscriber_id from outcomes where month = {{ earlier.name | literal }} and churned) as churned,
        {% for source in sources %}{{ source if source in earlier_sources else "null" }}{{ ", " if not loop.last }}{% endfor %}

    from {{ earlier.table | identifier }}
    {% endif %}
),

cells as (
    select is_new, churned, position, case position {% for source in sources %}when {{ loop.index0 }} then {{ source }} {% endfor %}end as category
    from subscribers
    cross join (select unnest({{ range(sources | length) | list }}) as position) as positions
)

select
    list_extract({{ sources }}, position + 1) as source,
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
{% endmacro %}

{% macro entrants(snapshot, later, row) %}
-- One row: how many subscribers have a category in a later snapshot, and had another before.
select count(*) as entrants
from {{ snapshot.table | identifier }} as earlier
inner join {{ later.table | identifier }} as later using (id)
where later.{{ row.source }} is not distinct from {{ row.category | literal }}
    and earlier.{{ row.source }} is distinct from {{ row.category | literal }}
{% endmacro %}

{% macro vanished_codes(derived, snapshot, later, sources, min_subscribers, min_rate) %}
-- One row for each value of a numeric column whose subscribers nearly all left, and that the later snapshot hardly has.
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

select list_extract({{ sources }}, position + 1) as source, category, known, leavers
from counts
where leavers >= known * {{ min_rate | literal }} and known_later <= known / 20
order by leavers desc, position, category
{% endmacro %}
